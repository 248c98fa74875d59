import { readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dryRun } from "../../src/extract/index.js";
import { scriptedModel } from "../../src/testing.js";
import { echo, ORDER, orders, project } from "../extract/support.js";
import { gedanken } from "../support/cli.js";

function contentsOf(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const stats = statSync(join(folder, name));
    return [name, stats.mtimeMs, stats.isFile() && readFileSync(join(folder, name), "utf8")];
  });
}

test("a dry run needs no key, prices the work, and makes not even the store's folder", async () => {
  const { folder } = project({ "in/orders.jsonl": orders(3), "in/a.txt": "Dear Ada,", "in/b.exe": "MZ" });
  const args = ["extract", "in", "--dry-run", "--model", "anthropic:claude-sonnet-4-6"];
  const { status, stdout } = await gedanken(args, { cwd: folder });

  expect(status).toBe(0);
  expect(stdout).toContain("Would extract:\n  in/a.txt\n  in/orders.jsonl (3 documents)\n");
  expect(stdout).toContain("Cannot be read:\n  in/b.exe");
  expect(stdout).toContain("4 documents to extract, 0 unchanged, 1 unreadable.");
  expect(stdout).toMatch(/Roughly 2 requests to anthropic:claude-sonnet-4-6: [\d,]+ tokens, about \$0\.\d+/);
  expect(readdirSync(folder)).toEqual(["in"]);
});

test("a dry run foresees what a run then does with changed, renamed and deleted files, and touches nothing", async () => {
  const { folder, write, run, activate } = project({
    "sorted.jsonl": orders(["a", "b"]),
    "old-name.jsonl": orders(["c", "d"]),
    "deleted.jsonl": orders(["e"]),
  });
  await activate("order", ORDER);
  await run({ model: scriptedModel(echo) });
  write("sorted.jsonl", orders(["new", "b", "a"]));
  renameSync(join(folder, "old-name.jsonl"), join(folder, "new-name.jsonl"));
  rmSync(join(folder, "deleted.jsonl"));
  const [model, store, before] = [scriptedModel(echo), join(folder, "output_models"), contentsOf(folder)];

  const foreseen = await dryRun([folder], { store, model });

  expect(foreseen).toMatchObject({ toExtract: 1, skipped: 4, withoutFile: 1, estimate: { requests: 1 } });
  expect(await dryRun([folder], { store, model, redo: true })).toMatchObject({ toExtract: 5, skipped: 0 });
  expect(model.requests).toEqual([]);
  expect(contentsOf(folder)).toEqual(before);
  expect(await run({ model })).toMatchObject({ withoutFile: 1, usage: { requests: 1 } });
  const [{ system, tools, messages }] = model.requests;
  const charactersPerToken = JSON.stringify([system, tools, messages]).length / foreseen.estimate.inputTokens;
  expect(charactersPerToken).toBeGreaterThan(2);
  expect(charactersPerToken).toBeLessThan(4.5);
});
