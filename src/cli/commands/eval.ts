import { type Command, InvalidArgumentError } from "commander";
import { showValue } from "../../base/index.js";
import {
  evaluateRecords,
  type Evaluation,
  type Mistake,
  parseGold,
  type Score,
} from "../../dataset/index.js";
import { jsonOption, storeOption, type StoreOptions } from "../options.js";
import { count, oneLine, paint, print, printJson, progress, table } from "../print.js";
import { readUserFile } from "../user-file.js";
import { withStore } from "../with-store.js";

const MAX_FIELDS = 40;
const WORST_FIELDS = 5;
const MAX_LISTED = 10;
const MAX_SHOWN = 60;

interface Options extends StoreOptions {
  readonly gold?: string;
  readonly compare?: string;
  readonly minF1?: number;
}

export function define(command: Command): void {
  command
    .argument("<name>", "the type whose records to score")
    .option(
      "--gold <file>",
      "JSON Lines of { source, data }; by default, the records that a person has confirmed, and the values that they corrected",
    )
    .option("--compare <store>", "score this other store too, such as one that another model filled")
    .option("--min-f1 <score>", "exit with 1 if F1 is below this, from 0 to 1", share)
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(run);
}

async function run(name: string, { store, gold: file, compare, minF1, json }: Options): Promise<void> {
  const gold = file === undefined ? undefined : parseGold(await readUserFile(file), file);
  const evaluation = await withStore(store, (own) =>
    compare === undefined
      ? evaluateRecords(own, name, { gold })
      : withStore(compare, (other) => evaluateRecords(own, name, { gold, compare: other })),
  );
  const { compared } = evaluation;
  if (json) printJson(evaluation);
  else printScores(evaluation, compared, file ?? "the reviewed records");
  for (const line of gaps(evaluation, "")) progress(line);
  for (const line of compared ? gaps(compared, " in the other store") : []) progress(line);
  if (minF1 === undefined || evaluation.f1 >= minF1) return;
  progress(`F1 is ${evaluation.f1.toFixed(4)}, which is below --min-f1 ${minF1}.`);
  process.exitCode = 1;
}

function printScores(own: Evaluation, other: Evaluation | undefined, goldName: string): void {
  const fields = [...new Set([...Object.keys(own.fields), ...Object.keys(other?.fields ?? {})])];
  const row = (label: string, score: Score | undefined, rival: Score | undefined): string[] => [
    label,
    ...(score ? [score.precision, score.recall, score.f1].map((value) => value.toFixed(3)) : ["", "", ""]),
    ...(score ? [score.correct, score.wrong, score.missing, score.extra].map(String) : ["", "", "", ""]),
    ...(other ? [rival?.f1.toFixed(3) ?? "", score && rival ? difference(rival.f1 - score.f1) : ""] : []),
  ];
  const headings = ["field", "precision", "recall", "F1", "correct", "wrong", "missing", "extra"];
  print(
    table([
      [...headings, ...(other ? ["other F1", "change"] : [])].map((heading) => paint("dim", heading)),
      ...fields
        .slice(0, MAX_FIELDS)
        .map((field) => row(oneLine(field, 60), own.fields[field], other?.fields[field])),
      row(paint("bold", "all fields"), own, other),
    ]),
  );
  if (fields.length > MAX_FIELDS)
    print(`${count(fields.length - MAX_FIELDS, "field")} with a higher F1 not shown: --json has all.`);
  for (const [field, { examples }] of Object.entries(own.fields).slice(0, WORST_FIELDS))
    if (examples.length > 0)
      print(
        [`\n${paint("bold", oneLine(field))}`, ...examples.map((each) => describe(each, field))].join("\n"),
      );
  print(`\nF1 ${own.f1.toFixed(3)} on ${count(own.documents, "document")}, against ${oneLine(goldName)}.`);
}

function describe({ source, path, expected, actual }: Mistake, field: string): string {
  const place = path === field ? source : `${source} ${path}`;
  const [wanted, given] = whereTheyDiffer(expected, actual).map((value) => showValue(value, MAX_SHOWN));
  return `  ${oneLine(`${place}: expected ${wanted}, got ${given}`)}`;
}

/** Two long texts, each from a little before its first difference from the other. Case and spacing are none. */
function whereTheyDiffer(expected: unknown, actual: unknown): unknown[] {
  if (typeof expected !== "string" || typeof actual !== "string") return [expected, actual];
  const [own = [], other = []] = [expected, actual].map((text) => [...text.matchAll(/\S/gu)]);
  const fold = (match?: RegExpExecArray): string | undefined => match?.[0].normalize("NFKC").toLowerCase();
  let same = 0;
  while (same < own.length && fold(own[same]) === fold(other[same])) same++;
  const from = same - MAX_SHOWN / 3;
  if (from <= 0 || Math.max(expected.length, actual.length) < MAX_SHOWN - 1) return [expected, actual];
  return [`…${expected.slice(own[from]?.index)}`, `…${actual.slice(other[from]?.index)}`];
}

function difference(change: number): string {
  if (Math.abs(change) < 0.0005) return "";
  return change > 0 ? paint("green", `+${change.toFixed(3)}`) : paint("red", change.toFixed(3));
}

/** What the score leaves out, or counts without a record to look at. */
function gaps({ unmatched, unscored, withoutGold, notInType }: Evaluation, where: string): string[] {
  const lines = unmatched.slice(0, MAX_LISTED).map(({ source, candidates }) => {
    const hint = candidates.length > 0 ? `: it could be ${candidates.slice(0, 3).join(" or ")}` : "";
    return `  ${oneLine(source + hint)}`;
  });
  if (unmatched.length > MAX_LISTED) lines.push(`  and ${unmatched.length - MAX_LISTED} more`);
  if (unmatched.length > 0)
    lines.unshift(
      `No record${where} for ${count(unmatched.length, "gold source")}, whose values count as missing:`,
    );
  if (notInType.length > 0)
    lines.push(
      `Counted as missing${where}, since the type has no such field: ${oneLine(notInType.join(", "), 300)}`,
    );
  if (unscored.length > 0)
    lines.push(`Not scored${where}, since no gold record has them: ${oneLine(unscored.join(", "), 300)}`);
  if (withoutGold > 0 && where === "")
    lines.push(`Not scored: ${count(withoutGold, "record")} without gold.`);
  return lines;
}

function share(value: string): number {
  if (/^(?:0?\.\d+|[01]|1\.0+)$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a number from 0 to 1, such as 0.9.");
}
