import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { extract } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import { checkStore, coreOf, mergeTypes, repairStore } from "../../../src/store/index.js";
import { gedanken, node, ROOT } from "../../support/cli.js";
import { gitIn } from "../../support/git.js";
import { dataOf, editFile, publish, recordsOf, statusesOf, storeAt } from "../../support/store.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

const [text, number] = [{ type: "string" }, { type: "number" }];
const object = (required, optional = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
  additionalProperties: false,
});
const V1 = object({ name: text, total: number });
const RENAMED = [
  object({ customer: text, total: number }),
  { migration: [{ op: "move", from: "/name", to: "/customer" }] },
];
const IN_EUROS = [
  object({ name: text, total: number }, { note: text }),
  { migration: [{ op: "scale", path: "/total", by: 0.01 }] },
];

function checkout(root) {
  const folder = join(root, "output_models");
  const [git, store] = [gitIn(root), storeAt(folder)];
  const repair = () => repairStore(coreOf(store));
  const findings = async () => (await checkStore(coreOf(store))).findings;
  const change = async (schema, options?, name = "invoice") => {
    await publish(store, name, schema, options);
    git.commitAll();
  };
  return { root, folder, git, store, repair, findings, change };
}

/** Two clones that share invoice v1. One works on main, and the other on a branch. Each has a record in cents. */
async function twoClones(prepare?) {
  const trunk = checkout(temporaryFolder());
  trunk.git("init --initial-branch main");
  await (prepare ? prepare(trunk) : trunk.change(V1));
  const root = temporaryFolder();
  gitIn(root)(`clone ${trunk.root} .`);
  const topic = checkout(root);
  topic.git("checkout -b feature");
  trunk.git(`remote add origin ${root}`);
  if (!prepare)
    for (const { store } of [trunk, topic]) await store.addRecord("invoice", { name: "old", total: 1999 });
  return { trunk, topic };
}

function conflict({ git }, command) {
  git("fetch origin");
  expect(git.attempt(command).stdout).toContain("CONFLICT");
}

async function diverged() {
  const { trunk, topic } = await twoClones();
  await trunk.change(...RENAMED);
  await trunk.store.addRecord("invoice", { customer: "trunk", total: 500 });
  await topic.change(...IN_EUROS);
  await topic.store.addRecord("invoice", { name: "topic", total: 7, note: "paid" });
  return { trunk, topic };
}

const TRUNKS = [
  { customer: "old", total: 19.99 },
  { customer: "trunk", total: 5 },
];
const TOPICS = [
  { customer: "old", total: 19.99 },
  { customer: "topic", total: 7, note: "paid" },
];
const MERGED = ["invoice v1 inactive", "invoice v2 inactive", "invoice v3 inactive", "invoice v4 active"];

