import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT } from "../../support/cli.js";
import { dataOf, folderStore, publish, storeAt } from "../../support/store.js";

const WRITER = `${ROOT}test/store/files/writer.js`;

async function withNotes() {
  const { folder, store } = folderStore();
  await publish(store, "note", { type: "object" });
  return { folder, store };
}

/** What the store holds, in the words in which the writer acknowledges it. */
async function contentsOf(store) {
  const lines = (await dataOf(store, "note")).map(({ mark }) => `record ${mark}`);
  for (const { version } of (await store.list()).slice(1)) {
    lines.push(`version ${version} ${(await store.outputType("note", version)).jsonSchema.description}`);
  }
  return lines;
}

test.each([
  ["with", []],
  ["without", ["--import", new URL("no-hard-links.js", import.meta.url).href]],
])(
  "four writers under repeated kill -9 lose nothing that was acknowledged, %s hard links",
  async (_, flags) => {
    const { folder } = await withNotes();
    let output = "";
    async function writeAndDie(id, lifeMs) {
      const child = spawn(process.execPath, [...flags, WRITER, folder, id], {
        stdio: ["ignore", "pipe", "inherit"],
      });
      const closed = once(child, "close");
      child.stdout.on("data", (chunk) => (output += chunk));
      await Promise.race([once(child.stdout, "data"), closed]);
      await sleep(lifeMs);
      child.kill("SIGKILL");
      expect((await closed)[1]).toBe("SIGKILL");
    }

    await Promise.all(
      [0, 1, 2, 3].map(async (writer) => {
        for (let life = 0; life < 5; life++)
          await writeAndDie(`${writer}.${life}`, 20 + ((writer * 37 + life * 53) % 120));
      }),
    );

    const acknowledged = output.split("\n").filter(Boolean);
    const store = storeAt(folder);
    await store.addRecord("note", { mark: "after" });
    const stored = await contentsOf(store);
    expect(acknowledged.length).toBeGreaterThan(20);
    expect(acknowledged.filter((line) => !stored.includes(line))).toEqual([]);
    expect(new Set(stored).size).toBe(stored.length);
  },
);

test.skipIf(process.platform === "win32").each([
  ["the manifest", 0],
  ["the records", 3000],
])("with no room for %s, the last good state stands", async (_file, padding) => {
  const { folder, store } = await withNotes();

  const { stdout, stderr } = await promisify(execFile)(
    "sh",
    ["-c", 'ulimit -f 16 && exec "$@"', "sh", process.execPath, WRITER, folder, "a"],
    {
      env: { ...process.env, PADDING: String(padding) },
    },
  );

  expect(stderr).toMatch(/^disk_full: .*intact/);
  expect((await contentsOf(store)).sort()).toEqual(stdout.trim().split("\n").sort());
  const modules = readdirSync(folder).filter((file) => /\.v\d+\.ts$|\.tmp$|^\.lock/.test(file));
  expect(modules.sort()).toEqual((await store.list()).map(({ file }) => file).sort());
  expect((await store.log()).filter(({ event }) => event === "authored")).toHaveLength(modules.length);
});

test("a line that a crash cut short is passed over, and set aside by the next write", async () => {
  const { folder, store } = await withNotes();
  const file = join(folder, "records/_journal.jsonl");
  await store.addRecord("note", { mark: 1 });
  appendFileSync(file, '{"version":1,"da');

  expect(await dataOf(store, "note")).toEqual([{ mark: 1 }]);
  await store.addRecord("note", { mark: 2 });
  expect(await dataOf(store, "note")).toEqual([{ mark: 1 }, { mark: 2 }]);
  expect(readFileSync(`${file}.torn`, "utf8")).toBe('{"version":1,"da\n');
});

test("any other bad line is an error that names it", async () => {
  const { folder, store } = await withNotes();
  await store.addRecord("note", {});
  appendFileSync(join(folder, "records/_journal.jsonl"), "<<<<<<< HEAD\n");

  await expect(dataOf(store, "note")).rejects.toMatchObject({
    code: "store_damaged",
    message: expect.stringContaining("_journal.jsonl:3"),
  });
});
