import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { summarize } from "../../src/cli/extraction/summarize.js";
import { echo, ORDER, orders, project } from "../extract/support.js";
import { anthropicServer } from "../support/anthropic-server.js";
import { CLI, gedanken, ROOT } from "../support/cli.js";

const WITH_CLAUDE = ["--model", "anthropic:claude-sonnet-4-6", "--json"];

function start(args: string[], cwd: string) {
  const child = spawn(process.execPath, [CLI, "extract", ...args], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

test("the sample inbox is recorded in full, with one version for each kind", async () => {
  const { folder: cwd } = project();
  cpSync(join(ROOT, "examples/inbox"), join(cwd, "inbox"), { recursive: true });
  const { status, stdout, stderr } = await gedanken(["extract", "inbox", "--concurrency", "1"], { cwd });

  expect(status).toBe(0);
  expect(stderr).toMatch(/new invoice v1 +inbox\/invoices\/2026-0141.json\n +A batch of 3 documents.* due,/);
  expect(stderr).not.toContain("\u001b");
  expect(stdout).toMatchInlineSnapshot(`
    "
    TYPE      VERSION  DOCUMENTS  NEW VERSIONS
    invoice   v1       3          v1
    shipment  v1       5          v1
    ticket    v1       3          v1

    11 recorded, 0 unchanged, 0 failed (7 model requests).

    To see the records: gedanken export shipment
    To check them beside their documents: gedanken ui
    "
  `);
});

test("the summary tells unchanged documents from those with nothing to record", () => {
  const irrelevant = [
    { source: "menu.txt", reason: "A menu." },
    { source: "a.csv", reason: "Prices.", rows: 3 },
  ];
  const usage = { requests: 2, inputTokens: 0, outputTokens: 0 };
  const result = { recorded: 1, skipped: 9, irrelevant, failed: [], types: [], usage };

  expect(summarize(result, { versions: [], store: "s" })).toContain(
    "1 recorded, 5 unchanged, 4 with nothing to record, 0 failed",
  );
});

test("a source is the same however the path is typed, and from whichever folder", async () => {
  const { folder } = project({ "in/orders.jsonl": orders(2) });
  const first = await gedanken(["extract", "./in/orders.jsonl", "--json"], { cwd: folder });
  const second = await gedanken(["extract", ".", "--store", "../output_models", "--json"], {
    cwd: join(folder, "in"),
  });

  expect(JSON.parse(first.stdout)).toEqual({ recorded: 2, mapped: 2, skipped: 0, failed: [] });
  expect(JSON.parse(second.stdout)).toEqual({ recorded: 0, skipped: 2, failed: [] });
});

test("one standard input does not supersede another, and what it repeats is skipped", async () => {
  const { folder: cwd, records } = project();
  await gedanken(["extract", "-"], { cwd, input: "order_id,qty\na,1\na,1\n" });
  const { stdout } = await gedanken(["extract", "--json"], { cwd, input: "order_id,qty\nb,2\na,1\n" });

  expect(JSON.parse(stdout)).toEqual({ recorded: 1, mapped: 1, skipped: 1, failed: [] });
  expect((await records()).map(({ data }) => String(data.order_id)).sort()).toEqual(["a", "a", "b"]);
});

test("failures are listed with status 1, and cannot steer the terminal", async () => {
  const { folder: cwd } = project({ "orders.jsonl": `${orders(1)}\u001b[2J\n`, "song.mp3": "x" });
  const { status, stdout, stderr } = await gedanken(["extract", "."], { cwd });

  expect(status).toBe(1);
  expect(stdout).toMatch(
    /orders.jsonl#2: Line 2 is not valid JSON.*\n.*song.mp3: .mp3 files are not supported/,
  );
  expect(stdout).toContain("1 recorded, 0 unchanged, 2 failed");
  expect(stdout + stderr).not.toContain("\u001b");
});

test.each(["", "typo.csv", ". --concurrency 0", ". --queue"])("`extract %s` is wrong use", async (words) => {
  const { folder: cwd } = project({ "orders.jsonl": orders(1) });

  expect((await gedanken(["extract", ...words.split(" ").filter(Boolean)], { cwd })).status).toBe(2);
});

test("after kill -9 at any point, the same command records each document exactly once", async () => {
  const { folder: cwd, activate, records } = project({ "orders.jsonl": orders(120) });
  await activate("order", ORDER);
  const args = ["orders.jsonl", "--concurrency", "4", ...WITH_CLAUDE];
  const kills = [7, 41, 90];
  let child: ChildProcess;
  const { requests } = await anthropicServer((body) => {
    if (kills.includes(requests.length)) child.kill("SIGKILL");
    return echo({ prompt: body.messages[0].content.at(-1).text });
  });
  for (const _ of kills) {
    child = start(args, cwd);
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  }
  await gedanken(["extract", ...args], { cwd });

  expect((await records()).map(({ data }) => `${JSON.stringify(data)}\n`).join("")).toBe(orders(120));
  expect(requests.length).toBeLessThanOrEqual(120 + 4 * kills.length);
});

test("Ctrl-C keeps every answer that was paid for", async () => {
  const { folder: cwd, activate, records } = project({ "orders.jsonl": orders(200) });
  await activate("order", ORDER);
  const { requests } = await anthropicServer((body) => {
    if (requests.length === 10) child.kill("SIGINT");
    return echo({ prompt: body.messages[0].content.at(-1).text });
  });
  const child = start(["orders.jsonl", ...WITH_CLAUDE], cwd);
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);

  expect(status).toBe(130);
  expect(JSON.parse(stdout)).toEqual({
    recorded: requests.length,
    skipped: 0,
    failed: [],
    stopped: "aborted",
  });
  expect(await records()).toHaveLength(requests.length);
});

test("standard input is extracted as it arrives, and Ctrl-C ends a run that waits on it", async () => {
  const { folder: cwd } = project();
  const child = start(["-"], cwd);
  child.stdin.write(orders(2));
  await once(child.stderr, "data");
  child.kill("SIGINT");

  expect(await once(child, "exit")).toEqual([130, null]);
});

test("a reason that many documents share is told once, and hides no other", async () => {
  const songs = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a${index}.mp3`, "x"]));
  const { folder: cwd } = project({ ...songs, "z.txt": "" });
  const { stdout, stderr } = await gedanken(["extract", "."], { cwd });

  expect(stdout).toMatch(
    /a9.mp3 and 20 more: .mp3 files.*\n {2}z.txt: It holds no text.*\n {2}--json lists all 31/,
  );
  expect(stderr.match(/are not supported/g)).toHaveLength(1);
  expect(stderr.match(/^failed/gm)).toHaveLength(31);
});

test("a run goes on when nobody reads its progress", async () => {
  const { folder: cwd, records } = project({ "a.png": "x", "orders.jsonl": orders(20) });
  const child = start(["."], cwd);
  child.stderr.destroy();

  expect(await text(child.stdout)).toContain("20 recorded");
  expect(await records()).toHaveLength(20);
});

test("a type is not named after the hash of standard input", async () => {
  const { folder: cwd, records } = project();
  await gedanken(["extract"], { cwd, input: '{"sku":"a","n":1}' });

  expect(await records("record")).toHaveLength(1);
});
