import type { Command } from "commander";
import { formatIssues, showValue } from "../../base/index.js";
import {
  type Doubt,
  type RecordEvidence,
  recordEvidence,
  requireRecord,
  type SourcedValue,
} from "../../dataset/index.js";
import { coreOf, type Correction, type RecordView, toStoreRecord } from "../../store/index.js";
import { loadVerifiers } from "../load-verifiers.js";
import { jsonOption, type ModelOptions, storeOption, type StoreOptions, verifierOption } from "../options.js";
import { localTime, oneLine, paint, plain, print, printJson } from "../print.js";
import { withStore } from "../with-store.js";

/** A longer pointer or value does not widen its column. Such a value has its source on the next line. */
const MAX_COLUMN = 40;

export function defineShow(command: Command): void {
  command
    .argument("<id>", "as `gedanken records list` shows it")
    .addOption(verifierOption())
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(async (id: string, options: StoreOptions & Pick<ModelOptions, "verifier">) => {
      const verifiers = await loadVerifiers(options.verifier);
      const [record, evidence] = await withStore(options.store, async (store) => {
        const found = await requireRecord(coreOf(store), id);
        return [found, await recordEvidence(coreOf(store), found, verifiers)] as const;
      });
      const { values, doubts } = evidence;
      if (options.json) printJson({ ...toStoreRecord(record), values, doubts });
      else print(describeRecord(record, evidence));
    });
}

function describeRecord(record: RecordView, evidence: RecordEvidence): string {
  const { id, name, version, source, model, createdAt, corrections = [], extras, issues, confirmed } = record;
  const origin = [`${name} v${version}`, source, model, localTime(createdAt)].filter(Boolean).join(", ");
  const paths = new Set(evidence.values.map(({ path }) => path));
  const paragraphs = [
    [
      `${paint("bold", id)}  ${oneLine(origin)}`,
      record.held && paint("yellow", "Held until its version has passed review."),
      record.excluded &&
        paint(
          "yellow",
          oneLine(
            `Excluded by ${record.excluded.author}, ${localTime(record.excluded.createdAt)}. ${record.excluded.reason}`,
          ),
        ),
      record.confirmedData !== undefined && "It has changed since it was confirmed.",
      confirmed && `Confirmed by ${oneLine(confirmed.author)}, ${localTime(confirmed.createdAt)}.`,
    ],
    valueLines(evidence),
    [
      ...evidence.doubts
        .filter(({ path }) => !paths.has(path))
        .map((doubt) => `${oneLine(doubt.path)}  ${describeDoubt(doubt)}`.trimStart()),
      extras && `Extras: ${plain(JSON.stringify(extras, null, 2))}`,
      ...corrections.map(describeCorrection),
      issues && paint("red", `It does not fit the active version:\n${plain(formatIssues(issues))}`),
      !evidence.hasText && "No source is shown: neither the store nor a file has this record's text.",
    ],
  ];
  return paragraphs
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

/** Each value whole, beside its line of the document, and above its doubts. */
function valueLines({ values, doubts }: RecordEvidence): string[] {
  const rows = values.map((each) => ({
    ...each,
    cells: [oneLine(each.path), plain(JSON.stringify(each.value))] as const,
  }));
  const widthOf = (column: 0 | 1): number =>
    rows.reduce(
      (most, { cells }) => Math.max(most, cells[column].length > MAX_COLUMN ? 0 : cells[column].length),
      0,
    );
  const [pathWidth, valueWidth] = [widthOf(0), widthOf(1)];
  const indent = " ".repeat(pathWidth + 2);
  return rows.flatMap(({ cells: [path, value], ...row }) => {
    const start = `${path.padEnd(pathWidth)}  ${value.padEnd(valueWidth)}`;
    const source = sourceOf(row);
    return [
      source === undefined
        ? start.trimEnd()
        : `${start}${value.length > valueWidth ? `\n${indent}` : "  "}${source}`,
      ...doubts.filter((doubt) => doubt.path === row.path).map((doubt) => indent + describeDoubt(doubt)),
    ];
  });
}

function sourceOf({ line, spans }: SourcedValue): string | undefined {
  if (line === undefined) return undefined;
  const { number, page, before, match, after } = line;
  const place = page === undefined ? `line ${number}` : `page ${page}`;
  const others = spans.length > 1 ? paint("dim", ` (+${spans.length - 1} elsewhere)`) : "";
  // The guillemets mark the value where there is no colour, as in a pipe.
  return `${paint("dim", `${place}: ${plain(before)}`)}${paint("cyan", `«${oneLine(match, 120)}»`)}${paint("dim", plain(after))}${others}`;
}

export function describeDoubt({ message, alternatives = [] }: Doubt): string {
  const others = alternatives.map((value) => showValue(value, 40)).join(" or ");
  return paint("yellow", oneLine(`Doubt: ${message}${others && ` It could be ${others}.`}`));
}

export function describeCorrection({
  path,
  value,
  original,
  author,
  reason,
  createdAt,
  unplaced,
  outdated,
}: Correction): string {
  const change = unplaced
    ? `${showValue(value)}, ${outdated ? "but the document has changed there" : "which has no place now"}`
    : `${showValue(original)} → ${showValue(value)}`;
  return oneLine(
    `Corrected ${path}: ${change} (${author}, ${localTime(createdAt)}${reason && `: ${reason}`})`,
  );
}