describe("two branches that each made a v2", () => {
  test.each([
    "merge origin/main",
    "rebase origin/main",
    "cherry-pick origin/main",
    "merge --squash origin/main",
  ])("are both kept after git %s, with every record, id and correction", async (command) => {
    const { topic } = await diverged();
    const [, { id }] = await recordsOf(topic.store, "invoice");
    await topic.store.correctRecord(id, { "/name": "Topic", "/total": 8 });
    const module = readFileSync(join(topic.folder, "invoice.v2.ts"), "utf8");
    conflict(topic, command);

    expect((await topic.repair()).conflicts).toEqual([]);

    expect(await statusesOf(topic.store)).toEqual(MERGED);
    expect(await topic.findings()).toEqual([]);
    const record = await topic.store.record(id);
    expect(record.data).toEqual({ customer: "Topic", total: 8, note: "paid" });
    expect(record.corrections).toMatchObject([
      { path: "/customer", original: "topic" },
      { path: "/total", original: 7 },
    ]);
    expect((await topic.store.outputType("invoice", record.version)).source).toBe(module);
    expect((await dataOf(topic.store, "invoice"))[0]).toEqual(TOPICS[0]);
    expect(await topic.repair()).toEqual({ repairs: [], conflicts: [] });
  });

  test("main keeps its number, whichever side merges, and the other clone's records follow on a pull", async () => {
    const { trunk, topic } = await diverged();
    conflict(trunk, "merge origin/feature");

    const { status, stdout } = await gedanken(["check", "--repair"], { cwd: trunk.root });
    trunk.git.commitAll();
    topic.git("pull --ff-only origin main");

    expect(stdout).toMatchInlineSnapshot(`
      "repaired  Merged the manifests of both branches.
      repaired  One branch's invoice v2 is now invoice v3.
      repaired  Rebased invoice v3 on v2, as v4, which has the changes of both branches and is active.
      Checked 4 versions and 2 records: all agree.
      "
    `);
    expect(status).toBe(0);
    expect(await dataOf(trunk.store, "invoice")).toEqual(TRUNKS);
    expect(await dataOf(topic.store, "invoice")).toEqual(TOPICS);
    expect((await recordsOf(topic.store, "invoice")).map(({ version }) => version)).toEqual([1, 3]);
    expect(await topic.findings()).toEqual([]);
    expect(readdirSync(trunk.folder).join()).toContain("manifest.json.damaged");
    expect(trunk.git("ls-files")).not.toContain("damaged");
    expect(trunk.git("status --porcelain")).toBe("");
  });

  test.each(["--ours", "--theirs"])("taking %s first loses nothing", async (side) => {
    const { topic } = await diverged();
    conflict(topic, "merge origin/main");
    topic.git(`checkout ${side} -- .`);
    topic.git("add --all");

    await topic.repair();

    expect(await dataOf(topic.store, "invoice")).toEqual(TOPICS);
    expect((await topic.store.list())[1].migration).toEqual(RENAMED[1].migration);
  });

  test("a merge that was committed with its markers is still resolved", async () => {
    const { topic } = await diverged();
    conflict(topic, "merge origin/main");
    topic.git.commitAll();

    await topic.repair();

    expect(await dataOf(topic.store, "invoice")).toEqual(TOPICS);
  });

  test("without git's record of the merge, nothing is guessed", async () => {
    const { topic } = await diverged();
    conflict(topic, "merge origin/main");
    rmSync(join(topic.root, ".git"), { recursive: true });

    await expect(topic.repair()).rejects.toMatchObject({ code: "merge_conflict" });
  });

  test("the log alone rebuilds the merged manifest", async () => {
    const { topic } = await diverged();
    conflict(topic, "merge origin/main");
    await topic.repair();
    topic.git.commitAll();
    const before = await topic.store.list();
    writeFileSync(join(topic.folder, "manifest.json"), "{");

    await topic.repair();

    expect(await topic.store.list()).toEqual(before);
    const authored = (await topic.store.log()).filter(({ event }) => event === "authored");
    expect(authored.map(({ version }) => version)).toEqual([1, 2, 3, 4]);
  });

  test("records are read right as each version, and after a rollback", async () => {
    const { topic } = await diverged();
    conflict(topic, "merge origin/main");
    await topic.repair();
    const topicsAs = async (as) => {
      for await (const { data } of topic.store.records("invoice", { as }))
        if (!Object.values(data).includes("old")) return data;
    };

    expect(await topicsAs(1)).toEqual({ name: "topic", total: 700 });
    expect(await topicsAs(3)).toEqual({ name: "topic", total: 7, note: "paid" });
    expect(await topic.store.rollback("invoice")).toMatchObject({ version: 2, misfits: 0 });
    expect(await topicsAs(undefined)).toEqual({ customer: "topic", total: 700 });
  });

  test("a repair that is killed at any step is done again", { timeout: 180_000 }, async () => {
    const { topic } = await diverged();
    conflict(topic, "merge origin/main");

    for (let step = 1, status; status !== 0; step++) {
      const root = temporaryFolder();
      cpSync(topic.root, root, { recursive: true });
      const copy = checkout(root);
      ({ status } = await node([
        `${ROOT}test/store/files/kill-at-step.js`,
        copy.folder,
        String(step),
        "repair",
      ]));
      await copy.repair();
      expect(await statusesOf(copy.store), `step ${step}`).toEqual(MERGED);
      expect(await dataOf(copy.store, "invoice")).toEqual(TOPICS);
      expect(await copy.findings()).toEqual([]);
    }
  });
});

