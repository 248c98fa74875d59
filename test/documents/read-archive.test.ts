import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findInputs, inputOf, missingFrom } from "../../src/documents/index.js";
import { readOriginal, rereadText } from "../../src/dataset/read-original.js";
import { coreOf } from "../../src/store/index.js";
import { dryRun } from "../../src/extract/dry-run.js";
import { ORDER, project } from "../extract/support.js";
import { archive } from "./make-archives.js";
import { at, pdf } from "./make-files.js";

const readZip = async (bytes: Buffer) =>
  (await project({ "a.zip": bytes }).read(["a.zip"])).map(({ source, text, reason }) => [
    source,
    text ?? reason,
  ]);

test("an archive is read as a folder, with the archives in it", async () => {
  const zipped = archive([
    { name: "b.csv", content: "id,n\n1,2\n3,4\n" },
    { name: "a\\x.pdf", content: pdf([at(9, 9, "Hi")]), method: 0 },
    { name: "a/" },
    { name: "/a.txt", content: "one" },
    { name: "a.txt", content: "two" },
    { name: Buffer.from("M\x84rz.xml", "latin1"), content: "<a>1</a>" },
    { name: "in.zip", content: archive({ "é.txt": "inner" }) },
    ...["__MACOSX/._a.txt", ".env", ".git/HEAD"].map((name) => ({ name, content: "x" })),
  ]);

  expect(await readZip(zipped)).toEqual([
    ["a.zip/März.xml", "a: 1"],
    ["a.zip/a/x.pdf", "Hi"],
    ["a.zip/a-2.txt", "two"],
    ["a.zip/a.txt", "one"],
    ["a.zip/b.csv#1", '{"id":"1","n":"2"}'],
    ["a.zip/b.csv#2", '{"id":"3","n":"4"}'],
    ["a.zip/in.zip/é.txt", "inner"],
  ]);
});

const nested = (depth: number): Buffer =>
  archive(depth === 0 ? { "x.txt": "x" } : { "n.zip": nested(depth - 1) });

test.each([
  [{ name: "../../x.txt", content: "x" }, "__/__/x.txt", /leads out of the archive/],
  [{ name: "x.txt", content: "x", flags: 1 }, "x.txt", /password/],
  [{ name: "x.txt", content: "x", method: 14 }, "x.txt", /another method/],
  [{ name: "x.txt", content: "x", checksum: 1 }, "x.txt", /damaged/],
  [{ name: "x.csv", content: Buffer.alloc(20e6, "1\n") }, "x.csv", /200 times its size/],
  [{ name: "x.txt", content: Buffer.alloc(20e6, "x"), size: 9 }, "x.txt", /damaged/],
  [{ name: "x.txt", content: "x", size: 9 }, "x.txt", /damaged/],
  [{ name: "x.zip", content: "x" }, "x.zip", /damaged/],
  [{ name: "n.zip", content: nested(2) }, "n.zip/n.zip/n.zip", /3 archives within each other/],
])("an entry fails alone (%#)", async (member, source, reason) => {
  expect(await readZip(archive([member, { name: "z.txt", content: "fine" }]))).toEqual([
    [`a.zip/${source}`, expect.stringMatching(reason)],
    ["a.zip/z.txt", "fine"],
  ]);
});

const many = (count: number, member = {}) =>
  archive(Array.from({ length: count }, (_, index) => ({ name: `${index}.txt`, method: 0, ...member })));

test.each([
  [() => archive({ "a.txt": "x" }).subarray(0, 40), /damaged or cut short/],
  [() => many(20_001), /20,000 files/],
  [() => many(20, { size: 9e6 }), /200 times its size/],
  [() => many(500, { size: 9e6 }), /4,000 MB/],
  [() => archive([]), /holds no files/],
])("an archive fails as a whole (%#)", async (make, reason) => {
  expect(await readZip(make())).toEqual([["a.zip", expect.stringMatching(reason)]]);
});

test("an entry can be named, and opened again by its source", async () => {
  const { folder, read } = project({
    "a.zip": archive({ "x/1.txt": "one", "x/2.txt": "two", "y.txt": "y" }),
  });
  const store = join(folder, "output_models");

  expect((await read(["a.zip/x/2.txt", "a.zip/x"])).map(({ text }) => text)).toEqual(["two", "one"]);
  await expect(read(["a.zip/z.txt"])).rejects.toThrow(/no file or folder/);
  expect(
    ["a.zip/y.txt", "a.zip/x", "a.zip/../a.zip/z.txt"].map((file) => inputOf(file, store)?.size),
  ).toEqual([1, undefined, undefined]);
});

