import { parsePointer, startsWith } from "../../base/index.js";
import type { Document } from "../../documents/index.js";
import {
  coreOf,
  type FillableRecord,
  fillRecords,
  readFillable,
  type StoredDoubt,
} from "../../store/index.js";
import type { AcceptedDocument, DocumentOutcome, DocumentWork } from "../document-work.js";
import { extractDocument } from "../extract-document.js";
import { fillValues, keyPointers, pairAnswers } from "./fill-values.js";
import type { Fill } from "./fill.js";

type AcceptedAnswer = AcceptedDocument["answers"][number];

const UNSURE = "A refresh could not be sure which record or list item the new values here belong to.";
const UNANSWERED = "A refresh got no answer about this record, so its document may yet state the new fields.";
const UNPLACED =
  "A refresh gave values for a record that matches none of this document's. They were not stored.";

/**
 * Asks only for the fields that the document's records were never asked for, with one run for each of their types, and
 * changes no other value. A document that has no records of this content is extracted as usual.
 */
export async function refreshDocument(document: Document, work: DocumentWork): Promise<DocumentOutcome> {
  const core = coreOf(work.store);
  for (;;) {
    const [stored] = await readFillable(core, [document]);
    if (stored === undefined) return extractDocument(document, work);
    const filled: FillableRecord[] = [];
    for (const name of new Set(stored.records.map(({ type }) => type.name))) {
      if ((work.type ?? name) !== name) continue;
      const records = stored.records.filter(({ type }) => type.name === name);
      const fill = fillFor(records, stored.hasErased);
      const outcome =
        fill.paths.length > 0 ? await extractDocument(document, { ...work, type: name, fill }) : undefined;
      if (outcome?.kind === "failed") return outcome;
      filled.push(...withAnswers(records, outcome?.answers ?? [], stored.hasErased));
    }
    const [accepted] = await fillRecords(core, [[document, { ...stored, records: filled }]]);
    // Another run has changed the records meanwhile, and may have left less to ask.
    if (accepted === undefined) continue;
    return "reason" in accepted
      ? { kind: "failed", code: "invalid_record", ...accepted }
      : { kind: "accepted", ...accepted };
  }
}

function fillFor(records: readonly FillableRecord[], hasStrangers?: boolean): Fill {
  const known = records.map(({ data }) => data);
  const paths = [...new Set(records.flatMap(({ unasked }) => unasked))];
  return {
    paths,
    keys: keyPointers(known, paths, hasStrangers),
    records: records.length,
    complete(answers) {
      const pairs = pairAnswers(known, answers, { hasStrangers });
      return answers.map((answer, at) => {
        const record = records[pairs.get(at)?.index ?? -1];
        return record && { before: record.data, after: fillValues(record.data, answer, record.unasked).data };
      });
    },
  };
}

/** Each record with the values and the doubts of the answer that is about it. */
function withAnswers(
  records: readonly FillableRecord[],
  answers: readonly AcceptedAnswer[],
  hasStrangers?: boolean,
): FillableRecord[] {
  const pairs = pairAnswers(
    records.map(({ data }) => data),
    answers.map(({ data }) => data),
    { hasStrangers },
  );
  const paired = new Set([...pairs.values()].map(({ index }) => index));
  // With no answer at all, the model has said that the document states none of the fields.
  const filled = records.map((record, index): FillableRecord =>
    answers.length === 0 || paired.has(index) || record.unasked.length === 0
      ? record
      : { ...record, doubts: [...record.doubts, { kind: "model", path: "", message: UNANSWERED }] },
  );
  for (const [at, { index, isSure }] of pairs)
    filled[index] = withAnswer(records[index]!, answers[at]!, { isSure });
  const [first, ...rest] = filled;
  if (first === undefined || pairs.size === answers.length || hasStrangers) return filled;
  return [{ ...first, doubts: [...first.doubts, { kind: "model", path: "", message: UNPLACED }] }, ...rest];
}

function withAnswer(
  record: FillableRecord,
  answer: AcceptedAnswer,
  { isSure }: { isSure: boolean },
): FillableRecord {
  const { data, copied, unsure } = fillValues(record.data, answer.data, record.unasked);
  const guessed = [...new Set([...unsure, ...(isSure ? [] : copied.values())])].map((path): StoredDoubt => ({
    kind: "model",
    path,
    message: UNSURE,
  }));
  const stated = (answer.doubts ?? []).map((doubt) => {
    const [from, to] =
      [...copied].find(([given]) => startsWith(parsePointer(doubt.path), parsePointer(given))) ?? [];
    return from === undefined ? doubt : { ...doubt, path: to + doubt.path.slice(from.length) };
  });
  return { ...record, data, doubts: [...record.doubts, ...stated, ...guessed] };
}
