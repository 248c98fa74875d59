// The review app on large types: `gedanken ui` in a process of its own, and headless Chromium where it is on the PATH.
// Each record has a document of "Label: value" lines, and one in a hundred has a value that its document does not state.
// Times are in milliseconds. Those from the server's start are single; the others are medians of 5 different requests.
// `parseAll` is the yardstick: the time to parse the same records from JSON once. UI_SIZES=ROWSxFIELDS,… picks other sizes.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { openStore } from "gedanken";
import { chromium } from "playwright-core";
import { median, round, time, timeAsync } from "./measure.js";

const CLI = fileURLToPath(new URL("cli/main.js", import.meta.resolve("gedanken")));
const CHROMIUM = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export default async function measure() {
  const figures = {};
  for (const size of (process.env.UI_SIZES ?? "100000x10,1000x300,100000x300").split(",")) {
    const folder = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
    try {
      const parseAll = await fill(folder, ...size.split("x").map(Number));
      figures[size] = { parseAll: round(parseAll), ...(await measureApp(folder)) };
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  return figures;
}

/** Writes the journals as the store's format has them, since the library takes a document's text only from an extraction. */
export async function fill(folder, rows, fields) {
  const keys = Array.from({ length: fields }, (_, index) => `field_${index}`);
  const properties = Object.fromEntries(
    keys.map((key, index) => [key, { type: index % 2 ? "number" : "string" }]),
  );
  const store = openStore(folder);
  const type = await store.author("row", { type: "object", properties });
  await store.activate("row", type.version);
  const [{ createdAt }] = await store.list();
  await store.close();
  mkdirSync(join(folder, "records"), { recursive: true });
  const append = (file, entry) => appendFileSync(join(folder, "records", file), `${JSON.stringify(entry)}\n`);
  let parseMs = 0;
  for (let row = 0; row < rows; row++) {
    const entries = keys.map((key, index) => [
      key,
      index % 2 ? 1000 + ((row * 7919 + index) % 9000) : `Item ${(row * 104_729 + index) % 99_991}`,
    ]);
    const text = entries.map((entry) => entry.join(": ")).join("\n");
    const json = JSON.stringify({
      ...Object.fromEntries(entries),
      ...(row % 100 === 0 && { field_1: 1234.5 }),
    });
    let data;
    parseMs += time(() => (data = JSON.parse(json)));
    const [id, hash] = [16, 64].map((length) => row.toString(16).padStart(length, "0"));
    const document = { file: "rows.jsonl", row: row + 1, hash, reader: 1 };
    const records = [{ id, name: "row", version: type.version, authoredAt: createdAt, data }];
    append("_texts.jsonl", { keys: [hash], kind: "text", hash, text });
    append("_journal.jsonl", { keys: [id, "type:row"], kind: "outcome", id, createdAt, document, records });
  }
  return parseMs;
}

async function measureApp(folder) {
  const args = [CLI, "ui", "--port", "0", "--no-open", "--store", folder];
  const server = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [url] = await once(createInterface(server.stdout), "line");
    const { origin, searchParams } = new URL(url);
    const headers = { authorization: `Bearer ${searchParams.get("key")}` };
    const call = async (path, body) => {
      const response = await fetch(`${origin}/api/${path}`, {
        headers,
        ...(body && { method: "POST", body: JSON.stringify(body) }),
      });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    };
    const rows = (query) => call(`types/row/records?limit=150&${query}`);
    const startedAt = performance.now();
    const until = async (isReached) => {
      while (!isReached((await call("types")).types[0])) await setTimeout(200);
      return round(performance.now() - startedAt);
    };

    return {
      firstRows: await until(({ counts }) => counts.all > 0),
      allDoubts: await until(({ progress }) => progress === undefined),
      serverCpuSeconds: cpuSeconds(server.pid),
      search: await medianOf((turn) => rows(`search=item+${4711 + turn}`)),
      sort: await medianOf((turn) => rows(`sort=/field_${9 - turn}`)),
      filter: await medianOf((turn) => rows(`where={"/field_9":{"from":"${5000 + turn}"}}`)),
      page: await medianOf((turn) => rows(`sort=/field_5&offset=${turn * 150}`)),
      ...(CHROMIUM && (await measureBrowser(url))),
      ...(await measureCorrections(call, (await rows("filter=doubts")).rows, () => rows("filter=doubts"))),
      serverMegabytes: round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024),
      exportCsv: round(
        await timeAsync(async () => {
          const response = await fetch(`${origin}/api/types/row/export?format=csv&sort=/field_1`, {
            headers,
          });
          await response.body.pipeTo(new WritableStream());
        }),
      ),
    };
  } finally {
    server.kill();
  }
}

/** `ps` gives the time as hours, minutes and seconds. */
function cpuSeconds(pid) {
  const parts = String(execFileSync("ps", ["-o", "time=", "-p", String(pid)])).split(":");
  return parts.reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/** A correction counts until the overview, the record and the table have all been read again, under one query as in the app. */
async function measureCorrections(call, rows, readTable) {
  const revisions = [];
  return {
    record: await medianOf(async (turn) =>
      revisions.push((await call(`records/${rows[turn].id}?filter=doubts`)).revision),
    ),
    correct: await medianOf(async (turn) => {
      const { id } = rows[turn];
      await call(`records/${id}/correct`, { path: "/field_1", text: "1", revision: revisions[turn] });
      await Promise.all([call("types"), call(`records/${id}?filter=doubts`), readTable()]);
    }),
  };
}

/** Until the cells are on the page: after loading it, and after a jump to rows and columns that it has not seen. */
async function measureBrowser(url) {
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-gpu", "--disable-background-networking"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const browserLoad = await medianOf(async () => {
      await page.goto(url.replace("/?", "/data/row?"));
      await page.locator("[data-row='0']").waitFor();
    });
    const jump = async (grid, share) => {
      grid.scrollTo(grid.scrollWidth * share, grid.scrollHeight * share);
      do await new Promise((resolve) => requestAnimationFrame(() => globalThis.setTimeout(resolve)));
      while (grid.querySelector(".loading"));
    };
    const grid = await page.locator(".grid").elementHandle();
    return { browserLoad, browserJump: await medianOf((turn) => grid.evaluate(jump, (turn + 1) / 6)) };
  } finally {
    await browser.close();
  }
}

async function medianOf(work) {
  const times = [];
  for (let turn = 0; turn < 5; turn++) times.push(await timeAsync(() => work(turn)));
  return round(median(times));
}
