// Every command, and the library call behind it where there is one, in the order of a user's work on one store.
// - small: a table of 100 parcels, 10 notes, and 3 versions of the parcels' type. The best of 3 rounds.
// - large: 100,000 parcels, 1,000 notes and 100 versions. One round.
// A command is a process of its own, timed from its start to its exit or, if it serves, to its first answer. A call runs
// in this process, on a second store with the same history, which is opened anew for it. The model is `offline`.
// The stores are folders and, with BENCH_POSTGRES_URL, also schemas of that database, which are dropped afterwards.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  Agent,
  diffSchemas,
  DynamicOutput,
  evaluateRecords,
  exportRecords,
  extract,
  findDoubts,
  openStore,
  syncRecords,
} from "gedanken";
import pg from "pg";
import { CLI, round, timeAsync } from "./measure.js";

const url = process.env.BENCH_POSTGRES_URL;
const SIZES = {
  small: { parcels: 100, notes: 10, versions: 3, rounds: 3 },
  large: { parcels: 100_000, notes: 1000, versions: 100, rounds: 1 },
};
const NOTE = "Arrival number: A-0\nVessel: Marigold\nBerth: 7\nArrived: 2026-05-02";
const RENAME = [{ op: "move", from: "/carrier", to: "/shipper" }];
const MCP_GREETING = `${JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
})}\n`;
const range = (length) => Array.from({ length }, (_, index) => index);

export default async function measure() {
  const milliseconds = {};
  for (const backend of url ? ["folder", "postgres"] : ["folder"]) {
    for (const [sizeName, size] of Object.entries(SIZES)) {
      for (const way of range(size.rounds).flatMap(() => ["command", "call"])) {
        await inWorkspace(size, (workspace) =>
          work(workspace, { backend, way, size }, (step, ms) => {
            const times = (((milliseconds[step] ??= {})[backend] ??= {})[sizeName] ??= {});
            times[way] = Math.min(times[way] ?? Infinity, round(ms));
          }),
        );
      }
    }
  }
  console.error(asTable(milliseconds));
  return { milliseconds };
}

/** The rows of the table in docs/benchmarks.md: seconds for the command and, in brackets, for the call. */
function asTable(milliseconds) {
  const seconds = (ms) => (ms / 1000).toFixed(ms < 1000 ? 2 : 1);
  const cell = ({ command, call } = {}) =>
    [command && seconds(command), call && `(${seconds(call)})`].filter(Boolean).join(" ");
  const rows = Object.entries(milliseconds).map(([step, { folder, postgres }]) => [
    step.replace(/^[^,]+/, "`$&`"),
    ...[folder?.small, folder?.large, postgres?.small, postgres?.large].map(cell),
  ]);
  return rows.map((row) => `| ${row.join(" | ")} |`).join("\n");
}