describe("the version that was shared keeps its number", () => {
  const migrationsOf = async ({ store }) => (await store.list()).map(({ migration }) => migration?.[0]?.op);
  /** `move` is the trunk's change, and `scale` the topic's. */
  const expectSecond = async (side, op) => {
    expect((await side.repair()).conflicts).toEqual([]);
    expect((await migrationsOf(side))[1]).toBe(op);
    expect(await side.findings()).toEqual([]);
  };
  const stop = ({ git }, command) => expect(git.attempt(command).stdout).toContain("CONFLICT");

  test.each([
    "merge origin/main",
    "merge --squash origin/main",
    "cherry-pick origin/main",
    "rebase origin/main",
    "pull --rebase origin main",
  ])("main's, after git %s on a branch that was pushed too", async (command) => {
    const { topic } = await diverged();
    topic.git("push origin feature");
    conflict(topic, command);

    await expectSecond(topic, "move");
  });

  test.each(["merge", "merge --squash", "cherry-pick", "rebase"])(
    "main's, after git %s of the branch on main",
    async (command) => {
      const { trunk } = await diverged();
      conflict(trunk, `${command} origin/feature`);

      await expectSecond(trunk, "move");
    },
  );

  test.each(["--no-rebase", "--rebase"])(
    "main's, after git pull %s from a path, in either direction",
    async (flag) => {
      const { trunk, topic } = await diverged();
      for (const { git } of [trunk, topic]) git("remote remove origin");
      stop(topic, `pull ${flag} ${trunk.root} main`);
      stop(trunk, `pull ${flag} ${topic.root} feature`);

      for (const side of [trunk, topic]) await expectSecond(side, "move");
    },
  );

  test.each([
    ["main", "--no-rebase"],
    ["main", "--rebase"],
    ["feature", "--no-rebase"],
    ["feature", "--rebase"],
  ])("the pushed one, of two on %s, after git pull %s", async (branch, flag) => {
    const { trunk, topic } = await twoClones();
    trunk.git(`checkout -B ${branch}`);
    topic.git(`checkout ${branch}`);
    await trunk.change(...RENAMED);
    await topic.change(...IN_EUROS);
    stop(topic, `pull ${flag} origin ${branch}`);

    await expectSecond(topic, "move");
  });

  test("origin's, though this main has gone on since and pulls a colleague's main", async () => {
    const { trunk, topic } = await diverged();
    const root = temporaryFolder();
    gitIn(root)(`clone ${trunk.root} .`);
    const third = checkout(root);
    third.git.commitAll("unpushed");
    topic.git("checkout -B main");
    stop(third, `pull --no-rebase ${topic.root} main`);

    await expectSecond(third, "move");
  });

  test("main's, after a merge on main that was committed with its markers", async () => {
    const { trunk } = await diverged();
    conflict(trunk, "merge origin/feature");
    trunk.git.commitAll();

    await expectSecond(trunk, "move");
  });

  test("each of main's, when main is rebased on the branch commit by commit", async () => {
    const { trunk } = await diverged();
    await trunk.change(object({ customer: text, total: number }, { due: text }));
    const shared = (await trunk.store.list()).map(({ file, createdAt }) => ({ file, createdAt }));
    conflict(trunk, "rebase origin/feature");
    await trunk.repair();
    trunk.git("add --all");
    stop(trunk, "rebase --continue");

    await expectSecond(trunk, "move");
    expect((await trunk.store.list()).slice(0, 3)).toMatchObject(shared);
    expect(await dataOf(trunk.store, "invoice")).toEqual(TRUNKS);
  });
});

