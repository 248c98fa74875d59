import { isSameJson, scalarsOf, valueAt } from "../../base/index.js";
import { locateValues } from "../../documents/index.js";
import type { OutcomeEntry, WrittenRecord } from "../backends/entries.js";
import type { Snapshot } from "../snapshot.js";
import { requireVersion } from "../versions/versions.js";
import { type JournalRecord, recordsIn } from "./journal-records.js";
import { RecordReader } from "./record-reader.js";

/**
 * A correction gives way where a changed document says something else, and holds where only the model does. Reading a
 * record has no text to tell those apart, so it is decided here, as the answer is stored. A correction is upheld if the
 * model says what it said last time, or if its new value is not in the text, and the text states the old value or is the
 * one under which the correction held last time.
 */
export async function upholdCorrections(
  snapshot: Snapshot,
  {
    record,
    earlier,
    text,
  }: { record: JournalRecord; earlier: OutcomeEntry | undefined; text: string | undefined },
): Promise<WrittenRecord> {
  const { written, fold } = record;
  if (fold.wordsOf(written.id).corrections.length === 0) return written;
  const reader = await RecordReader.tolerant(
    snapshot,
    requireVersion(snapshot.manifest, written.name, written.version),
  );
  const [before] = recordsIn(snapshot.manifest, fold, earlier ? [earlier] : []).filter(
    (each) => each.written.id === written.id,
  );
  const [fit, model] = [await reader.fit(record), await reader.fit(record, [])];
  const [oldFit, oldModel] = before ? [await reader.fit(before), await reader.fit(before, [])] : [];
  const isStated = (value: unknown) =>
    scalarsOf(value).length > 0 && locateValues([value], text ?? "").every(({ spans }) => spans.length > 0);
  const isSameContent = earlier?.document?.hash === record.outcome.document?.hash;
  const upheld = (fit.corrections ?? []).filter(({ change, state, slots = [], original, offered }) => {
    if (state !== "outdated") return false;
    const now = valueAt(model.data, slots);
    const last = oldFit?.corrections?.find((other) => other.change === change && other.state === "applied");
    if (last?.slots && isSameJson(valueAt(oldModel?.data, last.slots), now)) return true;
    return !isStated(now) && ((last && isSameContent) || [original, offered].some(isStated));
  });
  return upheld.length > 0 ? { ...written, upheld: upheld.map(({ change }) => change.id) } : written;
}
