import {
  canonicalJson,
  destinationOf,
  EVERY_ITEM,
  parsePointer,
  startsWith,
  toPointer,
  type Verdict,
} from "../../base/index.js";
import { fieldMoves, pieceFields, type Migration, type MigrationStep } from "../migration/migration.js";

/** Each side's steps, as they must run once the other side's have. */
export interface Transposed {
  readonly afterOurs: Migration;
  readonly afterTheirs: Migration;
}

/**
 * Takes two migrations from one schema, and gives what completes each, so that both orders lead to the same record.
 * A step that both have runs once, and a step follows a value that the other side has moved.
 * The `uniting` moves commute with no step on either of their fields, which would reach the other field's values too.
 */
export function transposeSteps(ours: Migration, theirs: Migration, uniting: Migration): Verdict<Transposed> {
  const follow = (step: MigrationStep, move: MigrationStep): MigrationStep | undefined =>
    uniting.includes(step) || uniting.includes(move) ? undefined : following(step, move);
  const afterTheirs: (MigrationStep | undefined)[] = [...ours];
  const afterOurs: MigrationStep[] = [];
  for (const first of theirs) {
    let step: MigrationStep | undefined = first;
    for (const [index, other] of afterTheirs.entries()) {
      if (step === undefined || other === undefined) continue;
      const shared: string | undefined = pointersOf(step).find((own) =>
        pointersOf(other).some((one) => overlap(own, one)),
      );
      if (shared === undefined) continue;
      const followed: MigrationStep | undefined = follow(step, other);
      if (canonicalJson(step) === canonicalJson(other)) [step, afterTheirs[index]] = [undefined, undefined];
      else if (followed !== undefined) step = followed;
      else if ((afterTheirs[index] = follow(other, step)) === undefined) {
        const message = `One branch migrates it with ${JSON.stringify(other)}, and the other with ${JSON.stringify(step)}.`;
        return { ok: false, issues: [{ code: "change_conflict", path: shared, message }] };
      }
    }
    if (step !== undefined) afterOurs.push(step);
  }
  return { ok: true, value: { afterOurs, afterTheirs: afterTheirs.filter((step) => step !== undefined) } };
}

/** Every place that a step reads or writes. */
export function pointersOf(step: MigrationStep): string[] {
  return step.op === "move" ? [step.from, step.to] : [step.path, ...(pieceFields(step) ?? [])];
}

function overlap(a: string, b: string): boolean {
  const other = parsePointer(b);
  return parsePointer(a)
    .slice(0, other.length)
    .every((key, index) => key === other[index] || key === EVERY_ITEM || other[index] === EVERY_ITEM);
}

/** The step at the value's new place, if `move` takes all that the step works on there, and the step leaves it in place. */
function following(step: MigrationStep, move: MigrationStep): MigrationStep | undefined {
  if (move.op !== "move") return undefined;
  const takesItAway = step.op === "move" || step.op === "remove" || pieceFields(step) !== undefined;
  const isCarried = (pointer: string): boolean =>
    pointer === move.from ? !takesItAway : startsWith(parsePointer(pointer), parsePointer(move.from));
  if (!pointersOf(step).every(isCarried)) return undefined;
  const carry = (pointer: string): string =>
    toPointer(destinationOf(parsePointer(pointer), fieldMoves([move])));
  if (step.op === "move") return { ...step, from: carry(step.from), to: carry(step.to) };
  const fields = pieceFields(step)?.map(carry);
  return { ...step, path: carry(step.path), ...(fields && { fields }) };
}
