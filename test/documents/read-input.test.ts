import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hashOf } from "../../src/documents/entry.js";
import { guessFormat } from "../../src/documents/guess-format.js";
import { read } from "./read-bytes.js";
import { project, readFile } from "../extract/support.js";

test("text has one hash however it was saved", async () => {
  const [clean] = await readFile("a.md", "# Café\n\nId: 1\n");

  expect(await readFile("a.md", "\ufeff# Cafe\u0301 \r\n\r\nId: 1\r\n\r\n")).toEqual([clean]);
});

test.each([
  ["latin.txt", Buffer.from("Café au lait", "latin1"), /save it as UTF-8/],
  ["cut.txt", Buffer.from("Café").subarray(0, 4), /save it as UTF-8/],
  ["zeros.json", Buffer.alloc(100), /binary/],
  ["no-extension", Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0, 1]), /binary/],
  ["slides.key", "PK", /\.key files are not supported/],
  ["broken.pdf", "not a PDF", /cannot be read as a PDF/],
  ["empty.txt", " \n", /no text/],
  ["empty.json", "[]", /no documents/],
  ["long.txt", "x".repeat(5_000_001), /limit of 5,000,000 characters/],
])("%s is a failure with its reason", async (source, content, reason) => {
  expect(await readFile(source, content)).toEqual([
    { source, file: source, reason: expect.stringMatching(reason) },
  ]);
});

test("a folder is read in order, without hidden files, the store, or anything twice", async () => {
  const { folder, read } = project({
    "b/2.txt": "two",
    "a.txt": "one",
    ".env": "x",
    ".git/HEAD": "x",
    "~$lock.txt": "x",
    "output_models/manifest.json": "{}",
  });
  symlinkSync(folder, join(folder, "b/loop"));
  symlinkSync("../a.txt", join(folder, "b/back.txt"));
  symlinkSync("b/2.txt", join(folder, "ahead.txt"));

  expect((await read([".", "./a.txt", "b/../b/"])).map(({ source }) => source)).toEqual(["a.txt", "b/2.txt"]);
});

test("a hidden file that is named is read, a broken link fails, and a mistyped path is refused before any work", async () => {
  const { folder, read } = project({ ".note.txt": "x" });
  symlinkSync("gone.txt", join(folder, "link.txt"));

  expect(await read([".note.txt", "."])).toMatchObject([
    { source: ".note.txt", text: "x" },
    { source: "link.txt", reason: expect.stringContaining("link to nothing") },
  ]);
  await expect(read([".note.txt", "gone.txt"])).rejects.toThrow(/no file or folder at .*gone.txt/);
});

test.each([
  ['{"a":1}\n{"a":2}\n', "jsonl"],
  ['[\n {"a":1}]', "json"],
  ["id;name\n1;Ada\n", "csv"],
  ["a: 1\n---\na: 2\n", "yaml"],
  ["<!DOCTYPE html><p>Hi", "html"],
  ["Ticket: 1\nSubject: Re: order #4, again\n", "text"],
  ["Hello,\nplease call,\nAda\n", "text"],
  ["Dear Bo, thanks\nSee you, Ada\n", "text"],
  ["[INFO] started\n", "text"],
  ["---\ntitle: Notes\n---\nSome prose here\n", "text"],
])("%j without an extension is read as %s", async (text, format) => {
  expect(await guessFormat(Buffer.from(text))).toBe(format);
});

test("a log is read without its colour codes, and keeps the hash of its text", async () => {
  const log = "\x1b[32mStatus: ok\x1b[0m";

  expect((await read("a.log", log)).documents).toMatchObject([{ text: "Status: ok", hash: hashOf(log) }]);
});
