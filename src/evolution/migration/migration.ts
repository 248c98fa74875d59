import {
  type DataPath,
  destinationOf,
  EVERY_ITEM,
  type JsonValue,
  type Move,
  originOf,
  parsePointer,
  startsWith,
  toPointer,
} from "../../base/index.js";

/** One change to a record. Paths are JSON Pointers, in which `*` stands for every item of a list. */
export type MigrationStep =
  | { readonly op: "move"; readonly from: string; readonly to: string }
  | { readonly op: "remove"; readonly path: string }
  | { readonly op: "default"; readonly path: string; readonly value: JsonValue }
  | { readonly op: "wrap" | "unwrap"; readonly path: string }
  | { readonly op: "map"; readonly path: string; readonly values: Readonly<Record<string, JsonValue>> }
  | {
      readonly op: "convert";
      readonly path: string;
      readonly to: "string" | "number" | "integer" | "boolean";
    }
  /** Multiplies by `by`, and divides by `per`, exactly in decimals. */
  | { readonly op: "scale"; readonly path: string; readonly by: number; readonly per?: number }
  | {
      readonly op: "split" | "join";
      /** Where the whole text is. */
      readonly path: string;
      readonly separator: string;
      /** Where its pieces are. Without this they are a list, at `path`. */
      readonly fields?: readonly string[];
    };

export type ScalarType = Extract<MigrationStep, { op: "convert" }>["to"];

export const SCALAR_TYPES: readonly ScalarType[] = ["string", "number", "integer", "boolean"];

/** The steps, in order, that turn a record of a version's base into a record of that version. */
export type Migration = readonly MigrationStep[];

/** Where the value at `path` is once the steps have run, or `undefined` if they remove it. */
export function pathAfter(path: DataPath, steps: Migration): DataPath | undefined {
  return steps.reduce<DataPath | undefined>(
    (at, step) => (!at || removes(step, at) ? undefined : destinationOf(at, movesOf(step))),
    path,
  );
}

/** Where the value at `path` was before the steps ran, or `undefined` if they leave nothing there. */
export function pathBefore(path: DataPath, steps: Migration): DataPath | undefined {
  return steps.reduceRight<DataPath | undefined>((at, step) => {
    if (!at || removes(step, at)) return undefined;
    if (step.op === "split" && step.fields?.includes(toPointer(at))) return parsePointer(step.path);
    const moves = movesOf(step).slice(0, 1);
    const isJoined =
      step.op === "join" && step.path !== toPointer(at) && step.fields?.includes(toPointer(at));
    if (isJoined) return undefined;
    // A step that nests a value under its own path leaves a new container there.
    return originOf(at, moves) ?? (moves.some(({ to }) => startsWith(to, at)) ? at : undefined);
  }, path);
}

/** Like `pathBefore`, with the further places that a value may come from: a move can unite two fields. */
export function pathsBefore(path: DataPath, steps: Migration): DataPath[] {
  return steps.reduceRight(
    (paths, step) => {
      const before = paths.flatMap((at) => {
        const origin = pathBefore(at, [step]);
        return [...(origin ? [origin] : []), ...(movesOnto(step, at) ? [at] : [])];
      });
      return [...new Map(before.map((at) => [toPointer(at), at])).values()];
    },
    [path],
  );
}

/** Whether the step brings a value from elsewhere to `path`, which may hold one already. */
export function movesOnto(step: MigrationStep, path: DataPath): boolean {
  return fieldMoves([step]).some(
    ({ from, to }) => startsWith(path, to) && !startsWith(from, to) && !startsWith(to, from),
  );
}

/** The `move` steps, which are those that hand edits follow. */
export function fieldMoves(steps: Migration): Move[] {
  return steps.filter(({ op }) => op === "move").flatMap(movesOf);
}

/** The paths of the pieces, for a `split` into fields or a `join` of them. */
export function pieceFields(step: MigrationStep): readonly string[] | undefined {
  return step.op === "split" || step.op === "join" ? step.fields : undefined;
}

/** A text that is split counts as going to its first piece, and each piece of a join as going to the whole. */
function movesOf(step: MigrationStep): Move[] {
  if (step.op === "move") return [{ from: parsePointer(step.from), to: parsePointer(step.to) }];
  const path = parsePointer(step.path);
  const pieces = pieceFields(step)?.map(parsePointer);
  if (pieces && step.op === "join") return pieces.map((from) => ({ from, to: path }));
  if (pieces?.[0]) return [{ from: path, to: pieces[0] }];
  if (step.op === "wrap") return [{ from: path, to: [...path, EVERY_ITEM] }];
  return step.op === "unwrap" || step.op === "join" ? [{ from: [...path, EVERY_ITEM], to: path }] : [];
}

function removes(step: MigrationStep, path: DataPath): boolean {
  return step.op === "remove" && startsWith(path, parsePointer(step.path));
}
