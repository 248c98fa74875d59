// The CPU time of extracting a table on the `offline` model, as a multiple of that of `csv-parse` reading the same rows
// as CSV and writing them as JSON Lines. Each is a process of its own, so start-up counts, and the least of three runs is
// taken. DuckDB does what `csv-parse` does. BENCH_POSTGRES_URL is the URL of a database whose schema `bench` may be dropped.
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { round } from "./measure.js";

const CLI = process.env.BENCH_CLI ?? fileURLToPath(new URL("cli/main.js", import.meta.resolve("gedanken")));
const REPORT = `process.on("exit", () => require("node:fs").writeFileSync("usage", JSON.stringify(process.resourceUsage())));`;
const url = (name) => JSON.stringify(import.meta.resolve(name));
const SCRIPTS = {
  "parse.mjs": `import { parse } from ${url("csv-parse")};
    import { createReadStream, createWriteStream } from "node:fs";
    import { pipeline } from "node:stream/promises";
    async function* lines(rows) { for await (const row of rows) yield JSON.stringify(row) + "\\n"; }
    await pipeline(createReadStream(process.argv[2]), parse({ columns: true }), lines, createWriteStream("out"));`,
  "duckdb.mjs": `import { DuckDBConnection } from ${url("@duckdb/node-api")};
    await (await DuckDBConnection.create()).run("copy (from read_csv('" + process.argv[2] + "')) to 'out' (format json)");`,
  "library.mjs": `import { extract } from ${url("gedanken")};
    console.log(JSON.stringify(await extract(process.argv[2])));`,
};
const CUSTOMERS = ["Acme Ltd", "Quay Works", "Nordhang GmbH", "Harbour Paper", "Zeta, Inc."];
const CITIES = ["Berlin", "Paris", "Leeds", "Oslo", "Porto"];

