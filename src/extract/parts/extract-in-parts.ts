import { conclude, type GivenAnswer } from "../../capabilities/index.js";
import { type Document, partOf } from "../../documents/index.js";
import { presentDocument } from "../../models/index.js";
import { coreOf, takeSnapshot, VersionConflict } from "../../store/index.js";
import { requireVersion } from "../../store/versions/index.js";
import { runWithoutModel } from "../document-policy.js";
import type { DocumentOutcome, DocumentWork } from "../document-work.js";
import { namePart } from "./describe-part.js";
import { KeptParts, type Part } from "./kept-parts.js";
import { type MergedRecord, mergeParts } from "./merge-parts.js";
import { PartReader } from "./part-reader.js";
import { tokensOf } from "./part-sizes.js";
import { rememberingPasses } from "./part-verifiers.js";

/** How often a part is asked again because a record of it was refused. */
const MAX_RETRIES = 2;
/** How often the parts are merged again because their type changed just before they were stored. */
const MAX_LOST_RACES = 5;
const MAX_REASONS_TOLD = 10;

interface RefusedRecord {
  readonly record: MergedRecord;
  readonly reason: string;
}

/** Reads a document in parts of `size` tokens, merges their answers, checks the records and stores them together. */
export async function extractInParts(
  document: Document,
  work: DocumentWork,
  size: number,
): Promise<DocumentOutcome> {
  const kept = await KeptParts.open(document, work);
  const count = Math.max(2, Math.ceil(tokensOf(document) / size));
  work.onNote?.(
    `It is read in about ${count} parts${kept.count > 0 ? `, of which an earlier run finished ${kept.count}` : ""}.`,
  );
  const reader = new PartReader(document, work, { kept, size });
  const merged = { ...work, verifiers: work.verifiers?.map(rememberingPasses) };
  for (let losses = 0; ; losses++) {
    try {
      return await readUntilAccepted(document, merged, reader);
    } catch (error) {
      if (!(error instanceof VersionConflict)) throw error;
      if (losses === MAX_LOST_RACES) return { kind: "failed", code: error.code, reason: error.reason };
    }
  }
}

async function readUntilAccepted(
  document: Document,
  work: DocumentWork,
  reader: PartReader,
): Promise<DocumentOutcome> {
  /** The stretches that were asked again. A part that was halved since lies within its stretch. */
  const retried: Part[] = [];
  const retriesOf = ({ start }: Part): number =>
    retried.filter((part) => part.start <= start && start < part.end).length;

  for (let again: Parameters<PartReader["readAll"]>[0]; ;) {
    const parts = await reader.readAll(again);
    if ("reason" in parts) return parts;
    const records = await mergeParts(coreOf(work.store), parts, { areWhole: work.fill !== undefined });
    const refusals = await concludeMerged(document, work, { parts, records });
    if ("kind" in refusals) return refusals;
    const first = refusals[0]!;

    // What one record lacks may also be in a part that was skipped.
    const suspects = records.length === 1 ? parts : first.record.parts;
    const [part] = suspects.toSorted((a, b) => retriesOf(a) - retriesOf(b));
    if (part === undefined || retriesOf(part) === MAX_RETRIES)
      return { kind: "failed", code: "attempts_exhausted", reason: explain(document, first) };
    retried.push(part);
    const own = refusals.filter((refusal) => refusal === first || refusal.record.parts.includes(part));
    again = { part, feedback: feedbackFor(part, own) };
  }
}

/** Gives the records to the core, as if one reply had them all. Throws `version_conflict` if their type has changed since. */
async function concludeMerged(
  document: Document,
  work: DocumentWork,
  { parts, records }: { parts: readonly Part[]; records: readonly MergedRecord[] },
): Promise<DocumentOutcome | RefusedRecord[]> {
  const sawPictures = () => parts.some((part) => part.sawPictures);
  const run = runWithoutModel({ document, sawPictures }, work, parts[0]?.model);
  const snapshot = await takeSnapshot(run.core);
  for (const { name, version } of new Set(records.map(({ type }) => type)))
    await run.offer.addShared(snapshot, requireVersion(snapshot.manifest, name, version));
  const answers = records.map((record, index): GivenAnswer => {
    const { type, data, extras, doubts, asked } = record;
    const known = { doubts, asked, prompt: () => promptFor(document, record) };
    return { name: type.name, data, extras, callId: String(index), known };
  });
  const skipped = records.length === 0 ? parts.find((part) => part.skipped)?.skipped : undefined;
  const refusals = await conclude(run, { answers, skipped });
  if (run.answer !== undefined) return run.answer.output as DocumentOutcome;
  return Array.from(refusals, ([index, { refusal }]) => {
    const record = records[Number(index)];
    if (refusal.cause === "race" || record === undefined)
      throw new VersionConflict("The type kept changing while the document was read");
    return { record, reason: refusal.reason };
  });
}

/** What a verifier gets as the prompt: the document from the record's first part to its last. */
function promptFor(document: Document, record: MergedRecord): string {
  return presentDocument(partOf(document, stretchOf(record)));
}

function stretchOf({ parts }: MergedRecord): { start: number; end: number } {
  return { start: parts[0]?.start ?? 0, end: parts.at(-1)?.end ?? 0 };
}

function feedbackFor({ answers }: Part, refusals: readonly RefusedRecord[]): string {
  const reasons = refusals.slice(0, MAX_REASONS_TOLD).map(({ record, reason }) => {
    const index = answers.findIndex(({ data }) => data === record.data);
    return index === -1 ? reason : `Answer ${index + 1} of ${answers.length}: ${reason}`;
  });
  return `Give all its answers again, and mend what this part bears on. Invent nothing.\n${reasons.join("\n")}`;
}

function explain({ text }: Document, { record, reason }: RefusedRecord): string {
  return `The record from ${namePart(text, stretchOf(record))} was refused, also after its parts were asked again. ${reason}`;
}
