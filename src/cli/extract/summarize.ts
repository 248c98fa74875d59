import type { ExtractedType, ExtractResult, StopReason } from "../../extract/extract-result.js";
import { DEFAULT_LOCATION, isPostgresUrl } from "../../store/location.js";
import { count, oneLine, table } from "../print.js";
import { shortSource, type VersionEvent } from "./watcher.js";

const MAX_FAILURES = 20;
const STOPS: Record<StopReason, string> = {
  max_requests: "Stopped at the limit of --max-requests.",
  max_tokens: "Stopped at the limit of --max-tokens.",
  aborted: "Stopped on request.",
};

/** `queued` is there with --queue. */
export type Outcome = ExtractResult & { readonly queued?: number };

/** The closing words of a run: its types and their changes, its failures, its counts, and what to do next. */
export function summarize(
  result: Outcome,
  { versions, store }: { versions: readonly VersionEvent[]; store: string },
): string {
  const sections = [
    typeTable(result.types, versions),
    failureList(result),
    countLines(result),
    nextSteps(result, store),
  ];
  return `\n${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}`;
}

function typeTable(types: readonly ExtractedType[], versions: readonly VersionEvent[]): string[] {
  if (types.length === 0) return [];
  const rows = types.map(({ name, version, documents }) => {
    const made = versions.filter((event) => event.name === name).map((event) => `v${event.version}`);
    const changes = made.length > 4 ? `${made.length}, up to ${made.at(-1)}` : made.join(", ");
    return [name, version === undefined ? "none" : `v${version}`, documents.toLocaleString("en"), changes];
  });
  return [table([["TYPE", "VERSION", "DOCUMENTS", "NEW VERSIONS"], ...rows])];
}

function failureList({ failed }: Outcome): string[] {
  if (failed.length === 0) return [];
  const lines = failed
    .slice(0, MAX_FAILURES)
    .map(({ source, reason }) => `  ${shortSource(source)}: ${oneLine(reason, 600)}`);
  if (failed.length > MAX_FAILURES)
    lines.push(`  and ${failed.length - MAX_FAILURES} more, which --json lists`);
  return ["Failed:", ...lines];
}

function countLines({
  recorded,
  skipped,
  failed,
  moved,
  retired,
  stopped,
  queued,
  usage,
}: Outcome): string[] {
  const tokens = usage.inputTokens + usage.outputTokens;
  const cost = count(usage.requests, "model request") + (tokens > 0 ? `, ${count(tokens, "token")}` : "");
  const number = (value: number): string => value.toLocaleString("en");
  return [
    `${number(recorded)} recorded, ${number(skipped)} skipped, ${number(failed.length)} failed (${cost}).`,
    ...(queued === undefined ? [] : [`Queued ${count(queued, "document")} for \`gedanken worker\`.`]),
    ...(recorded + skipped + failed.length === 0 && !queued && !stopped
      ? ["No files were found. Hidden files and the store are left out of a folder."]
      : []),
    ...(moved > 0 ? [`${count(moved, "row")} had only moved, and cost no request.`] : []),
    ...(retired > 0
      ? [`Retired ${count(retired, "record")} of rows that are no longer in their place.`]
      : []),
    ...(stopped ? [`${STOPS[stopped]} The same command carries on.`] : []),
  ];
}

function nextSteps({ types }: Outcome, store: string): string[] {
  // A URL may hold a password.
  const where = store === DEFAULT_LOCATION ? "" : ` --store ${isPostgresUrl(store) ? "URL" : oneLine(store)}`;
  const outdated = types.reduce((sum, type) => sum + type.outdated, 0);
  const exportable = types.find((type) => type.version !== undefined);
  return [
    ...types.flatMap(({ name, awaitingReview, drafts }) =>
      awaitingReview === 0
        ? []
        : `Held for review: ${count(awaitingReview, "document")}. To accept: gedanken activate ${name} ${drafts.join(" or ")}${where}`,
    ),
    ...(outdated > 0
      ? [`Never asked for a field that was added later: ${count(outdated, "record")}. To ask, add --refresh.`]
      : []),
    ...(exportable ? [`To see the records: gedanken export ${exportable.name}${where}`] : []),
  ];
}
