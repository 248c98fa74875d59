import {
  canonicalJson,
  exactDouble,
  type JsonValue,
  parsePointer,
  scaleDecimal,
  startsWith,
} from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { unitingMoves } from "./list-fields.js";
import { type Migration, type MigrationStep, pathBefore, SCALAR_TYPES } from "./migration.js";
import { Outline } from "./outline.js";

/** What the older schema declared for the value that a step finds at a pointer. */
type Lookup = (pointer: string) => Outline | undefined;

/** A field that holds a value between two steps. No schema declares it. */
const SPARE_KEY = "\u0000moving";

/**
 * The steps that lead back. What `remove` dropped stays absent, and values that `map` merged stay merged.
 * Without the older schema, only the steps that change where a value is are undone for certain.
 */
export function invertMigration(steps: Migration, older?: SchemaObject): Migration {
  const outline = older && new Outline(older);
  const uniting = outline ? unitingMoves(outline, steps) : [];
  const inverses = steps.map((step, index) => {
    const lookup: Lookup = (pointer) => {
      const origin = pathBefore(parsePointer(pointer), steps.slice(0, index));
      return origin && outline?.at(origin);
    };
    const isRequired = (pointer: string): boolean => {
      const origin = pathBefore(parsePointer(pointer), steps.slice(0, index)) ?? [];
      return outline?.at(origin.slice(0, -1))?.required.includes(origin.at(-1) ?? "") ?? false;
    };
    if (outline === undefined && step.op === "move") return [{ ...step, from: step.to, to: step.from }];
    // A united value stays where it is, unless the older schema needs it in the other field only.
    if (step.op === "move" && uniting.includes(step) && (!isRequired(step.from) || isRequired(step.to)))
      return [];
    return outline === undefined && step.op === "default" ? [] : invertStep(step, lookup);
  });
  return inverses.reverse().flat();
}

function invertStep(step: MigrationStep, lookup: Lookup): Migration {
  switch (step.op) {
    case "move":
      return invertMove(step);
    case "remove":
      return [];
    case "default":
      return lookup(step.path) ? [] : [{ op: "remove", path: step.path }];
    case "wrap":
      return [{ op: "unwrap", path: step.path }];
    case "unwrap":
      return [{ op: "wrap", path: step.path }];
    case "scale": {
      const { path, by, per = 1 } = step;
      const reciprocal = exactDouble(scaleDecimal(per, { by: 1, per: by }) ?? "");
      return [
        reciprocal === undefined
          ? { op: "scale", path, by: per, per: by }
          : { op: "scale", path, by: reciprocal },
      ];
    }
    case "split":
    case "join": {
      const [sources, targets] =
        step.op === "split" ? [[step.path], step.fields] : [step.fields, [step.path]];
      const overlaps = (a: string, b: string) => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
      // The step emptied its sources, so a value that is there now belongs to a newer field of the same name.
      const reused = sources?.filter((source) => targets?.every((target) => !overlaps(source, target))) ?? [];
      return [
        ...reused.map((path) => ({ op: "remove", path }) as const),
        { ...step, op: step.op === "split" ? "join" : "split" },
      ];
    }
    case "map":
      return invertMap(step, lookup(step.path));
    case "convert": {
      const types = lookup(step.path)?.types ?? [];
      const to = SCALAR_TYPES.find((type) => types.includes(type));
      return to === undefined || types.includes(step.to) ? [] : [{ op: "convert", path: step.path, to }];
    }
  }
}

function invertMove({ from, to }: { from: string; to: string }): Migration {
  const [source, target] = [parsePointer(from), parsePointer(to)];
  const back: MigrationStep = { op: "move", from: to, to: from };
  if (startsWith(source, target)) return [back];
  if (startsWith(target, source)) {
    if (source.length === 0 || source.at(-1) === "*") return [back];
    // The value was nested under its own name, so whatever is beside it now was added since.
    const spare = from + SPARE_KEY;
    return [
      { op: "move", from: to, to: spare },
      { op: "remove", path: from },
      { op: "move", from: spare, to: from },
    ];
  }
  // The move emptied `from`, so a value that is there now belongs to a newer field of the same name.
  return [{ op: "remove", path: from }, back];
}

function invertMap(
  { path, values }: Extract<MigrationStep, { op: "map" }>,
  before: Outline | undefined,
): Migration {
  const keyOf = (value: unknown) => (typeof value === "string" ? value : canonicalJson(value));
  const listed = new Map(before?.values.map((value) => [keyOf(value), value as JsonValue]));
  const origins = new Map<string, JsonValue[]>();
  for (const [key, value] of listed) if (!Object.hasOwn(values, key)) origins.set(key, [value]);
  for (const [key, value] of Object.entries(values)) {
    const old = listed.has(key) ? (listed.get(key) ?? null) : readKey(key, before?.types ?? ["string"]);
    origins.set(keyOf(value), [...(origins.get(keyOf(value)) ?? []), old]);
  }
  const targets = new Set(Object.values(values).map(keyOf));
  const entries = [...origins].flatMap(([key, [old, ...others]]) =>
    old !== undefined && others.length === 0 && targets.has(key) ? [[key, old] as const] : [],
  );
  return entries.length > 0 ? [{ op: "map", path, values: Object.fromEntries(entries) }] : [];
}

/** The keys of `values` are text, whatever the type of the values that they stand for. */
function readKey(key: string, types: readonly string[]): JsonValue {
  if (key === "null" && types.includes("null")) return null;
  if ((key === "true" || key === "false") && types.includes("boolean")) return key === "true";
  const isNumeric = types.includes("number") || types.includes("integer");
  return isNumeric && String(Number(key)) === key ? Number(key) : key;
}
