import { type JsonValue, showValue } from "../../base/index.js";
import type { Correction, RecordView } from "../../store/index.js";
import { type Doubt, doubtOf } from "./doubt.js";
import { isUnder } from "./record-scan.js";

/** Where a person's own value stands. A removed item's index is its neighbour's now. */
export function vouchedPaths(corrections: readonly Correction[]): string[] {
  return corrections.flatMap(({ path, unplaced, item }) => (unplaced || item === "removed" ? [] : path));
}

/** The doubts that depend on no other record: those that are stored, and the corrections without a place. */
export function statedDoubts(
  { doubts = [], corrections = [] }: Pick<RecordView, "doubts" | "corrections">,
  vouched: readonly string[],
): Doubt[] {
  return [
    ...doubts
      .filter(({ path }) => !isUnder(path, vouched))
      .map((doubt) => ({
        ...doubt,
        ...doubtOf(
          doubt.kind,
          doubt.path,
          `${doubt.kind === "model" ? "The model says: " : ""}${doubt.message}`,
        ),
      })),
    ...corrections.filter(({ unplaced }) => unplaced).map(unplacedDoubt),
  ];
}

function unplacedDoubt({ path, value, outdated }: Correction): Doubt {
  const act = `A person ${value === undefined ? "removed this value" : `corrected this to ${showValue(value)}`}`;
  if (!outdated)
    return doubtOf(
      "unplaced_correction",
      path,
      `${act}, but the record no longer has a place for the correction.`,
    );
  const message = `${act}, but the document has changed here since. Correct it again, or withdraw the correction.`;
  const alternatives = value === undefined ? undefined : [value as JsonValue];
  return { ...doubtOf("outdated_correction", path, message), alternatives };
}
