import {
  bareKey,
  childPointer,
  copyJson,
  type DataPath,
  EVERY_ITEM,
  GedankenError,
  getField,
  groupBy,
  isObject,
  type JsonObject,
  type JsonValue,
  parsePointer,
  setField,
  showValue,
  toPointer,
} from "../../base/index.js";
import {
  alternativesOf,
  convertScalar,
  currencyKey,
  type Row,
  type Spelling,
  type Spellings,
  splitUnit,
  type Wanted,
  wantedBy,
} from "../../documents/index.js";
import {
  compileMigration,
  compileRewrite,
  listFields,
  type Migration,
  type MigrationStep,
  Outline,
  pathAfter,
  pathBefore,
} from "../../evolution/index.js";
import type { JsonSchema, SchemaObject } from "../../schema/model/index.js";
import type { Mapping } from "../../store/index.js";
import { percentScaler } from "./percent-scaler.js";

const MAX_FIELDS = 20_000;

export interface MappedRow {
  readonly data: Record<string, unknown>;
  /** The columns that no step has used or removed. */
  readonly extras: JsonObject | undefined;
}

interface Column {
  /** Its name in this table. */
  readonly name: string;
  /** Its name in the mapping, which may differ in case or punctuation. */
  readonly mapped: string;
  /** Its key once the leading renames are made. Undefined if they remove it. */
  readonly key: string | undefined;
  readonly spelling: Spelling | undefined;
  /** It is only shown to the model for `ask` fields, and is no part of the record. */
  readonly isOnlyAsked: boolean;
}

/**
 * Gives the function from a row to the record's data, with each cell converted by its column's spelling and its field's
 * type. That function throws `migration_failed` or `invalid_document` for a row that it cannot map.
 */