test("a value that the branch's own migration would fill in is not overwritten", async () => {
  const { trunk, topic } = await twoClones();
  await trunk.change(...RENAMED);
  await topic.change(object({ name: text, total: number, currency: text }), {
    migration: [{ op: "default", path: "/currency", value: "EUR" }],
  });
  await topic.store.addRecord("invoice", { name: "topic", total: 1, currency: "CHF" });
  conflict(topic, "merge origin/main");

  await topic.repair();

  expect((await dataOf(topic.store, "invoice")).map(({ currency }) => currency)).toEqual(["EUR", "CHF"]);
});

test("a rebase of several commits is repaired at each stop", async () => {
  const { topic } = await diverged();
  await topic.change(object({ name: text, total: number }, { remark: text }), {
    migration: [{ op: "move", from: "/note", to: "/remark" }],
  });
  await topic.store.addRecord("invoice", { name: "late", total: 2, remark: "new" });
  conflict(topic, "rebase origin/main");

  await topic.repair();
  topic.git("add --all");
  conflict(topic, "rebase --continue");
  expect((await topic.repair()).conflicts).toEqual([]);
  topic.git("add --all");
  topic.git("rebase --continue");

  expect(await dataOf(topic.store, "invoice")).toEqual([
    TOPICS[0],
    { customer: "topic", total: 7, remark: "paid" },
    { customer: "late", total: 2, remark: "new" },
  ]);
  expect(await topic.findings()).toEqual([]);
});

test("a branch that went on after it was merged is merged again", async () => {
  const { trunk, topic } = await diverged();
  conflict(trunk, "merge origin/feature");
  await trunk.repair();
  trunk.git.commitAll();
  await topic.change(object({ name: text, total: number }, { note: text, due: text }));
  await topic.store.addRecord("invoice", { name: "late", total: 2, due: "May" });
  conflict(topic, "merge origin/main");

  expect((await topic.repair()).conflicts).toEqual([]);

  expect(await dataOf(topic.store, "invoice")).toEqual([
    ...TOPICS,
    { customer: "late", total: 2, due: "May" },
  ]);
  expect(await topic.findings()).toEqual([]);
});

test("changes that do not commute are named, and nothing is lost", async () => {
  const { trunk, topic } = await twoClones();
  await trunk.change(...RENAMED);
  await topic.change(object({ buyer: text, total: number }), {
    migration: [{ op: "move", from: "/name", to: "/buyer" }],
  });
  await topic.store.addRecord("invoice", { buyer: "topic", total: 7 });
  conflict(topic, "merge origin/main");

  const { status, stdout } = await gedanken(["check", "--repair"], { cwd: topic.root });

  expect(status).toBe(1);
  expect(stdout).toContain("The changes of invoice v2 and v3 do not commute:\n       - /name: ");
  expect(await statusesOf(topic.store)).toEqual([
    "invoice v1 inactive",
    "invoice v2 active",
    "invoice v3 inactive",
  ]);
  expect((await recordsOf(topic.store, "invoice"))[1]).toMatchObject({
    version: 3,
    data: { customer: "topic" },
  });
  expect((await topic.store.outputType("invoice", 3)).source).toContain("buyer");
  expect(await topic.findings()).toEqual([]);
});

test("the same change on both branches makes no further version, and runs once", async () => {
  const { trunk, topic } = await twoClones();
  for (const side of [trunk, topic]) await side.change(...IN_EUROS);
  await topic.store.addRecord("invoice", { name: "topic", total: 7 });
  conflict(topic, "merge origin/main");

  await topic.repair();

  expect((await topic.store.activeOutputType()).version).toBe(2);
  expect((await dataOf(topic.store, "invoice")).map(({ total }) => total)).toEqual([19.99, 7]);
});

test("a type that both branches founded gets the fields of both", async () => {
  const { trunk, topic } = await twoClones();
  await trunk.change(object({ name: text, legs: number }), {}, "pet");
  await topic.change(object({ name: text, owner: text }), {}, "pet");
  await topic.store.addRecord("pet", { name: "Rex", owner: "topic" });
  conflict(topic, "merge origin/main");

  expect((await topic.repair()).conflicts).toEqual([]);

  expect((await topic.store.activeOutputType("pet")).jsonSchema).toEqual(
    object({ name: text }, { legs: number, owner: text }),
  );
  expect(await dataOf(topic.store, "pet")).toEqual([{ name: "Rex", owner: "topic" }]);
});

