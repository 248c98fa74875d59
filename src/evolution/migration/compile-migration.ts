import {
  type DataPath,
  EVERY_ITEM,
  exactDouble,
  GedankenError,
  getField,
  isList,
  isObject,
  isSameJson,
  parsePointer,
  scaleDecimal,
  setField,
  showValue,
  startsWith,
  toPointer,
} from "../../base/index.js";
import type { Migration, MigrationStep, ScalarType } from "./migration.js";

/** Gives the value that takes the place of its argument. `undefined` stands for an absent field, in and out. */
type ValueRewrite = (value: unknown) => unknown;

/** A step's refusal on its way up to the root. Its path is gathered then, so that a record that fits pays nothing. */
class StepRefusal extends Error {
  readonly keys: string[];

  constructor(message: string, keys: DataPath = []) {
    super(message);
    this.keys = [...keys];
  }
}

/**
 * Turns checked steps into a function, which may change its argument. A path that a record lacks is left alone.
 * Where a step would overwrite or garble a value, the function throws `migration_failed`.
 */
export function compileMigration(steps: Migration): (value: unknown) => unknown {
  const rewrites = steps.map(compileStep);
  return (record) => {
    let value = record;
    try {
      for (const rewrite of rewrites) value = keep(rewrite(value));
      return value;
    } catch (error) {
      if (!(error instanceof StepRefusal)) throw error;
      const issue = { code: "migration_failed", path: toPointer(error.keys), message: error.message };
      throw new GedankenError(
        "migration_failed",
        `The migration stopped at ${issue.path || "the root"}: ${issue.message}`,
        {
          issues: [issue],
        },
      );
    }
  };
}

/** Gives the function that rewrites each value at `path` in place. */
export function compileRewrite(path: DataPath, rewrite: ValueRewrite): (value: unknown) => unknown {
  // An item of a list cannot be absent.
  return at(path, path.at(-1) === EVERY_ITEM ? (item) => rewrite(item) ?? item : rewrite);
}

function compileStep(step: MigrationStep): ValueRewrite {
  if (step.op === "move") return compileMove(parsePointer(step.from), parsePointer(step.to));
  if ((step.op === "split" || step.op === "join") && step.fields) return compilePieces(step, step.fields);
  return at(parsePointer(step.path), compileLeaf(step));
}

function compileLeaf(step: Exclude<MigrationStep, { op: "move" }>): ValueRewrite {
  switch (step.op) {
    case "remove":
      return () => undefined;
    case "default": {
      const fresh = copier(step.value);
      return (value) => (value === undefined ? fresh() : value);
    }
    case "wrap":
      return (value) => (value === undefined || value === null ? value : [value]);
    case "unwrap":
      return (value) => {
        if (!Array.isArray(value)) return value;
        if (value.length > 1)
          throw new StepRefusal(`unwrap would keep one of ${value.length} items. Keep this a list.`);
        return value[0] as unknown;
      };
    case "map": {
      const replacements = new Map(Object.entries(step.values).map(([old, value]) => [old, copier(value)]));
      return (value) => {
        if (value === undefined) return value;
        const fresh = replacements.get(typeof value === "string" ? value : JSON.stringify(value));
        return fresh ? fresh() : value;
      };
    }
    case "convert":
      return (value) => {
        if (value === undefined || value === null) return value;
        const converted = convertValue(value, step.to);
        if (converted !== undefined) return converted;
        throw new StepRefusal(
          `${showValue(value)} has no exact form as ${step.to}. Map it in an earlier step, or keep the type.`,
        );
      };
    case "scale":
      return (value) => {
        if (value === undefined || value === null) return value;
        const scaled =
          typeof value === "number" || typeof value === "string" ? scaleDecimal(value, step) : undefined;
        const result = scaled !== undefined && typeof value === "number" ? exactDouble(scaled) : scaled;
        if (result !== undefined) return result;
        throw new StepRefusal(
          scaled === undefined
            ? `${showValue(value)} cannot be scaled exactly. Map it in an earlier step.`
            : `${showValue(value)} scales to ${scaled}, which has more digits than a number holds. Convert it to string first.`,
        );
      };
    case "split":
      return (value) => (typeof value === "string" ? splitText(value, step.separator) : value);
    case "join":
      return (value) => {
        if (!isList(value)) return value;
        const garbled = value.find((item) => typeof item !== "string" || item.includes(step.separator));
        if (garbled === undefined) return value.join(step.separator);
        throw new StepRefusal(
          `join takes texts without the separator, and not ${showValue(garbled)}. Convert or map it in an earlier step.`,
        );
      };
  }
}

function compileMove(from: DataPath, to: DataPath): ValueRewrite {
  const fork = from.findIndex((key, index) => key !== to[index]);
  const shared = fork === -1 ? from : from.slice(0, fork);
  const [source, target] = [from.slice(shared.length), to.slice(shared.length)];
  if (startsWith(from, to)) return at(shared, (value) => lift(value, source));
  let taken: unknown;
  const take = at(source, (value) => void (taken = value));
  return at(shared, (value) => {
    taken = undefined;
    const rest = take(value);
    return taken === undefined ? rest : put(rest, target, 0, taken);
  });
}