export function compileMapping(
  mapping: Mapping,
  schema: SchemaObject,
  table: {
    readonly columns: readonly string[];
    readonly areKeys: boolean;
    readonly spellings: Spellings;
    readonly sample: readonly Row[];
    spellingOf(values: readonly string[]): Spelling | undefined;
    naturalType(column: string): Wanted | undefined;
  },
): (row: Row) => MappedRow {
  const names = namesIn(mapping, table.columns);
  const outline = new Outline(schema);
  const isField = (mapped: string): boolean =>
    outline.at(pathAfter([mapped], mapping.steps)?.slice(0, 1) ?? [""]) !== undefined;
  const asked = new Set(mapping.ask?.flatMap(({ columns }) => columns));
  const { keys, steps, touched } = foldRenames(
    [...mapping.columns, ...mapping.columns.map(currencyKey)],
    mapping.steps,
  );
  const columns = table.columns.map((name): Column => {
    const mapped = names.get(name) ?? name;
    const key = keys.has(mapped) ? keys.get(mapped) : mapped;
    const isOnlyAsked =
      asked.has(mapped) && pathAfter([mapped], mapping.steps)?.join() === mapped && !isField(mapped);
    return { name, mapped, key, spelling: getField(table.spellings, name) ?? {}, isOnlyAsked };
  });
  const readers = columns.flatMap((column) =>
    column.key === undefined || column.isOnlyAsked ? [] : cellReader(column),
  );
  const migrate = compileMigration(steps);
  const isCut = (mapped: string): boolean =>
    mapping.steps.some(
      (step, index) =>
        step.op === "split" &&
        pathBefore(parsePointer(step.path), mapping.steps.slice(0, index))?.[0] === mapped,
    );
  const converters = leavesOf(outline, schema).flatMap(({ path, wanted }) => {
    const origin = pathBefore(path, mapping.steps);
    const { name = "", spelling } = columns.find(({ mapped }) => mapped === origin?.[0]) ?? {};
    if (origin?.length === 1 && spelling !== undefined && !isCut(origin[0]!)) {
      const about = { key: name, spelling };
      return compileRewrite(path, (value) => (isScalar(value) ? convertScalar(value, wanted, about) : value));
    }
    let about: Parameters<typeof convertScalar>[2];
    return compileRewrite(path, (value) => {
      if (typeof value === "string" && (wanted.number || wanted.date))
        about ??= { key: path.at(-1), spelling: table.spellingOf(textsAt(path)) };
      return isScalar(value) ? convertScalar(value, wanted, about) : value;
    });
  });
  const declared = new Set(Object.keys(schema.properties ?? {}));
  const takesAnyKey =
    declared.size === 0 || isObject(schema.additionalProperties) || "patternProperties" in schema;
  const requiredNullable = (schema.required ?? []).filter((key) =>
    outline.child(key)?.types.includes("null"),
  );

  function cellReader(column: Column): (cell: JsonValue, into: Record<string, unknown>) => void {
    const { name, mapped, key = "", spelling } = column;
    const isScaled = steps.some(
      (step, index) =>
        (step.op === "scale" || (step.op === "convert" && step.to !== "string" && step.to !== "boolean")) &&
        pathBefore(parsePointer(step.path), steps.slice(0, index))?.join() === key,
    );
    const field = outline.at(pathAfter([mapped], mapping.steps) ?? [""]);
    // An extra may become a field, which then has the type of its values.
    const isExtra = field === undefined && key === mapped && !touched.has(key);
    const wanted = isScaled ? NUMBER : isExtra ? table.naturalType(name) : undefined;
    const isNumber = wanted?.number ?? field?.types.some((type) => type === "number" || type === "integer");
    const checkUnit = isNumber && spelling?.unit !== undefined && unitChecker(column, { isExtra });
    const rescale =
      isNumber && percentScaler(name, { own: spelling, mapped: getField(mapping.spellings ?? {}, mapped) });
    return (cell, into) => {
      if (checkUnit && typeof cell === "string") checkUnit(cell, into);
      const value = wanted && isScalar(cell) ? convertScalar(cell, wanted, { key: name, spelling }) : cell;
      const scaled =
        rescale && isScalar(cell) ? rescale(cell, convertScalar(cell, NUMBER, { spelling })) : undefined;
      if (value !== undefined) setField(into, key, scaled ?? value);
    };
  }

  /** Passes on a cell's currency, and refuses a cell in another unit than the mapping's: its bare number would mislead. */
  function unitChecker({ name, mapped, spelling }: Column, { isExtra }: { isExtra: boolean }) {
    const beside = currencyKey(mapped);
    const key = table.columns.includes(currencyKey(name)) ? undefined : keys.get(beside);
    const { unit: expected = spelling?.unit, percent } = getField(mapping.spellings ?? {}, mapped) ?? {};
    const takesBare = expected !== "%" || percent !== undefined;
    const isKept = key !== undefined && (isExtra || isField(beside));
    return (cell: string, into: Record<string, unknown>): void => {
      const unit =
        splitUnit(cell)?.unit ?? (!takesBare && /^-?\d*[.,]?\d*[1-9]/.test(cell) ? "no unit" : undefined);
      if (unit === undefined) return;
      if (unit !== expected && !(isKept && unit !== "%" && expected !== "%"))
        throw new GedankenError(
          "invalid_document",
          `${showValue(cell)} in the column ${showValue(name)} has ${unit}, and ${expected === "mixed" ? "other cells have other units" : `the mapping is for ${expected}`}. Map ${childPointer("", beside)} to a field, or keep the column as text.`,
        );
      if (unit !== "%" && key !== undefined) setField(into, key, unit);
    };
  }

  const read = columns.filter(({ key, isOnlyAsked }) => key !== undefined && !isOnlyAsked);
  function unconverted({ value }: Row): Record<string, unknown> {
    const data: Record<string, unknown> = {};
    for (const [index, { name }] of read.entries()) {
      const cell = getField(value, name);
      // An empty cell is no value, but an empty string in a JSON or YAML object is one.
      if (cell !== undefined && (cell !== "" || table.areKeys))
        readers[index]!(typeof cell === "object" ? (copyJson(cell) as JsonValue) : cell, data);
    }
    return steps.length > 0 ? (migrate(data) as typeof data) : data;
  }

  /** What the sample's rows have for a field that is nested in a column or cut from one, and so has a spelling of its own. */
  function textsAt(path: DataPath): string[] {
    const texts: string[] = [];
    const collect = compileRewrite(path, (value) => (typeof value === "string" && texts.push(value), value));
    for (const row of table.sample) {
      try {
        collect(unconverted(row));
      } catch (error) {
        if (!(error instanceof GedankenError)) throw error;
      }
    }
    return texts;
  }

  return (row) => {
    const data = unconverted(row);
    for (const convert of converters) convert(data);
    for (const key of requiredNullable) data[key] ??= null;
    let extras: Record<string, JsonValue> | undefined;
    if (!takesAnyKey)
      for (const key in data) if (!declared.has(key)) setField((extras ??= {}), key, data[key] as JsonValue);
    if (extras === undefined) return { data, extras };
    const own: typeof data = {};
    for (const key in data) if (declared.has(key)) setField(own, key, data[key]);
    return { data: own, extras };
  };
}

