// The offline model on real documents: the corpus's incident tables, and the manifest of every installed package.
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "csv-parse/sync";
import { extract, openStore } from "gedanken";

const NODE_MODULES = join(import.meta.dirname, "../../node_modules");
const MAX_TYPES = 3;
const CONCURRENCIES = [1, 64];

export default async function score(corpus) {
  const scratch = mkdtempSync(join(tmpdir(), "gedanken-offline-"));
  try {
    const sets = [incidents(corpus), manifests()];
    const rows = [];
    for (const set of sets) {
      for (const concurrency of CONCURRENCIES)
        rows.push(await scoreSet(set, join(scratch, `${set.name}-${concurrency}`), concurrency));
    }
    return [...rows, await scoreMixture(sets, join(scratch, "mixed")), checkTypes(scratch)];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function incidents(corpus) {
  const folder = realpathSync(join(corpus, "incidents"));
  const files = readdirSync(folder)
    .filter((file) => file.endsWith(".csv"))
    .map((file) => join(folder, file));
  const documents = files.flatMap((file) =>
    parse(readFileSync(file), { from: 2 }).map((cells, index) => [`${file}#${index + 1}`, cells]),
  );
  const holds = (data, cells) => isDeepStrictEqual(asCells(Object.values(data)), asCells(cells));
  return { name: "incidents", files, documents: new Map(documents), holds };
}

function asCells(values) {
  return values
    .map((value) => String(value).replaceAll("\r\n", "\n").trim())
    .filter((text) => text !== "")
    .sort();
}

function manifests() {
  const files = readdirSync(NODE_MODULES)
    .map((name) => join(NODE_MODULES, name, "package.json"))
    .filter(existsSync)
    .map((file) => realpathSync(file));
  const documents = files.map((file) => [file, JSON.parse(readFileSync(file, "utf8"))]);
  return { name: "manifests", files, documents: new Map(documents), holds: isDeepStrictEqual };
}

async function scoreSet({ name, files, documents, holds }, folder, concurrency) {
  const { records, types, versions } = await extractInto(folder, files, concurrency);
  const whole = records.filter(({ data, source, issues }) => {
    const original = originalOf(documents, source);
    return !issues && original !== undefined && holds(data, original);
  });
  return {
    measure: `${name} at concurrency ${concurrency}`,
    result: `${whole.length} of ${documents.size} recorded whole, as ${types.join(", ")} (${versions} versions)`,
    target: `all, in at most ${MAX_TYPES} types`,
    met: whole.length === documents.size && records.length === documents.size && types.length <= MAX_TYPES,
  };
}

async function scoreMixture(sets, folder) {
  const { records } = await extractInto(
    folder,
    sets.flatMap(({ files }) => files),
    8,
  );
  const [first, second] = sets.map(
    ({ documents }) =>
      new Set(records.filter(({ source }) => originalOf(documents, source)).map(({ type }) => type)),
  );
  return {
    measure: "both sets in one store",
    result: `${[...first].join(", ")} and ${[...second].join(", ")}`,
    target: "no type holds both kinds",
    met: first.size > 0 && second.size > 0 && [...first].every((type) => !second.has(type)),
  };
}

/** A source is relative to the working folder. */
function originalOf(documents, source) {
  return documents.get(resolve(source));
}

async function extractInto(folder, files, concurrency) {
  const store = openStore(folder);
  await extract(files, { store, concurrency });
  const all = await store.list();
  const types = all.filter(({ status }) => status === "active").map(({ name }) => name);
  const records = [];
  for (const type of types) for await (const record of store.records(type)) records.push({ ...record, type });
  await store.close();
  const drafts = all.filter(({ status }) => status === "draft").length;
  return { records, types, versions: `${all.length - drafts} activated and ${drafts} draft` };
}

/** Every version that the runs with one worker made, and the active ones of the others. */
function checkTypes(scratch) {
  symlinkSync(NODE_MODULES, join(scratch, "node_modules"), "junction");
  writeFileSync(join(scratch, "package.json"), '{ "type": "module" }');
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    target: "es2022",
    types: [],
  };
  writeFileSync(
    join(scratch, "tsconfig.json"),
    JSON.stringify({ compilerOptions, include: ["*-1/*.ts", "*/index.ts"] }),
  );
  const tsc = join(NODE_MODULES, "typescript/bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "-p", scratch], { encoding: "utf8" });
  return {
    measure: "tsc --strict on the modules",
    result: status === 0 ? "no errors" : (stdout + stderr).split("\n")[0],
    target: "no errors",
    met: status === 0,
  };
}