test("a draft that the other branch overtakes is rebased as a draft", async () => {
  const { trunk, topic } = await twoClones();
  await trunk.change(...RENAMED);
  await topic.store.author("invoice", ...IN_EUROS);
  topic.git.commitAll();
  conflict(topic, "merge origin/main");

  await topic.repair();

  expect((await topic.store.activeOutputType()).version).toBe(2);
  await topic.store.activate("invoice", 4);
  expect(await dataOf(topic.store, "invoice")).toEqual([TOPICS[0]]);
});

test("a version follows a type that the other branch renamed", async () => {
  const { trunk, topic } = await twoClones();
  await mergeTypes(coreOf(trunk.store), { name: "invoice", into: "bill" });
  trunk.git.commitAll();
  await topic.change(...IN_EUROS);
  await topic.store.addRecord("invoice", { name: "topic", total: 7 });
  conflict(topic, "merge origin/main");

  await topic.repair();

  expect(await statusesOf(topic.store)).toEqual(["bill v1 inactive", "bill v2 active"]);
  expect((await dataOf(topic.store, "bill")).map(({ total }) => total)).toEqual([19.99, 7]);
  expect(await topic.findings()).toEqual([]);
});

test("a retirement and a setting that the other branch contradicts are reported", async () => {
  const { trunk, topic } = await twoClones();
  await trunk.store.deactivate("invoice", { reason: "Moved" });
  await trunk.store.configure({ review: "always" });
  trunk.git.commitAll();
  await topic.store.configure({ review: "breaking", frozen: true });
  await topic.change(...IN_EUROS);
  conflict(topic, "merge origin/main");

  expect((await topic.repair()).conflicts).toHaveLength(2);

  expect(await topic.store.activeOutputType("invoice")).toBeUndefined();
  expect(await topic.store.settings()).toMatchObject({ review: "always", frozen: true });
  expect(await dataOf(topic.store, "invoice")).toEqual([{ name: "old", total: 1999 }]);
});

describe("hand-written rules", () => {
  const addRule = ({ folder, git }, file, type, rule) => {
    editFile(folder, file, type, `${type}.refine(${rule})`);
    git.commitAll();
  };

  test("of the renumbered branch are carried into the merged version", async () => {
    const { topic } = await diverged();
    addRule(topic, "invoice.v2.ts", "z.number()", "(total) => total !== 13");
    conflict(topic, "merge origin/main");

    expect((await topic.repair()).conflicts).toEqual([]);

    const { validate } = await topic.store.activeOutputType();
    expect([12, 13].map((total) => validate({ customer: "x", total }).ok)).toEqual([true, false]);
  });

  test("of both branches leave a draft that names the missing rule", async () => {
    const { trunk, topic } = await diverged();
    addRule(trunk, "invoice.v2.ts", "z.string()", '(name) => name !== "none"');
    addRule(topic, "invoice.v2.ts", "z.number()", "(total) => total !== 13");
    conflict(topic, "merge origin/main");

    expect((await topic.repair()).conflicts).toEqual([expect.stringContaining("total !== 13")]);
    expect((await statusesOf(topic.store)).at(-1)).toBe("invoice v4 draft");
  });

  test("that git could not merge are left to the person", async () => {
    const { trunk, topic } = await diverged();
    addRule(trunk, "invoice.v1.ts", "z.number()", "(total) => total !== 12");
    addRule(topic, "invoice.v1.ts", "z.number()", "(total) => total !== 13");
    conflict(topic, "merge origin/main");

    await expect(topic.repair()).rejects.toThrow(/Both branches edited .*invoice\.v1\.ts/);
    expect(existsSync(join(topic.folder, "invoice.v3.ts"))).toBe(false);
  });
});