export default async function measure() {
  const folder = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
  for (const [file, text] of Object.entries({ ...SCRIPTS, "report.cjs": REPORT }))
    writeFileSync(join(folder, file), text);
  const store = join(folder, "output_models");
  const empty = () => rmSync(store, { recursive: true, force: true });

  async function run(args, { before, expected, times = 3 } = {}) {
    const runs = [];
    while (runs.length < times) {
      await before?.();
      const start = performance.now();
      const output = execFileSync(process.execPath, ["--require", "./report.cjs", ...args], {
        cwd: folder,
        stdio: "pipe",
      });
      const wall = (performance.now() - start) / 1000;
      for (const [key, count] of Object.entries(expected ?? {}))
        deepStrictEqual(JSON.parse(output)[key], count);
      const { userCPUTime, systemCPUTime } = JSON.parse(readFileSync(join(folder, "usage"), "utf8"));
      runs.push({ cpu: (userCPUTime + systemCPUTime) / 1e6, wall });
    }
    return runs.sort((a, b) => a.cpu - b.cpu)[0];
  }
  const extract = (file, ...rest) => [CLI, "extract", file, "--json", ...rest];

  async function table(rows, width, formats) {
    const orders = ordersOf(rows, width);
    writeFileSync(join(folder, "orders.csv"), csvOf(orders));
    const { cpu: base } = await run(["parse.mjs", "orders.csv"]);
    const times = async (...given) => round((await run(...given)).cpu / base);
    const fresh = { before: empty, expected: { recorded: rows } };
    const result = {
      rows,
      columns: width,
      csvParseSeconds: round(base),
      duckdb: await times(["duckdb.mjs", "orders.csv"]),
    };
    for (const format of formats) {
      const file = `orders.${format}`;
      // The workbook is the export of what the format before it stored.
      if (format === "xlsx") await run([CLI, "export", "order", "--out", file], { times: 1 });
      else if (format !== "csv") writeFileSync(join(folder, file), WRITERS[format](orders));
      result[format] = {
        library: await times(["library.mjs", file], fresh),
        cli: await times(extract(file), fresh),
        rerun: await times(extract(file), { expected: { skipped: rows } }),
        storeSize: round(sizeOf(store) / statSync(join(folder, "orders.csv")).size),
      };
    }
    return result;
  }

  async function postgres(location) {
    const { default: pg } = await import("pg");
    const client = new pg.Client(location);
    await client.connect();
    writeFileSync(join(folder, "orders.csv"), csvOf(ordersOf(100_000, 10)));
    const expected = { recorded: 100_000 };
    const inFolder = await run(extract("orders.csv"), { before: empty, expected });
    const before = () => client.query("drop schema if exists bench cascade");
    const there = await run(extract("orders.csv", "--store", `${location}?gedanken_schema=bench`), {
      before,
      expected,
    });
    await before().finally(() => client.end());
    return { wallAgainstFolder: round(there.wall / inFolder.wall) };
  }

  async function million() {
    writeFileSync(join(folder, "orders.csv"), csvOf(ordersOf(1_000_000, 10)));
    const { cpu: base } = await run(["parse.mjs", "orders.csv"], { times: 1 });
    const limited = ["--max-old-space-size=512", ...extract("orders.csv")];
    const first = await run(limited, { before: empty, expected: { recorded: 1_000_000 }, times: 1 });
    const again = await run(limited, { expected: { skipped: 1_000_000 }, times: 1 });
    return { csvParseSeconds: round(base), cli: round(first.cpu / base), rerun: round(again.cpu / base) };
  }

  try {
    return {
      usual: await table(100_000, 10, ["csv", "xlsx", "jsonl", "json"]),
      narrow: await table(300_000, 3, ["csv", "xlsx", "jsonl"]),
      wide: await table(5000, 200, ["csv", "xlsx", "jsonl"]),
      yaml: await table(24_000, 10, ["yaml"]),
      million: await million(),
      postgres: process.env.BENCH_POSTGRES_URL && (await postgres(process.env.BENCH_POSTGRES_URL)),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function ordersOf(count, width) {
  let seed = 1;
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const columns = Object.entries({
    order_id: (index) => `A-${100_001 + index}`,
    total: () => random(999_999) / 100,
    date: () => new Date(Date.UTC(2026, 0, 1 + random(365))).toISOString().slice(0, 10),
    customer: () => CUSTOMERS[random(5)],
    email: () => `user${random(50_000)}@example.com`,
    city: () => CITIES[random(5)],
    quantity: () => 1 + random(20),
    unit_price: () => random(99_999) / 100,
    paid: () => random(2) === 0,
    note: () => (random(4) === 0 ? "call first" : ""),
  });
  const all = Array.from({ length: width }, (_, at) => [
    columns[at % 10][0] + (at < 10 ? "" : `_${at}`),
    columns[at % 10][1],
  ]);
  return Array.from({ length: count }, (_, index) =>
    Object.fromEntries(all.map(([name, cell]) => [name, cell(index)])),
  );
}

function csvOf(orders) {
  const line = (cells) =>
    `${cells.map((cell) => (String(cell).includes(",") ? `"${cell}"` : cell)).join(",")}\n`;
  return line(Object.keys(orders[0])) + orders.map((order) => line(Object.values(order))).join("");
}

const WRITERS = {
  jsonl: (orders) => orders.map((order) => `${JSON.stringify(order)}\n`).join(""),
  json: (orders) => JSON.stringify(orders, null, 2),
  yaml: (orders) =>
    orders
      .map(
        (order) =>
          `- ${Object.entries(order)
            .map(([key, value]) => `${key}: ${value === "" ? '""' : String(value)}`)
            .join("\n  ")}\n`,
      )
      .join(""),
};

function sizeOf(folder) {
  return readdirSync(folder, { recursive: true }).reduce(
    (sum, file) => sum + statSync(join(folder, String(file))).size,
    0,
  );
}