test("an entry is missing once its archive lacks it, but not while the archive is damaged", () => {
  const { folder } = project({ "in/a.zip": archive({ "x.txt": "x" }), "in/bad.zip": "PK" });
  const missing = (path: string) =>
    ["in/a.zip/x.txt", "in/a.zip/y.txt", "in/bad.zip/x.txt", "in/gone.zip/x.txt"].filter(
      missingFrom([join(folder, path)], join(folder, "store"))!,
    );

  expect(missing("in")).toEqual(["in/a.zip/y.txt", "in/gone.zip/x.txt"]);
  expect(missing("in/a.zip")).toEqual(["in/a.zip/y.txt"]);
});

test("entries are recorded once, follow a renamed archive, and are pruned with it", async () => {
  const files = { "1.json": '{"id":"o1"}', "2.json": '{"id":"o2"}' };
  const { folder, run, records, activate } = project({ "a.zip": "PK" });
  await activate("order", ORDER);

  expect((await run()).failed).toHaveLength(1);
  writeFileSync(join(folder, "a.zip"), archive(files));
  expect(await run()).toMatchObject({ recorded: 2, failed: [] });
  renameSync(join(folder, "a.zip"), join(folder, "b.zip"));
  expect(await run()).toMatchObject({ usage: { requests: 0 }, withoutFile: 0 });
  writeFileSync(join(folder, "b.zip"), archive({ "2.json": files["2.json"] }));
  expect(await run({ prune: true })).toMatchObject({ usage: { requests: 0 }, retired: 1 });
  expect((await records()).map(({ source }) => source)).toEqual(["b.zip/2.json"]);
});

test("the original of a record is read from its archive", async () => {
  const file = pdf([at(9, 9, "id: o1")]);
  const { store, read, write } = project({ "a.zip": archive({ "x.pdf": file }) });
  const record = { document: (await read())[0] };

  expect(await readOriginal(coreOf(store), record)).toEqual({ bytes: file, mediaType: "application/pdf" });
  expect(await rereadText(coreOf(store), record)).toMatchObject({ text: "id: o1" });
  write("a.zip", archive({ "x.pdf": pdf([at(9, 9, "id: o2")]) }));
  expect(await readOriginal(coreOf(store), record)).toBe("changed");
  write("a.zip", archive({ "y.pdf": file }));
  expect(await readOriginal(coreOf(store), record)).toBe("missing");
});

test("a link in a folder is not followed to anything hidden or out of the inputs, and is noted once", () => {
  const { folder } = project({
    ".env": "x",
    "other/o.txt": "x",
    "in/.git/config": "x",
    "in/store/records/r.txt": "x",
    "in/a.txt": "x",
    "in/z.zip": archive([{ name: "link.txt", content: "../../.env", mode: 0o120777 }]),
  });
  const links = {
    "readme.txt": "../.env",
    "git.txt": ".git/config",
    out: "../other",
    "r.txt": "store/records/r.txt",
    "same.txt": "a.txt",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, "in", name));
  const find = (...paths: string[]) => {
    const noted: string[] = [];
    const inputs = findInputs(
      paths.map((path) => join(folder, path)),
      join(folder, "in/store"),
      (source) => noted.push(source),
    );
    const [sources] = [[...inputs], [...inputs]].map((found) =>
      found.map(({ source }) => source.replace(/^\/.*\//, "")),
    );
    return { sources, noted };
  };

  expect(find("in")).toEqual({
    sources: ["a.txt"],
    noted: ["git.txt", "out", "r.txt", "readme.txt", "z.zip/link.txt"],
  });
  expect(find("in", "other").sources).toEqual(["a.txt", "o.txt"]);
  expect(find("in/readme.txt", "in/out")).toEqual({ sources: [".env", "o.txt"], noted: [] });
});

test("a link out of the folder is noted by a run and by a dry run, and fails neither", async () => {
  const { folder, run } = project({ "in/a.json": '{"id":"o1"}', ".env": "KEY=1" });
  symlinkSync("../.env", join(folder, "in/readme.txt"));
  const noted = [];
  const onEvent = ({ kind, source }) => kind === "note" && noted.push(source);

  expect(await dryRun([join(folder, "in")], { store: join(folder, "output_models"), onEvent })).toMatchObject(
    { toExtract: 1, failed: [] },
  );
  expect(await run({ onEvent })).toMatchObject({ recorded: 1, failed: [] });

  expect(noted).toEqual(["in/readme.txt", "in/readme.txt"]);
});
