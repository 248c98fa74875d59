import { parsePointer, valueAt } from "../base/index.js";
import type { Verifier } from "../capabilities/index.js";
import { lineAround, type LocatedValue, locateValues, type SourceLine } from "../documents/index.js";
import { readText, type RecordView, type StoreCore } from "../store/index.js";
import { addLookalikes } from "./doubts/add-lookalikes.js";
import type { Doubt } from "./doubts/doubt.js";
import { doubtsOfOne } from "./doubts/survey-doubts.js";
import { rereadText } from "./read-original.js";

export interface SourcedValue extends LocatedValue {
  readonly value: unknown;
  /** Around the likeliest span. */
  readonly line?: SourceLine;
}

/** What a person needs to check one record. */
export interface RecordEvidence {
  /** False if neither the store nor the file has the document's text. No value then has a span. */
  readonly hasText: boolean;
  /** Each scalar, in the order of the data. */
  readonly values: readonly SourcedValue[];
  readonly doubts: readonly Doubt[];
}

export async function recordEvidence(
  core: StoreCore,
  record: RecordView,
  verifiers?: readonly Verifier[],
): Promise<RecordEvidence> {
  const { data, document } = record;
  const kept = await readText(core, document);
  const reading = kept ? { text: kept } : await rereadText(core, record);
  const text = typeof reading === "object" ? reading.text : "";
  const values = locateValues(data, text).map(({ path, spans }) => ({
    path,
    value: valueAt(data, parsePointer(path)),
    spans,
    line: spans[0] && lineAround(text, spans[0]),
  }));
  const doubts = await doubtsOfOne(core, record, { text: kept, verifiers });
  return { hasText: text !== "", values, doubts: addLookalikes(doubts, data, text) };
}
