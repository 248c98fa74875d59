import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, gedanken } from "../support/cli.js";
import { objectOf, PERSON, PERSON_RENAMED, PERSON_WITH_AGE, RENAME, text } from "../support/schemas.js";
import { editFile, publish, storeAt } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

function project(files = {}) {
  const cwd = temporaryFolder();
  for (const [name, value] of Object.entries(files))
    writeFileSync(join(cwd, name), typeof value === "string" ? value : JSON.stringify(value));
  const folder = join(cwd, "output_models");
  return { cwd, folder, store: storeAt(folder), cli: (...args) => gedanken(args, { cwd }) };
}

async function transcript(cli, lines) {
  let written = "";
  for (const line of lines) {
    const { status, stdout, stderr } = await cli(...line.split(" "));
    written += `$ gedanken ${line}\n${stderr.replace(/^(?=.)/gm, "! ")}${stdout}${status === 0 ? "" : `(exit ${status})\n`}\n`;
  }
  return written
    .replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "YYYY-MM-DD hh:mm")
    .replaceAll(/\b[0-9a-f]{16}\b/g, "ID")
    .replaceAll(`by ${userInfo().username}`, "by USER");
}

test("a person takes a type through its life", async () => {
  const { cli, store } = project({ "v1.json": PERSON, "v2.json": PERSON_RENAMED, "steps.json": RENAME });
  const first = await transcript(cli, ["list", "author person v1.json --reason first", "activate person 1"]);
  await store.addRecord("person", { name: "Ada" }, { source: "ada.txt" });

  const rest = await transcript(cli, [
    "author person v2.json --activate",
    "author person v2.json --migration steps.json --reason clearer",
    "diff person",
    "activate person v3",
    "export person",
    "show person",
    "show person 1 --format json-schema",
    "show person --format ts",
    "rollback person --reason premature",
    "config person --review breaking --frozen",
    "config",
    "check",
    "deactivate person",
    "list",
    "log person",
    "diff v1.json v2.json",
  ]);

  await expect(first + rest).toMatchFileSnapshot("__snapshots__/life-of-a-type.txt");
});

test("--json prints one document", async () => {
  const { cli, store } = project({ "next.json": PERSON_WITH_AGE });
  await publish(store, "person", PERSON);
  const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);

  expect(await json("author", "person", "next.json")).toMatchObject({
    version: 2,
    status: "draft",
    warnings: [],
  });
  expect(await json("list")).toEqual(await store.list());
  expect(await json("diff", "person", "1", "2")).toMatchObject({
    changes: [{ kind: "field_added", path: "/age" }],
    backward: { verdict: "compatible" },
  });
  expect(await json("activate", "person", "2")).toEqual({
    name: "person",
    version: 2,
    changed: true,
    misfits: 0,
  });
  expect(await json("show", "person")).toMatchObject({ version: 2, jsonSchema: PERSON_WITH_AGE });
  expect(await json("config", "--compatibility", "full")).toEqual({
    compatibility: "full",
    review: "lossy",
    frozen: false,
  });
  expect(await json("log")).toEqual(await store.log());
  expect(await json("check")).toEqual({ versions: 2, records: 0, findings: [], hidden: [], repairs: [] });
});

test.each([
  [
    "a byte order mark and CRLF",
    "s.json",
    `\uFEFF${JSON.stringify(PERSON, null, 2).replaceAll("\n", "\r\n")}`,
  ],
  [
    "YAML",
    "S.YAML",
    `# A comment.\n${Object.entries(PERSON)
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .join("\n")}`,
  ],
])("a schema file with %s is the same schema", async (_title, file, content) => {
  const { cli, store } = project({ [file]: content });

  await cli("author", "person", file);

  expect((await store.outputType("person", 1)).jsonSchema).toEqual(PERSON);
});