async function work({ newLocation, newSchema }, { backend, way, size }, report) {
  const location = newLocation(backend);
  const inStore = async (use) => {
    const store = openStore(location);
    try {
      return await use(store);
    } finally {
      await store.close();
    }
  };
  /** A step that has no library call runs as a command both ways, so that the two stores stay alike. */
  const step = async (name, line, call, options) => {
    const run = way === "call" && call ? () => inStore(call) : () => gedanken(line, location, options);
    const ms = await timeAsync(run);
    if (way === "command" || call) report(name, ms);
  };
  /** For a command that changes nothing, and has no library call. */
  const look = (name, line, options) =>
    way === "command" ? step(name, line, undefined, options) : undefined;

  await look("--help", "--help");
  await look("read, a table", "read parcels.csv");
  await look("extract --dry-run", "extract parcels.csv notes --dry-run");
  await step("extract, a table", "extract parcels.csv", (store) => extract("parcels.csv", { store }));
  await step("extract, notes", "extract notes", (store) => extract("notes", { store }));
  const inputs = ["parcels.csv", "notes"];
  await step("extract, nothing new", "extract parcels.csv notes", (store) => extract(inputs, { store }));
  const ask = (store) =>
    new Agent({ model: "offline", capabilities: [new DynamicOutput({ store })] }).run(NOTE);
  await step("run", "run", ask, { input: NOTE });
  await look("chat, one turn", "chat", { input: "Berth: 7\n" });
  await look("agents", "agents agents.js");
  await look("mcp", "mcp", { input: MCP_GREETING, until: /serverInfo/ });

  const { schema, ids, gold } = await inStore((store) => growHistory(store, size));
  const [last, next] = [size.versions, size.versions + 1];
  await step("list", "list", (store) => store.list());
  await step("show", "show parcel", (store) => store.activeOutputType("parcel"));
  await step("diff", `diff parcel 1 ${last}`, async (store) =>
    diffSchemas((await store.outputType("parcel", 1)).jsonSchema, schema),
  );
  await step("log", "log", (store) => store.log());
  await step("config", "config --promote-after 5", (store) => store.configure({ promoteAfter: 5 }));
  await look("search", "search parcel weight");
  await look("doctor", "doctor");
  await look("check", "check");
  if (backend === "folder")
    await step("watch", "watch", async (store) => (await store.watch(() => {})).close(), {
      until: /Watching/,
    });

  await step("records list --limit 20", "records list parcel --limit 20", (store) =>
    collect(store.records("parcel", { limit: 20 })),
  );
  await step("records list --where", "records list parcel --where /tracking=PX-77", (store) =>
    collect(store.records("parcel", { where: { "/tracking": "PX-77" } })),
  );
  await step("records list --doubts", "records list parcel --doubts", (store) => findDoubts(store, "parcel"));
  const [a, b, c] = ids;
  await step("records show", `records show ${a}`, (store) => store.record(a));
  await step("records correct", `records correct ${a} /pieces=9`, (store) =>
    store.correctRecord(a, { "/pieces": 9 }),
  );
  await step("records withdraw", `records withdraw ${a}`, (store) => store.withdrawCorrections(a));
  await step("records confirm", `records confirm ${a}`, (store) => store.confirmRecord(a));
  await step("records exclude", `records exclude ${b}`, (store) => store.excludeRecord(b));
  await step("records erase", `records erase ${c}`, (store) => store.eraseRecord(c));

  for (const format of ["jsonl", "csv", "xlsx", "parquet"]) {
    const out = `out.${format}`;
    await step(`export, ${format}`, `export parcel --out ${out}`, (store) =>
      exportRecords(store, "parcel", { out }),
    );
  }
  if (url) {
    const target = { to: url, schema: newSchema() };
    for (const name of ["sync", "sync, nothing new"])
      await step(name, `sync parcel --to ${url} --schema ${target.schema}`, (store) =>
        syncRecords(store, "parcel", target),
      );
  }
  await step("eval", "eval parcel --gold gold.jsonl", (store) => evaluateRecords(store, "parcel", { gold }));
  await look("report", "report --out report.html");
  await look("ui", "ui --no-open", { until: /http:/ });

  const { carrier, ...others } = schema.properties;
  const required = schema.required.map((key) => (key === "carrier" ? "shipper" : key));
  const renamed = { ...schema, properties: { ...others, shipper: carrier }, required };
  writeFileSync("renamed.json", JSON.stringify(renamed));
  const author = (store) => store.author("parcel", renamed, { migration: RENAME });
  await step("author", `author parcel renamed.json --migration ${JSON.stringify(RENAME)}`, author);
  await step("activate, with a migration", `activate parcel ${next}`, (store) =>
    store.activate("parcel", next),
  );
  await step("rollback", "rollback parcel", (store) => store.rollback("parcel"));
  await inStore((store) => store.author("parcel", { ...schema, description: "A draft to reject." }));
  await step("reject", `reject parcel ${next + 1}`, (store) => store.reject("parcel", { version: next + 1 }));

  // A frozen type keeps a new label among its extras.
  await inStore(async (store) => {
    await store.configure({ frozen: true });
    await extract("late.txt", { store });
    await store.configure({ frozen: false });
  });
  await look("add-field", "add-field arrival pilot");
  await look("promote", `promote parcel --to ${newLocation(backend)}`);
  if (backend === "postgres") {
    await look("pull", "pull pulled");
    await look("extract --queue", "extract queued --queue");
    await look("worker", "worker --until-empty");
  }
  await look("merge", "merge parcel --into consignment");
  await step("deactivate", "deactivate arrival", (store) => store.deactivate("arrival"));
  await look("check --compact", "check --compact");
}

