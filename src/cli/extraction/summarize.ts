import type { ExtractedType, ExtractResult, ExtractUsage, StopReason } from "../../extract/index.js";
import { commandLine } from "../command-line.js";
import { count, oneLine, table } from "../print.js";
import { shortSource, type VersionEvent } from "./watcher.js";

const MAX_REASONS = 20;
const MAX_SOURCES = 10;
const STOPS: Record<StopReason, string> = {
  max_requests: "Stopped at the limit of --max-requests.",
  max_tokens: "Stopped at the limit of --max-tokens.",
  max_cost: "Stopped at the limit of --max-cost.",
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
    reasonList("Nothing to record:", result.irrelevant ?? []),
    reasonList("Failed:", result.failed),
    countLines(result),
    nextSteps(result, store),
  ];
  return `\n${paragraphs(sections)}`;
}

export function paragraphs(sections: readonly (readonly string[])[]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** As in "9,000 tokens, 6,000 of them cached, about $0.02". */
export function describeTokens({ inputTokens, outputTokens, cachedTokens, cost }: ExtractUsage): string {
  return [
    count(inputTokens + outputTokens, "token"),
    cachedTokens && `${cachedTokens.toLocaleString("en")} of them cached`,
    cost &&
      `about $${cost.toLocaleString("en", cost < 0.1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** The library counts as `skipped` both what needed no work and what the model found `irrelevant`. */
export function describeSkipped(skipped: number, irrelevant = 0): string {
  const unchanged = `${(skipped - irrelevant).toLocaleString("en")} unchanged`;
  return irrelevant === 0
    ? unchanged
    : `${unchanged}, ${irrelevant.toLocaleString("en")} with nothing to record`;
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

/** One line for each reason, so that a thousand scans do not hide the one file with another fault. */
export function reasonList(title: string, documents: Outcome["failed"]): string[] {
  if (documents.length === 0) return [];
  const byReason = new Map<string, string[]>();
  for (const { source, reason } of documents) {
    const sources = byReason.get(reason) ?? [];
    byReason.set(reason, sources);
    sources.push(source);
  }
  const groups = [...byReason];
  const lines = groups.slice(0, MAX_REASONS).map(([reason, sources]) => {
    const named = sources.slice(0, MAX_SOURCES).map(shortSource).join(", ");
    const others = sources.length > MAX_SOURCES ? ` and ${sources.length - MAX_SOURCES} more` : "";
    return `  ${named}${others}: ${oneLine(reason, 600)}`;
  });
  const isCut = groups.length > MAX_REASONS || groups.some(([, sources]) => sources.length > MAX_SOURCES);
  return [title, ...lines, ...(isCut ? [`  --json lists all ${documents.length}.`] : [])];
}

function countLines({
  recorded,
  records,
  skipped,
  irrelevant = [],
  failed,
  moved,
  retired,
  lostCorrections,
  erased,
  stopped,
  queued,
  usage,
}: Outcome): string[] {
  const tokens = usage.inputTokens + usage.outputTokens;
  const cost = count(usage.requests, "model request") + (tokens > 0 ? `, ${describeTokens(usage)}` : "");
  const number = (value: number): string => value.toLocaleString("en");
  return [
    `${number(recorded)} recorded, ${describeSkipped(
      skipped,
      irrelevant.reduce((sum, { rows = 1 }) => sum + rows, 0),
    )}, ${number(failed.length)} failed (${cost}).`,
    ...(records === undefined ? [] : [`The recorded documents gave ${count(records, "record")}.`]),
    ...(queued === undefined ? [] : [`Queued ${count(queued, "document")} for \`gedanken worker\`.`]),
    ...(recorded + skipped + failed.length === 0 && !queued && !stopped
      ? ["No files were found. Hidden files and the store are left out of a folder."]
      : []),
    ...(moved > 0 ? [`${count(moved, "document")} had only moved, and cost no request.`] : []),
    ...(retired > 0 ? [`Retired ${count(retired, "record")} of what has moved or is gone.`] : []),
    ...(lostCorrections
      ? [`${count(lostCorrections, "corrected record")} left the dataset. \`gedanken check\` names them.`]
      : []),
    ...(erased ? [`Left out because a person erased them: ${count(erased, "record")}.`] : []),
    ...(stopped ? [`${STOPS[stopped]} The same command carries on.`] : []),
  ];
}

function nextSteps({ types, withoutFile, fromOlderReader, duplicates }: Outcome, store: string): string[] {
  const outdated = types.reduce((sum, type) => sum + type.outdated, 0);
  const [largest] = types
    .filter((type) => type.version !== undefined)
    .sort((a, b) => b.documents - a.documents);
  return [
    ...types.filter((type) => type.awaitingReview > 0).map((type) => reviewStep(type, store)),
    ...(duplicates
      ? [
          `Duplicates, with the key or the values of another record: ${count(duplicates, "record")}. To see them: ${commandLine(`records list ${types.length === 1 ? types[0]?.name : "NAME"} --doubts`, store)}`,
        ]
      : []),
    ...(outdated > 0
      ? [`Never asked for a field that was added later: ${count(outdated, "record")}. To ask, add --refresh.`]
      : []),
    ...(fromOlderReader
      ? [
          `From an older reader: ${count(fromOlderReader, "record")}. To read some again, name their files and add --redo.`,
        ]
      : []),
    ...(withoutFile > 0
      ? [`Kept from files that are gone: ${count(withoutFile, "record")}. To retire them, add --prune.`]
      : []),
    ...(largest
      ? [
          `To see the records: ${commandLine(`export ${largest.name}`, store)}`,
          `To check them beside their documents: ${commandLine("ui", store)}`,
        ]
      : []),
  ];
}

function reviewStep({ name, awaitingReview, drafts }: ExtractedType, store: string): string {
  const held = `Held for review: ${count(awaitingReview, "document")}`;
  const accept = commandLine(`activate ${name} ${drafts[0]}`, store);
  if (drafts.length === 1) return `${held}. To accept: ${accept}`;
  const versions = drafts.map((draft) => `v${draft}`).join(", ");
  return `${held}, under ${name} ${versions}. Accept one, and the next run redoes the documents of the others: ${accept}`;
}
