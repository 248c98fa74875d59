import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkStore } from "../../../src/store/upkeep/check-store.js";
import { coreOf } from "../../../src/store/core.js";
import { repairStore } from "../../../src/store/upkeep/repair-store.js";
import { objectOf, PERSON, PERSON_RENAMED, RENAME, text } from "../../support/schemas.js";
import {
  appendUnchecked,
  dataOf,
  editFile,
  folderStore,
  publish,
  statusesOf,
  storeAt,
} from "../../support/store.js";

/** person: v1, v2 (active, by a migration), v3 (rolled back), v4 (a draft). */
async function livedIn() {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON, { reason: "first" });
  await store.addRecord("person", { name: "Ada" });
  await publish(store, "person", PERSON_RENAMED, { migration: RENAME });
  await publish(store, "person", objectOf({ full_name: text, city: text }));
  await store.rollback("person", { reason: "no cities" });
  await store.author("person", objectOf({ full_name: text, land: text }));
  await store.configure({ review: "always" }, "person");
  return { folder, store };
}

const codesOf = async (folder) =>
  (await checkStore(coreOf(storeAt(folder)))).findings.map(({ code }) => code);
const repair = async (store) => (await repairStore(coreOf(store))).repairs;

test("a sound store has no findings and needs no repair", async () => {
  const { store } = await livedIn();

  expect(await checkStore(coreOf(store))).toEqual({
    versions: 4,
    records: 1,
    findings: [],
    hidden: [],
    warnings: [],
  });
  expect(await repair(store)).toEqual([]);
});

const DAMAGE = {
  module_broken: (folder) => editFile(folder, "person.v2.ts", "z.string()", "z.strnig()"),
  records_misfit: (folder) => editFile(folder, "person.v2.ts", "z.string()", "z.string().min(4)"),
  schema_mismatch: (folder) => editFile(folder, "schemas/person.v2.json", '"string"', '"number"'),
  records_without_version: (folder) => appendUnchecked(folder, "pet", 1, {}),
  index_outdated: (folder) => editFile(folder, "index.ts", "v2", "v1"),
  store_damaged: (folder) => rmSync(join(folder, "person.v3.ts")),
  unlisted_version: (folder) =>
    writeFileSync(join(folder, "person.v9.ts"), readFileSync(join(folder, "person.v2.ts"))),
  manifest_damaged: (folder) => editFile(folder, "manifest.json", "{", "<<<<<<<"),
};

test.each(Object.keys(DAMAGE))("check finds %s, and writes nothing", async (code) => {
  const { folder } = await livedIn();
  DAMAGE[code](folder);
  const manifest = readFileSync(join(folder, "manifest.json"));

  expect(await codesOf(folder)).toEqual([code]);
  expect(readFileSync(join(folder, "manifest.json"))).toEqual(manifest);
});

test.each(["index_outdated", "store_damaged", "unlisted_version", "manifest_damaged"])(
  "repair mends %s",
  async (code) => {
    const { folder, store } = await livedIn();
    DAMAGE[code](folder);

    expect(await repair(store)).not.toEqual([]);
    expect(await codesOf(folder)).toEqual([]);
    expect((await store.activeOutputType()).version).toBe(2);
  },
);

test("a rebuilt manifest says what the lost one said, and the damaged one is kept", async () => {
  const { folder, store } = await livedIn();
  const before = await store.list();
  writeFileSync(join(folder, "manifest.json"), "{ broken");

  await repair(store);

  expect(await store.list()).toEqual(before);
  expect(await store.settings("person")).toMatchObject({ review: "always" });
  expect(await dataOf(store, "person")).toEqual([{ full_name: "Ada" }]);
  const kept = readdirSync(folder).filter((file) => file.startsWith("manifest.json.damaged"));
  expect(kept.map((file) => readFileSync(join(folder, file), "utf8"))).toEqual(["{ broken"]);
});

test("with the log gone too, index.ts says which version is active", async () => {
  const { folder, store } = await livedIn();
  for (const file of ["manifest.json", "log.jsonl"]) rmSync(join(folder, file));

  await repair(store);

  expect(await statusesOf(store)).toEqual([
    "person v1 inactive",
    "person v2 active",
    "person v3 draft",
    "person v4 draft",
  ]);
});

test("a newer format is never repaired", async () => {
  const { folder, store } = await livedIn();
  editFile(folder, "manifest.json", '"formatVersion": 3', '"formatVersion": 4');

  await expect(repair(store)).rejects.toMatchObject({ code: "newer_format" });
});

test("after git has merged two branches that each added a type, a repair is all it takes", async () => {
  const { folder, store } = folderStore();
  const git = (line) =>
    spawnSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...line.split(" ")], {
      cwd: folder,
    });
  const commitType = async (name) => {
    await publish(store, name, PERSON);
    git("add --all");
    expect(git(`commit --no-gpg-sign --message ${name}`).status).toBe(0);
  };
  git("init --initial-branch main");
  await commitType("person");
  git("checkout -b pets");
  await commitType("pet");
  git("checkout main");
  await commitType("plant");
  git("merge pets");
  expect(await codesOf(folder)).toEqual(["manifest_damaged"]);

  await repair(store);

  expect(await codesOf(folder)).toEqual([]);
  expect(await statusesOf(store)).toEqual(["person v1 active", "pet v1 active", "plant v1 active"]);
});
