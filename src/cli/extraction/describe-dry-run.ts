import type { DryRun } from "../../extract/index.js";
import { count } from "../print.js";
import { describeSkipped, describeTokens, paragraphs, reasonList } from "./summarize.js";
import { shortSource } from "./watcher.js";

const MAX_FILES = 20;

export function describeDryRun(foreseen: DryRun, { prune }: { prune?: boolean }): string {
  const { toExtract, skipped, failed, files, withoutFile } = foreseen;
  const listed = files
    .slice(0, MAX_FILES)
    .map(
      ({ source, documents }) =>
        `  ${shortSource(source)}${documents > 1 ? ` (${count(documents, "document")})` : ""}`,
    );
  if (files.length > MAX_FILES) listed.push(`  --json lists all ${count(files.length, "file")}.`);
  const gone = `${count(withoutFile, "record")} of files that are gone`;
  return paragraphs([
    files.length > 0 ? ["Would extract:", ...listed] : [],
    foreseen.tables
      .slice(0, MAX_FILES)
      .map(
        ({ source, rows, mapping }) =>
          `${shortSource(source)}: ${count(rows, "row")}, ${mapping ? `through ${mapping}` : "with no mapping yet"}.`,
      ),
    reasonList("Cannot be read:", failed),
    [
      `${count(toExtract, "document")} to extract, ${describeSkipped(skipped)}, ${failed.length.toLocaleString("en")} unreadable.`,
      ...(toExtract > 0 ? describeEstimate(foreseen) : []),
      ...(withoutFile > 0
        ? [prune ? `Would retire ${gone}.` : `Would keep ${gone}. --prune retires them.`]
        : []),
      "This was a dry run: no model was asked, and nothing was written.",
    ],
  ]);
}

function describeEstimate({ model, estimate }: DryRun): string[] {
  if (estimate.requests === 0) return ["That needs no request."];
  if (estimate.inputTokens === 0) return [`The ${model} model costs nothing.`];
  return [
    `Roughly ${count(estimate.requests, "request")} to ${model}: ${describeTokens(estimate)}.`,
    ...(estimate.cost === undefined
      ? ["Its price is not known. To see a sum, set settings.price in gedanken.config.ts."]
      : []),
    "Retries and reasoning add to that, and the provider's cache takes from it.",
  ];
}
