// Each schema of the corpus becomes a type, its valid instances its records, and those a Parquet file that DuckDB reads.
// A value is equal if its column has it or, failing that, `_other`. Null and absent are one, and a time is its instant.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { exportRecords, openStore } from "gedanken";
import { readJsonLines } from "../../bench/measure.js";
import { readParquet } from "../support/duckdb.js";

export default async function scoreParquet(corpus) {
  const readJson = (...path) => JSON.parse(readFileSync(join(corpus, ...path), "utf8"));
  const filings = readdirSync(join(corpus, "documents/filings"));
  const gold = filings
    .filter((file) => file.endsWith(".gold.json"))
    .map((file) => ({ valid: true, data: readJson("documents/filings", file) }));
  const groups = [
    ...readJsonLines(join(corpus, "schemas/real-world.jsonl")),
    ...readdirSync(join(corpus, "reported")).map((id) => ({ id, ...readJson("reported", id) })),
    ...["draft2020-12", "draft7", "draft4"].flatMap((id) => readJsonLines(join(corpus, `suite/${id}.jsonl`))),
    ...filings
      .filter((file) => file.endsWith("-schema.json"))
      .map((id) => ({ id, schema: readJson("documents/filings", id), tests: gold })),
  ];
  const folder = mkdtempSync(join(tmpdir(), "gedanken-"));
  const counts = { types: 0, records: 0, withOther: 0, unequal: [] };
  try {
    for (const [index, group] of groups.entries())
      await judge(group, join(folder, `${index}.parquet`), counts);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  const { types, records, withOther, unequal } = counts;
  return [
    {
      measure: "types whose Parquet DuckDB reads with equal values",
      result:
        `${types - unequal.length} of ${types}, with ${records} records; ${withOther} have \`_other\` ${unequal.slice(0, 20).join("\n")}`.trim(),
      target: "all",
      met: types > 0 && unequal.length === 0,
    },
  ];
}

async function judge({ id, schema, tests }, file, counts) {
  const store = openStore(":memory:");
  // The other measures judge which schemas and instances are refused.
  if (!(await store.author("item", schema).catch(() => undefined))) return;
  await store.activate("item", 1);
  for (const { valid, data } of tests) if (valid) await store.addRecord("item", data).catch(() => {});
  const expected = [];
  for await (const { data } of store.records("item")) expected.push(data);
  counts.types++;
  counts.records += expected.length;
  try {
    await exportRecords(store, "item", { out: file });
    const { rows, types } = await readParquet(file);
    const { properties = {} } = (await store.activeOutputType("item")).jsonSchema;
    const other = "_other" in properties ? "__other" : "_other";
    if (other in types) counts.withOther++;
    const isRight = ({ [other]: rest, ...row }, index) => {
      const found = Object.values(row).every((value) => value === null) ? [row, null] : [row];
      if (Object.keys(row).join() === "value") found.push(row.value);
      return found.some((each) => isEqual(expected[index], each && withOwnNames(each), rest));
    };
    if (rows.length !== expected.length || !rows.every(isRight)) counts.unequal.push(id);
  } catch (error) {
    counts.unequal.push(`${id} (${error.message})`);
  }
}

function isEqual(expected, found, rest) {
  const own = (object, key) => (isContainer(object) && Object.hasOwn(object, key) ? object[key] : null);
  if (!isContainer(expected) && (rest ?? null) !== null) return expected === rest;
  if (found instanceof Date) return found.getTime() === Date.parse(expected.toUpperCase());
  const value = found ?? rest ?? null;
  if (!isContainer(expected)) return expected === value;
  if (!isContainer(value) || Array.isArray(expected) !== Array.isArray(value)) return false;
  if (Array.isArray(expected) && expected.length !== value.length) return false;
  const keys = new Set([expected, value, rest ?? {}].flatMap(Object.keys));
  return [...keys].every((key) => isEqual(own(expected, key), own(found, key), own(rest, key)));
}

const isContainer = (value) => typeof value === "object" && value !== null;

/** DuckDB ignores case in names, and so calls the second of `Xmin` and `XMin` `XMin_1`. */
function withOwnNames(row) {
  if (!isContainer(row) || Array.isArray(row) || row instanceof Date) return row;
  const names = Object.keys(row);
  const isTwin = (name) =>
    names.some((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  const ownName = (name) => (name.endsWith("_1") && isTwin(name.slice(0, -2)) ? name.slice(0, -2) : name);
  return Object.fromEntries(names.map((name) => [ownName(name), row[name]]));
}