/** A `split` of one text into fields, or a `join` of them. Each takes its sources out first, so a name can be reused. */
function compilePieces(
  { op, path, separator }: Extract<MigrationStep, { separator: string }>,
  fields: readonly string[],
): ValueRewrite {
  const item = parsePointer(path).slice(0, parsePointer(path).lastIndexOf(EVERY_ITEM) + 1);
  const [whole, pieces] = [[path], fields].map((pointers) =>
    pointers.map((one) => parsePointer(one).slice(item.length)),
  );
  const [sources = [], targets = []] = op === "split" ? [whole, pieces] : [pieces, whole];
  return at(item, (given) => {
    const taken: (string | null)[] = [];
    const take = (value: unknown): undefined => {
      if (typeof value === "string" || value === null) taken.push(value);
      else if (value !== undefined)
        throw new StepRefusal(
          `${op} takes text, and not ${showValue(value)}. Convert it in an earlier step.`,
        );
    };
    let rest = sources.reduce((value, source) => at(source, take)(value), given);
    if (taken.length === 0) return rest;
    // Joining all the fields of an object leaves it empty, and the text may then take its place.
    for (const target of targets)
      rest = at(target, (value) => (op === "join" && isEmptied(value) ? undefined : value))(rest);
    const texts = taken.filter((text) => text !== null);
    const text = texts.length > 0 ? texts.join(separator) : null;
    const values = text === null ? targets.map(() => null) : splitText(text, separator, targets.length);
    return values.reduce((parent, value, index) => put(parent, targets[index] ?? [], 0, value, op), rest);
  });
}

/** The last of `count` pieces keeps the rest of the text. Without a count, the empty text has no pieces. */
function splitText(text: string, separator: string, count = Infinity): string[] {
  const pieces = text === "" && count === Infinity ? [] : text.split(separator);
  return pieces.length <= count
    ? pieces
    : [...pieces.slice(0, count - 1), pieces.slice(count - 1).join(separator)];
}

function isEmptied(value: unknown): boolean {
  return isObject(value) && Object.keys(value).length === 0;
}

function put(parent: unknown, path: DataPath, depth: number, value: unknown, op = "move"): unknown {
  const key = path[depth];
  if (key === undefined && parent === undefined) return value;
  if (key === undefined && op === "move") return unite(parent, value, path);
  const object = parent === undefined ? {} : parent;
  if (key === undefined || !isObject(object))
    throw new StepRefusal(
      `${op} would overwrite ${showValue(parent)}. Move or remove that in an earlier step.`,
      path.slice(0, depth),
    );
  setField(object, key, put(getField(object, key), path, depth + 1, value, op));
  return object;
}

/** One value for two that state the same fact. Null gives way to a value, and objects are united field by field. */
function unite(kept: unknown, moved: unknown, path: DataPath): unknown {
  if (kept === undefined || kept === null) return moved;
  if (moved === null || isSameJson(kept, moved)) return kept;
  if (!isObject(kept) || !isObject(moved))
    throw new StepRefusal(
      `move would overwrite ${showValue(kept)} with ${showValue(moved)}. Correct one of them, or remove one in an earlier step.`,
      path,
    );
  for (const [key, value] of Object.entries(moved))
    setField(kept, key, unite(getField(kept, key), value, [...path, key]));
  return kept;
}

/** Puts a nested value in the place of the objects around it, which must hold nothing else. */
function lift(outer: unknown, path: DataPath): unknown {
  let inner = outer;
  let other: string | undefined;
  for (const key of path) {
    if (!isObject(inner) || !Object.hasOwn(inner, key)) return outer;
    other ??= Object.keys(inner).find((name) => name !== key);
    inner = inner[key];
  }
  if (other === undefined) return inner;
  throw new StepRefusal(
    `move would drop the field ${showValue(other)}. Move or remove that in an earlier step.`,
  );
}

function at(path: DataPath, rewrite: ValueRewrite): ValueRewrite {
  return path.reduceRight((inner, key) => under(key, inner), rewrite);
}

function under(key: string, rewrite: ValueRewrite): ValueRewrite {
  const position = /^\d+$/.test(key) ? Number(key) : Infinity;
  return (parent) => {
    let index: number | undefined;
    try {
      if (isObject(parent)) {
        const before = getField(parent, key);
        const after = rewrite(before);
        if (after === before) return parent;
        if (after === undefined) delete parent[key];
        else setField(parent, key, after);
      } else if (Array.isArray(parent)) {
        const end = key === EVERY_ITEM ? parent.length : Math.min(position + 1, parent.length);
        for (index = key === EVERY_ITEM ? 0 : position; index < end; index++)
          parent[index] = keep(rewrite(parent[index]));
      }
      return parent;
    } catch (error) {
      if (error instanceof StepRefusal) error.keys.unshift(String(index ?? key));
      throw error;
    }
  };
}

/** Only a field can be absent: an item or a whole record cannot. */
function keep(value: unknown): unknown {
  if (value === undefined) throw new StepRefusal("the step would leave no value here. Keep this as it is.");
  return value;
}

/** Later steps change values in place, so no two records may share one. */
function copier(value: unknown): () => unknown {
  if (typeof value !== "object" || value === null) return () => value;
  const json = JSON.stringify(value);
  return () => JSON.parse(json) as unknown;
}

/** The same value in another type, or `undefined` where something would be lost, as the zeros of "007" would. */
function convertValue(value: unknown, to: ScalarType): string | number | boolean | undefined {
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") return undefined;
  switch (to) {
    case "string":
      return String(value);
    case "number":
    case "integer": {
      const number = typeof value === "string" ? exactDouble(value) : Number(value);
      return to === "number" || Number.isInteger(number) ? number : undefined;
    }
    case "boolean":
      if (value === true || value === "true" || value === 1) return true;
      return value === false || value === "false" || value === 0 ? false : undefined;
  }
}
