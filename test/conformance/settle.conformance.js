// How quickly types settle, through the real command on the `offline` model. Each set of documents is extracted into an
// empty store in several ways: as files and as one file of JSON Lines, in shuffled orders, and at two concurrencies.
// Every way must give one type in few versions, and all must end with the same schema. Tables are mapped one at a time,
// each widening the type that the last left, so only their concurrency varies, and not their order.
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import fc from "fast-check";
import { openStore } from "gedanken";

const CLI = fileURLToPath(new URL("cli/main.js", import.meta.resolve("gedanken")));
const NODE_MODULES = realpathSync(join(import.meta.dirname, "../../node_modules"));
const TOP_LEVEL = /^(?:@[^/\\]+[/\\])?[^/\\]+[/\\]package\.json$/;

export default async function score(corpus) {
  const manifests = readdirSync(NODE_MODULES, { recursive: true })
    .filter((path) => basename(path) === "package.json")
    .sort((a, b) => (a < b ? -1 : 1));
  const inModules = (paths) => paths.map((path) => join(NODE_MODULES, path));
  const topLevel = inModules(manifests.filter((path) => TOP_LEVEL.test(path)));
  const incidents = readdirSync(join(corpus, "incidents"))
    .filter((file) => file.endsWith(".csv"))
    .map((file) => join(corpus, "incidents", file));
  return [
    ...(await scoreSet("package.json, top level", topLevel, { ways: MANIFEST_WAYS, maxVersions: 3 })),
    ...(await scoreSet("package.json, nested too", inModules(manifests), {
      ways: MANIFEST_WAYS,
      maxVersions: 3,
    })),
    ...(await scoreSet("incident reports", incidents, {
      ways: TABLE_WAYS,
      maxVersions: 2,
      isShuffled: false,
    })),
  ];
}

const asFiles = (files) => files;

function asLines(files, folder) {
  const lines = files.map((file) => `${JSON.stringify(JSON.parse(readFileSync(file, "utf8")))}\n`);
  writeFileSync(join(folder, "packages.jsonl"), lines.join(""));
  return ["packages.jsonl"];
}

const TABLE_WAYS = [
  { layOut: asFiles, concurrency: 1 },
  { layOut: asFiles, concurrency: 8 },
];
const MANIFEST_WAYS = [
  ...TABLE_WAYS,
  { layOut: asLines, concurrency: 1 },
  { layOut: asLines, concurrency: 8 },
];

async function scoreSet(name, files, { ways, maxVersions, isShuffled = true }) {
  const runs = [];
  for (const [seed, way] of ways.entries()) {
    const [shuffled] = fc.sample(fc.shuffledSubarray(files, { minLength: files.length }), {
      seed,
      numRuns: 1,
    });
    runs.push(await extractInto(isShuffled ? shuffled : files, way));
  }
  const told = (pick) => [...new Set(runs.map(pick))].join(" or ");
  const schemas = new Set(runs.map(({ schemas }) => JSON.stringify(schemas))).size;
  return [
    {
      measure: `${name}: versions`,
      result: `${told((run) => run.recorded)} recorded, ${told((run) => run.failed)} failed; types: ${told((run) => run.types.join(", "))}; versions: ${told((run) => run.versions)}`,
      target: `none failed, one type, at most ${maxVersions} versions`,
      met: runs.every(
        ({ failed, types, versions }) => !failed && types.length === 1 && versions <= maxVersions,
      ),
    },
    {
      measure: `${name}: ${isShuffled ? "order" : "concurrency"}`,
      result: `distinct schemas in ${runs.length} runs: ${schemas}`,
      target: "1",
      met: schemas === 1,
    },
  ];
}

/** Versions include drafts. */
async function extractInto(files, { layOut, concurrency }) {
  const folder = mkdtempSync(join(tmpdir(), "gedanken-settle-"));
  const store = openStore(join(folder, "output_models"));
  try {
    const args = [CLI, "extract", ...layOut(files, folder), "--concurrency", String(concurrency), "--json"];
    // A document that fails makes the exit status 1, and is in the output all the same.
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder }).catch(
      (error) => error,
    );
    const { recorded, failed } = JSON.parse(stdout);
    const versions = await store.list();
    const types = versions.filter(({ status }) => status === "active").map(({ name }) => name);
    const schemas = await Promise.all(
      types.map(async (name) => (await store.activeOutputType(name)).jsonSchema),
    );
    return { recorded, failed: failed.length, types, versions: versions.length, schemas };
  } finally {
    await store.close();
    rmSync(folder, { recursive: true });
  }
}
