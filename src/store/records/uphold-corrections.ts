import { isSameJson, scalarsOf, valueAt } from "../../base/index.js";
import { locateValues } from "../../documents/index.js";
import type { CorrectedValue, OutcomeEntry, WrittenRecord } from "../backends/entries.js";
import type { Snapshot } from "../snapshot.js";
import { requireVersion } from "../versions/versions.js";
import type { Placed } from "./compose-record.js";
import { type JournalRecord, recordsIn } from "./journal-records.js";
import { RecordReader } from "./record-reader.js";

/**
 * A correction gives way where a changed document says something else, and holds where only the model does. Reading a
 * record has no text to tell those apart, so it is decided here, as the answer is stored.
 *
 * A correction is upheld if the model says what it said last time. If the model says something new that the text does
 * not, it is upheld too, where the text states the old value or has not changed since the correction last held.
 * An added item is overruled if a person took it from the text, which no longer has it.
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
  const isStated = (value: unknown) => states(text, value);
  const isSameContent = earlier?.document?.hash === record.outcome.document?.hash;
  const upheld = (fit.corrections ?? []).filter(({ change, state, slots = [], original, offered }) => {
    if (state !== "outdated") return false;
    const now = valueAt(model.data, slots);
    const last = oldFit?.corrections?.find((other) => other.change === change && other.state === "applied");
    if (last?.slots && isSameJson(valueAt(oldModel?.data, last.slots), now)) return true;
    return !isStated(now) && ((last && isSameContent) || [original, offered].some(isStated));
  });
  const overruled = (fit.corrections ?? []).filter(
    ({ change, entry, state, slots = [] }) =>
      state === "applied" &&
      change.wasStated &&
      entry.hash !== record.outcome.document?.hash &&
      valueAt(model.data, slots) === undefined &&
      text !== undefined &&
      !statesItem(text, change),
  );
  const idsOf = (some: readonly Placed[]) =>
    some.length > 0 ? some.map(({ change }) => change.id) : undefined;
  return { ...written, upheld: idsOf(upheld), overruled: idsOf(overruled) };
}

/** An added item is known by its words, since its numbers may change or stand anywhere by chance. */
export function statesItem(text: string | undefined, { value }: CorrectedValue): boolean {
  return states(
    text,
    scalarsOf(value).filter((each) => typeof each === "string" && /\p{L}/u.test(each)),
  );
}

function states(text: string | undefined, value: unknown): boolean {
  return (
    scalarsOf(value).length > 0 && locateValues([value], text ?? "").every(({ spans }) => spans.length > 0)
  );
}