const NUMBER: Wanted = { text: false, date: false, number: true, fraction: true, boolean: false };

/** For each of a table's columns, the mapping's spelling of it. */
export function namesIn(
  { columns: mapped }: Pick<Mapping, "columns">,
  columns: readonly string[],
): Map<string, string> {
  const free = groupBy(
    mapped.filter((name) => !columns.includes(name)),
    bareKey,
  );
  return new Map(
    columns.map((name) => [name, mapped.includes(name) ? name : (free.get(bareKey(name))?.shift() ?? name)]),
  );
}

/** Most steps only rename or remove a column, which costs nothing if the row is built under the new keys at once. */
function foldRenames(
  columns: readonly string[],
  all: Migration,
): { keys: Map<string, string | undefined>; steps: Migration; touched: ReadonlySet<string> } {
  const keys = new Map<string, string | undefined>(columns.map((name) => [name, name]));
  const holders = new Map(columns.map((name) => [name, name]));
  const steps: MigrationStep[] = [];
  const touched = new Set<string>();
  for (const step of all) {
    const pointers =
      step.op === "move"
        ? [step.from, step.to]
        : [step.path, ...("fields" in step ? (step.fields ?? []) : [])];
    const paths = pointers.map(parsePointer);
    const [from = "", to] = paths.map(([key = ""]) => key);
    const column = holders.get(from);
    const isPlain =
      (step.op === "move" || step.op === "remove") &&
      paths.every((path) => path.length === 1 && !touched.has(path[0]!));
    if (isPlain && column !== undefined && (to === undefined || !holders.has(to))) {
      holders.delete(from);
      keys.set(column, to);
      if (to !== undefined) holders.set(to, column);
    } else {
      steps.push(step);
      for (const [key = ""] of paths) touched.add(key);
    }
  }
  return { keys, steps, touched };
}

/** The fields that take only some types of scalar, to which a cell is converted. */
function leavesOf(outline: Outline, root: SchemaObject): { path: DataPath; wanted: Wanted }[] {
  const fields = listFields(outline, MAX_FIELDS).fields.map(({ path }) => path);
  const paths = [...fields, ...fields.map((path) => [...path, EVERY_ITEM])];
  return [...new Map(paths.map((path) => [toPointer(path), path])).values()].flatMap((path) => {
    const alternatives = (outline.at(path)?.schemas ?? []).flatMap((schema) =>
      alternativesOf(schema as JsonSchema, root),
    );
    const wanted = wantedBy(alternatives);
    const isAny = alternatives.some(
      (schema) => !["type", "enum", "const"].some((keyword) => keyword in schema),
    );
    return isAny || !Object.values(wanted).includes(true) ? [] : { path, wanted };
  });
}

function isScalar(value: unknown): value is string | number | boolean {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}
