import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "gedanken";
import { onTestFinished } from "vitest";
import { describeWith } from "../../support/describe-with.js";
import { describePostgres, sql } from "../../support/postgres.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

export const hasNewNode = process.versions.node.localeCompare("22.12", "en", { numeric: true }) >= 0;
export const describeQueue = hasNewNode ? describePostgres : describeWith("Node 22.12 or later", false);

/** A new database, and a JSON Lines file of `size` documents that are numbered from 0. */
export async function setUp(cluster, size) {
  const url = await cluster.createDatabase();
  const store = openStore(url);
  onTestFinished(() => store.close());
  const file = join(temporaryFolder(), "notes.jsonl");
  const write = (notes) => writeFileSync(file, notes.map((note) => `${JSON.stringify(note)}\n`).join(""));
  write(Array.from({ length: size }, (_, number) => ({ number, title: `Note ${number}` })));

  async function records() {
    const all = [];
    for (const name of new Set((await store.list()).map((version) => version.name))) {
      for await (const { data } of store.records(name)) all.push(data);
    }
    return all.sort((a, b) => a.number - b.number);
  }
  const jobs = async () => (await sql(url, "select state from gedanken_queue.job")).map(({ state }) => state);
  return { url, store, file, write, records, jobs };
}