describe("a store in format 1", () => {
  /** Leaves the folder as version 0.1 would have, with these records of invoice. */
  function asFormat1({ folder, git }, ...records) {
    editFile(folder, "manifest.json", '"formatVersion": 3', '"formatVersion": 1');
    writeFileSync(join(folder, ".gitignore"), "records/\n.lock*\n*.tmp\n*.torn\n");
    mkdirSync(join(folder, "records"), { recursive: true });
    for (const [version, data] of records)
      appendFileSync(
        join(folder, "records/invoice.jsonl"),
        `${JSON.stringify({ version, data, createdAt: new Date().toISOString() })}\n`,
      );
    git.commitAll();
  }

  async function divergedInFormat1() {
    const { trunk, topic } = await twoClones(async (side) => {
      await publish(side.store, "invoice", V1);
      asFormat1(side);
    });
    await publish(trunk.store, "invoice", object({ name: text, total: number }, { due: text }));
    await publish(topic.store, "invoice", ...IN_EUROS);
    // The first record fits the v2 of either branch, in other units.
    asFormat1(trunk, [2, { name: "trunk", total: 500 }]);
    asFormat1(topic, [2, { name: "topic", total: 7 }], [2, { name: "from main", total: 100, due: "May" }]);
    return { trunk, topic };
  }
  const totalsOf = async ({ store }) => (await dataOf(store, "invoice")).map(({ total }) => total);

  test.each(["merge", "rebase"])(
    "keeps each record under the version that wrote it after a %s",
    async (command) => {
      const { topic } = await divergedInFormat1();
      const ids = (await recordsOf(topic.store, "invoice")).map(({ id }) => id);
      conflict(topic, `${command} origin/main`);

      await topic.repair();

      expect(await totalsOf(topic)).toEqual([7, 1]);
      expect((await recordsOf(topic.store, "invoice")).map(({ id }) => id)).toEqual(ids);
      topic.git("add --all");
      expect(topic.git("ls-files")).not.toContain("damaged");
    },
  );

  test("is not misread in a clone that pulls the merge", async () => {
    const { trunk, topic } = await divergedInFormat1();
    conflict(trunk, "merge origin/feature");
    await trunk.repair();
    trunk.git.commitAll();
    topic.git("pull --ff-only origin main");

    await expect(totalsOf(topic)).rejects.toMatchObject({ code: "merge_conflict" });
    await topic.repair();

    expect([await totalsOf(trunk), await totalsOf(topic)]).toEqual([[5], [7, 1]]);
  });
});

test("mappings that both branches wrote, under one number and each for a version of its own, both work after the merge", async () => {
  const extractIn = async ({ root, git, store }, file, content) => {
    writeFileSync(join(root, file), content);
    await extract(join(root, file), { store });
    rmSync(join(root, file));
    git.commitAll();
  };
  const { trunk, topic } = await twoClones((first) =>
    extractIn(first, "invoices.csv", "name,total,city\nA,1,Hull\n"),
  );
  await extractIn(trunk, "invoices-2.csv", "name,total,city,vat\nB,2,York,19\n");
  await extractIn(topic, "invoices-3.csv", "name,total,city,note\nC,3,Cork,paid\n");
  conflict(topic, "merge origin/main");

  expect((await topic.repair()).conflicts).toEqual([]);

  expect(await topic.findings()).toEqual([]);
  expect(readdirSync(join(topic.folder, "mappings"))).toEqual([1, 2, 3].map((n) => `invoice.${n}.json`));
  const [model, store] = [scriptedModel([]), topic.store];
  writeFileSync(join(topic.root, "d.csv"), "name,total,city,vat\nD,4,Bath,7\n");
  writeFileSync(join(topic.root, "e.csv"), "name,total,city,note\nE,5,Oban,open\n");
  await extract(
    ["d.csv", "e.csv"].map((file) => join(topic.root, file)),
    { store, model },
  );
  expect(await dataOf(store, "invoice")).toEqual([
    { name: "C", total: 3, city: "Cork", note: "paid" },
    { name: "D", total: 4, city: "Bath", vat: 7 },
    { name: "E", total: 5, city: "Oban", note: "open" },
  ]);
});
