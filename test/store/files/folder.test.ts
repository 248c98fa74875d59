import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "gedanken";
import { expect, test } from "vitest";
import { PERSON, PERSON_RENAMED, PERSON_WITH_AGE, RENAME } from "../../support/schemas.js";
import { appendUnchecked, dataOf, folderStore, publish, storeAt } from "../../support/store.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

test("the folder holds plain files, and index.ts exports the active versions", async () => {
  const { folder, store } = folderStore();
  await publish(store, "line_item", PERSON);
  await store.author("line_item", PERSON_WITH_AGE);
  await store.addRecord("line_item", { name: "Ada" });

  expect(readdirSync(folder, { recursive: true, encoding: "utf8" }).sort().join(" ")).toBe(
    ".gitattributes .gitignore index.ts line_item.v1.js line_item.v1.ts line_item.v2.ts log.jsonl manifest.json records records/_journal.jsonl schemas schemas/line_item.v1.json schemas/line_item.v2.json",
  );
  expect(readFileSync(join(folder, "index.ts"), "utf8")).toContain(
    'import * as line_item_module from "./line_item.v1.js";\nexport const LineItem:',
  );
});

test("the next writer mends the index that a killed one left behind, and removes only the store's staged files", async () => {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  const staged = ["index.ts", "person.v2.ts", "notes.txt"].map((file) => `${file}.${randomUUID()}.tmp`);
  for (const file of [...staged, "index.ts"]) writeFileSync(join(folder, file), "");

  await storeAt(folder).addRecord("person", { name: "Ada" });

  expect(readFileSync(join(folder, "index.ts"), "utf8")).toContain("person.v1");
  expect(readdirSync(folder).filter((file) => file.endsWith(".tmp"))).toEqual([staged[2]]);
});

test("a new version's number exceeds that of records which arrived since the last one", async () => {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  await store.addRecord("person", { name: "Ada" });
  await store.author("person", PERSON_WITH_AGE);
  appendUnchecked(folder, "person", 7, {});

  expect((await store.author("person", PERSON_RENAMED)).version).toBe(8);
});

test("reading creates nothing", async () => {
  const folder = join(temporaryFolder(), "store");

  expect(await storeAt(folder).list()).toEqual([]);
  expect(existsSync(folder)).toBe(false);
});

test("a migration never rewrites stored bytes", async () => {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  await store.addRecord("person", { name: "Ada" });
  const before = readFileSync(join(folder, "records/_journal.jsonl"));

  await publish(store, "person", PERSON_RENAMED, { migration: RENAME });

  expect(readFileSync(join(folder, "records/_journal.jsonl"))).toEqual(before);
});

test("a new version's number exceeds every number on disk", async () => {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  writeFileSync(join(folder, "person.v4.ts"), "// mine");

  expect((await store.author("person", PERSON_WITH_AGE)).version).toBe(5);
  expect(readFileSync(join(folder, "person.v4.ts"), "utf8")).toBe("// mine");
});

test.each([
  ["empty", () => "", "manifest_damaged"],
  ["cut short", (text) => text.slice(0, 100), "manifest_damaged"],
  ["of another shape", () => "{}", "manifest_damaged"],
  ["merged into two active versions", (text) => text.replace('"inactive"', '"active"'), "manifest_damaged"],
  ["pointing outside the folder", (text) => text.replace("person.v1.ts", "../x.ts"), "manifest_damaged"],
  ["missing", () => undefined, "manifest_damaged"],
  ["newer", (text) => text.replace('"formatVersion": 3', '"formatVersion": 4'), "newer_format"],
])("a manifest that is %s is an error that names it, and is left alone", async (_title, damage, code) => {
  const { folder, store } = folderStore();
  const file = join(folder, "manifest.json");
  await publish(store, "person", PERSON);
  await publish(store, "person", PERSON_WITH_AGE);
  const damaged = damage(readFileSync(file, "utf8"));
  if (damaged === undefined) rmSync(file);
  else writeFileSync(file, damaged);

  const error = { code, message: expect.stringContaining(file) };
  await expect(store.list()).rejects.toMatchObject(error);
  await expect(store.author("other", PERSON)).rejects.toMatchObject(error);
  expect(existsSync(file) ? readFileSync(file, "utf8") : undefined).toBe(damaged);
});

test("a store that was checked out with CRLF and byte order marks is the same store", async () => {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  await store.addRecord("person", { name: "Ada" });
  for (const file of [
    "manifest.json",
    "log.jsonl",
    "person.v1.ts",
    "schemas/person.v1.json",
    "records/_journal.jsonl",
  ]) {
    writeFileSync(
      join(folder, file),
      `\uFEFF${readFileSync(join(folder, file), "utf8").replaceAll("\n", "\r\n")}`,
    );
  }
  const reopened = storeAt(folder);

  await reopened.addRecord("person", { name: "Alan" });
  expect((await reopened.activeOutputType()).jsonSchema).toEqual(PERSON);
  expect(await dataOf(reopened, "person")).toEqual([{ name: "Ada" }, { name: "Alan" }]);
  expect(await reopened.log()).toHaveLength(2);
});

test("a location that cannot be a store is refused, without showing a password", async () => {
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");

  await expect(storeAt(file).list()).rejects.toMatchObject({ code: "store_unavailable" });
  expect(() => openStore("mysql://me:secret@localhost/db")).toThrow(/^(?!.*secret).*postgres:\/\//);
});