/** Adds an optional field in each new version, and picks the records that later steps need. */
async function growHistory(store, { versions, parcels }) {
  let { jsonSchema: schema } = await store.activeOutputType("parcel");
  for (let version = 2; version <= versions; version++) {
    schema = { ...schema, properties: { ...schema.properties, [`remark_${version}`]: { type: "string" } } };
    await store.author("parcel", schema);
    await store.activate("parcel", version);
  }
  const records = await collect(store.records("parcel"));
  if (records.length !== parcels) throw new Error(`${records.length} of ${parcels} parcels were recorded.`);
  const gold = records.filter((_, index) => index % 10 === 0).map(({ source, data }) => ({ source, data }));
  writeFileSync("gold.jsonl", gold.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  return { schema, gold, ids: records.slice(parcels / 2, parcels / 2 + 3).map(({ id }) => id) };
}

/** Runs `use` in a new folder that holds the inputs. */
async function inWorkspace(size, use) {
  const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), "gedanken-bench-"))];
  const schemas = [];
  const earlierQueues = await queueSchemas();
  const newSchema = () => (schemas[schemas.length] = `commands_${schemas.length}`);
  const newLocation = (backend) => {
    if (backend === "folder") return mkdtempSync(join(folder, "store-"));
    const location = new URL(url);
    location.searchParams.set("gedanken_schema", newSchema());
    return location.href;
  };
  process.chdir(folder);
  try {
    writeInputs(size);
    await use({ newLocation, newSchema });
  } finally {
    process.chdir(home);
    rmSync(folder, { recursive: true });
    schemas.push(...(await queueSchemas()).filter((name) => !earlierQueues.includes(name)));
    if (schemas.length > 0) await sql(`drop schema if exists ${schemas.join(", ")} cascade`);
  }
}

function writeInputs({ parcels, notes }) {
  const day = (index) => new Date(Date.UTC(2025, 0, 1 + ((index * 7) % 700))).toISOString().slice(0, 10);
  const rows = range(parcels).map((index) => {
    const [carrier, pieces] = [["Northline", "Swift & Co", "Océan Fret"][index % 3], 1 + (index % 4)];
    return `PX-${index},${day(index)},${carrier},"${index % 211} Quay Street, Town ${index % 89}",${pieces},${((index * 37) % 2900) / 100 + 0.5}`;
  });
  writeFileSync("parcels.csv", ["tracking,sent,carrier,address,pieces,weight", ...rows, ""].join("\n"));
  const note = (index) =>
    `Arrival number: N-${index}\nVessel: Ship ${index % 53}\nBerth: ${1 + (index % 12)}\nArrived: ${day(index)}\n`;
  for (const [place, folder] of ["notes", "queued"].entries()) {
    mkdirSync(folder);
    for (const index of range(notes)) writeFileSync(`${folder}/${index}.txt`, note(place * notes + index));
  }
  writeFileSync("late.txt", `${note(2 * notes)}Pilot: Station 2\n`);
  writeFileSync(
    "agents.js",
    `import { Agent, AgentRegistry } from "gedanken";
    export default new AgentRegistry().register(new Agent({ name: "clerk", model: "offline" }));`,
  );
}

/** Resolves when the command has ended well, or has printed `until`. */
async function gedanken(line, store, { input = "", until } = {}) {
  const child = spawn(process.execPath, [CLI, ...line.split(" ")], {
    env: { ...process.env, GEDANKEN_STORE: store },
  });
  const exited = once(child, "close");
  let [isReady, errors] = [false, ""];
  child.stderr.on("data", (chunk) => (errors += chunk));
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      if (until?.test(chunk)) isReady = child.kill("SIGKILL");
    });
  }
  child.stdin[until ? "write" : "end"](input);
  const [status] = await exited;
  if (until ? !isReady : status !== 0) throw new Error(`gedanken ${line} failed: ${errors}`);
}

async function collect(values) {
  const all = [];
  for await (const value of values) all.push(value);
  return all;
}

async function queueSchemas() {
  const rows = url ? await sql("select nspname from pg_namespace where nspname ~ '^gedanken_queue_'") : [];
  return rows.map(({ nspname }) => nspname);
}

async function sql(statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}