test.each([
  ["lst", 2, /Did you mean list/],
  ["list --jsno", 2, /Did you mean --json/],
  ["activate person two", 2, /such as 2 or v2/],
  ["config --review sometimes", 2, /never, lossy, breaking, always/],
  ["author person absent.json", 2, /no file absent\.json/],
  ["diff one.json", 2, /two schema files/],
  ["list --store mysql://me:secret@localhost/db", 2, /^(?!.*secret).*postgres:/],
  ["author person cut.json", 1, /cut\.json is not valid JSON/],
  ["author person list.json", 1, /No version was made/],
  ["show person", 1, /store is empty/],
  ["log person", 1, /no type named "person"/],
  ["check", 1, /no store at output_models/],
])("gedanken %s exits with %i", async (line, status, message) => {
  const { cli } = project({ "cut.json": "{", "list.json": { type: "array" } });

  expect(await cli(...line.split(" "))).toEqual({
    status,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("the help groups the commands, and never shows the store's URL", async () => {
  expect((await gedanken(["--help"])).stdout).toMatchSnapshot();
  expect(
    (await gedanken(["help", "list"], { env: { GEDANKEN_STORE: "postgres://me:secret@localhost/db" } }))
      .stdout,
  ).toMatch(/^(?!.*secret).*--store/s);
});

test("GEDANKEN_STORE names the store, and --store overrides it from either side of the command", async () => {
  const { folder, store } = project();
  await publish(store, "person", PERSON);
  const count = async (...args) =>
    JSON.parse((await gedanken(args, { env: { GEDANKEN_STORE: folder } })).stdout).length;

  expect(await count("list", "--json")).toBe(1);
  expect(await count("--store", temporaryFolder(), "list", "--json")).toBe(0);
});

test("text from a model cannot steer the terminal", async () => {
  const { cli, store } = project();
  const hostile = "\u001b[2J\u009b\u202e\rgone";
  await publish(store, "person", PERSON);
  await publish(store, "person", objectOf({ [hostile]: text }), { reason: hostile });

  for (const command of ["list", "log", "diff"]) {
    const { stdout } = await cli(command, "person");
    expect(stdout).toContain("gone");
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
});

test("check exits with 1 on a damaged manifest, and with 0 once it is repaired", async () => {
  const { cli, store, folder } = project();
  await publish(store, "person", PERSON);
  writeFileSync(join(folder, "manifest.json"), "");

  expect(await cli("check")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("manifest.json is damaged"),
  });
  expect(await cli("check", "--repair")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("The damaged one is kept"),
  });
});

test("watch reports an edit, and stops cleanly on Ctrl-C", async () => {
  const { cwd, store, folder } = project();
  await publish(store, "person", PERSON);
  const child = spawn(process.execPath, [CLI, "watch"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stderr, "data");

  editFile(folder, "person.v1.ts", "z.string()", "z.date()");

  expect(String(await once(child.stdout, "data"))).toMatch(/^broken {2}person v1: .*name/s);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("diff gives the steps between any two versions, back and across a rollback too", async () => {
  const { cli, store } = project();
  const rename = (from, to) => ({ op: "move", from, to });
  await publish(store, "person", PERSON);
  await publish(store, "person", PERSON_RENAMED, { migration: [rename("/name", "/full_name")] });
  await store.rollback("person");
  await publish(store, "person", objectOf({ alias: text }), { migration: [rename("/name", "/alias")] });
  const stepsOf = async (...versions) =>
    JSON.parse((await cli("diff", "person", ...versions, "--json")).stdout).migration;
  const undo = (field) => [{ op: "remove", path: "/name" }, rename(field, "/name")];

  expect(await stepsOf("2", "1")).toEqual(undo("/full_name"));
  expect(await stepsOf("2", "3")).toEqual([...undo("/full_name"), rename("/name", "/alias")]);
  expect(await stepsOf("3", "2")).toEqual([...undo("/alias"), rename("/name", "/full_name")]);
});
