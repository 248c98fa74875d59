// Each export format, and sync, on 100,000 invoices of seven fields and two lines, each with its document's text.
// `library` is the call in this process, and `cli` the whole command, start-up included. Times are in milliseconds, and
// are medians of 3 turns, in each of which every case runs once. `cpu` leaves out the waits for the disk and the server.
// Sync is measured only where BENCH_POSTGRES_URL is the URL of a database. It makes and drops the schema `bench_sync` there.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { exportRecords, openStore, syncRecords } from "gedanken";
import pg from "pg";
import { median, round, time, timeAsync } from "./measure.js";

const inPackage = (file) => new URL(file, import.meta.resolve("gedanken"));
const { coreOf } = await import(inPackage("store/core.js").href);
const { saveOutcomes } = await import(inPackage("store/records/save-outcome.js").href);
const CLI = fileURLToPath(inPackage("cli/main.js"));
const [RECORDS, TURNS] = [100_000, 3];
const [text, number] = [{ type: "string" }, { type: "number" }];
const object = (properties) => ({ type: "object", properties, additionalProperties: false });
const INVOICE = object({
  number: text,
  customer: text,
  issued: { type: "string", format: "date" },
  sent: { type: "string", format: "date-time" },
  paid: { type: "boolean" },
  total: number,
  lines: { type: "array", items: object({ item: text, quantity: { type: "integer" }, price: number }) },
});
const EXPORTS = {
  jsonl: {},
  parquet: { format: "parquet" },
  csv: { format: "csv" },
  tsv: { format: "tsv" },
  "excel-csv": { format: "excel-csv" },
  xlsx: { format: "xlsx" },
  unique: { unique: true },
  withSource: { withSource: true },
};

export default async function measure() {
  const root = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
  try {
    const [small, folder] = [
      await fill(join(root, "small"), RECORDS / 4),
      await fill(join(root, "store"), RECORDS),
    ];
    const figures = await measureExports(folder, join(root, "out"));
    const heapMb = { at25000: await liveHeapMb(small), at100000: await liveHeapMb(folder) };
    const to = process.env.BENCH_POSTGRES_URL;
    return { ...figures, parquetHeapMb: heapMb, sync: to && (await measureSync(folder, to)) };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function fill(folder, count) {
  const store = openStore(folder);
  const type = await store.author("invoice", INVOICE);
  await store.activate("invoice", 1);
  const outcome = (row) => {
    const sent = new Date(Date.UTC(2024, 0) + row * 613_000).toISOString();
    const lines = [1, 2].map((line) => ({
      item: `Item ${(row * 31 + line) % 4999}`,
      quantity: 1 + ((row + line) % 9),
      price: (100 + ((row * 7919 + line) % 9000)) / 4,
    }));
    const total = lines.reduce((sum, { quantity, price }) => sum + quantity * price, 0);
    const [customer, issued] = [`Customer ${row % 997}`, sent.slice(0, 10)];
    const data = { number: `INV-${row}`, customer, issued, sent, paid: row % 3 > 0, total, lines };
    const hash = row.toString(16).padStart(64, "0");
    const document = { file: "invoices.jsonl", row: row + 1, hash, reader: 1, text: JSON.stringify(data) };
    return { records: [{ type, data }], document };
  };
  for (let start = 0; start < count; start += 1000)
    await saveOutcomes(
      coreOf(store),
      Array.from({ length: 1000 }, (_, step) => outcome(start + step)),
    );
  await store.close();
  return folder;
}

async function measureExports(folder, out) {
  const times = new Timings();
  const sizes = {};
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [name, options] of Object.entries(EXPORTS)) {
      const flag = options.format
        ? `--format=${options.format}`
        : { unique: "--unique", withSource: "--with-source" }[name];
      await times.library(name, () => exportRecords(openStore(folder), "invoice", { out, ...options }));
      times.cli(name, "export", "invoice", "--store", folder, "--out", out, ...(flag ? [flag] : []));
      sizes[name] = round(statSync(out).size / 2 ** 20);
    }
  }
  return { ...times.against("jsonl"), sizeMb: sizes };
}

/** The most that the heap holds between two row groups. */
async function liveHeapMb(folder) {
  let largest = 0;
  const out = async (chunks) => {
    for await (const _ of chunks) {
      globalThis.gc();
      largest = Math.max(largest, process.memoryUsage().heapUsed);
    }
  };
  await exportRecords(openStore(folder), "invoice", { format: "parquet", out });
  return round(largest / 2 ** 20);
}

async function measureSync(folder, to) {
  const [store, client, times] = [openStore(folder), new pg.Client(to), new Timings()];
  await client.connect();
  const empty = () => client.query("drop schema if exists bench_sync cascade");
  const ids = [];
  for await (const { id } of store.records("invoice")) if (ids.push(id) === 10) break;
  let corrections = 0;
  const changeTen = () =>
    Promise.all(
      ids.map((id) => store.correctRecord(id, { "/customer": `Customer ${1000 + corrections++}` })),
    );
  let rowsForTenChanges;
  for (let turn = 0; turn < TURNS; turn++) {
    await times.library("withSource", () =>
      exportRecords(openStore(folder), "invoice", { withSource: true, out: `${folder}.jsonl` }),
    );
    times.cli(
      "withSource",
      "export",
      "invoice",
      "--store",
      folder,
      "--with-source",
      "--out",
      `${folder}.jsonl`,
    );
    for (const [name, prepare] of Object.entries({ first: empty, tenChanges: changeTen })) {
      await prepare();
      await times.library(name, () =>
        syncRecords(openStore(folder), "invoice", { to, schema: "bench_sync" }),
      );
      await prepare();
      times.cli(name, "sync", "invoice", "--store", folder, "--to", to, "--schema", "bench_sync");
    }
    // As the server has it: the rows of the last transaction.
    const { rows } =
      await client.query(`select count(*)::integer from (select xmin::text::bigint as writer from bench_sync.invoice
      union all select xmin::text::bigint from bench_sync.invoice_lines) as rows group by writer order by writer desc limit 1`);
    rowsForTenChanges = rows[0].count;
  }
  await empty();
  await client.end();
  return { ...times.against("withSource"), rowsForTenChanges };
}

class Timings {
  #cases = {};

  async library(name, work) {
    globalThis.gc();
    const before = process.cpuUsage();
    this.#note(name, "library", await timeAsync(work));
    const { user, system } = process.cpuUsage(before);
    this.#note(name, "cpu", (user + system) / 1000);
  }

  cli(name, ...args) {
    this.#note(
      name,
      "cli",
      time(() => execFileSync(process.execPath, [CLI, ...args], { stdio: "ignore" })),
    );
  }

  /** Each median, with its ratio to that of the case `baseline`. */
  against(baseline) {
    const figures = (ways) =>
      Object.entries(ways).flatMap(([way, times]) => [
        [`${way}Ms`, round(median(times))],
        [`${way}Ratio`, round(median(times) / median(this.#cases[baseline][way]))],
      ]);
    return Object.fromEntries(
      Object.entries(this.#cases).map(([name, ways]) => [name, Object.fromEntries(figures(ways))]),
    );
  }

  #note(name, way, ms) {
    ((this.#cases[name] ??= {})[way] ??= []).push(ms);
  }
}
