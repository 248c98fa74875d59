import {
  childPointer,
  EVERY_ITEM,
  getField,
  isList,
  isObject,
  type Issue,
  parsePointer,
  showValue,
  toPointer,
  type Verdict,
} from "../../base/index.js";
import { currencyKey, type Spellings } from "../../documents/index.js";
import {
  declares,
  type Migration,
  type MigrationStep,
  Outline,
  parseStep,
  pathAfter,
  pathBefore,
  stepIssues,
} from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { listNames } from "../versions/versions.js";

/** A migration from the shape of a table's rows to one version of a type. It is a file that people read and edit. */
export interface Mapping {
  readonly type: string;
  readonly version: number;
  /** The version's `createdAt`, by which it is still found after a merge. */
  readonly authoredAt?: string;
  readonly reason?: string;
  /** It serves any table with these columns, in any order or case. */
  readonly columns: readonly string[];
  /** From a row, as an object with a key for each column, to a record. */
  readonly steps: Migration;
  readonly ask?: readonly AskedFields[];
  /** By column: the decimal mark, date order and unit, for a table whose own cells are ambiguous. */
  readonly spellings?: Spellings;
}

/** Fields that need judgement. A model is asked for them, and is shown only `columns`. */
export interface AskedFields {
  readonly fields: readonly string[];
  readonly columns: readonly string[];
}

const KEYS = ["type", "version", "authoredAt", "reason", "columns", "steps", "ask", "spellings"];
const SPELLINGS: Readonly<Record<string, (value: unknown) => boolean>> = {
  decimalMark: (value) => value === "." || value === ",",
  dateOrder: (value) => value === "dmy" || value === "mdy",
  unit: (value) => typeof value === "string",
  percent: (value) => value === "fraction" || value === "number" || value === "unclear",
};

/** Checks the shape alone. `mappingIssues` checks it against a type. */
export function parseMapping(value: unknown): Verdict<Mapping> {
  const issues: Issue[] = [];
  const need = (isRight: boolean, path: string, message: string): void => {
    if (!isRight) issues.push({ code: "invalid_mapping", path, message });
  };
  const isTexts = (list: unknown): boolean =>
    isList(list) && list.length > 0 && list.every((each) => typeof each === "string");
  const given = isObject(value) ? value : {};
  const { type, version, authoredAt = "", reason = "", columns, steps, ask = [], spellings = {} } = given;
  for (const key of Object.keys(given))
    need(KEYS.includes(key), childPointer("", key), `A mapping has only ${KEYS.join(", ")}.`);
  for (const [key, text] of Object.entries({ type, authoredAt, reason }))
    need(typeof text === "string", `/${key}`, "Give it as text.");
  need(Number.isInteger(version), "/version", "Give the number of the type's version.");
  need(isTexts(columns), "/columns", "List the names of the table's columns.");
  need(isList(steps), "/steps", "Give a list of migration steps, which may be empty.");
  if (isList(steps)) issues.push(...steps.flatMap((step, index) => stepIssues(step, `/steps/${index}`)));
  need(
    isList(ask) && ask.every((each) => isObject(each) && isTexts(each.fields) && isTexts(each.columns)),
    "/ask",
    'Give a list such as [{"fields": ["/a_field"], "columns": ["A column"]}].',
  );
  const isSpelling = (each: unknown): boolean =>
    isObject(each) && Object.entries(each).every(([key, choice]) => getField(SPELLINGS, key)?.(choice));
  need(
    isObject(spellings) && Object.values(spellings).every(isSpelling),
    "/spellings",
    'For a column, give any of decimalMark ("." or ","), dateOrder ("dmy" or "mdy"), unit, and percent ("fraction", "number" or "unclear").',
  );
  if (issues.length > 0 || !isList(steps)) return { ok: false, issues };
  return { ok: true, value: { ...(given as unknown as Mapping), steps: steps.map(parseStep) } };
}

/** What keeps a mapping from leading to a type with this schema. A typo must not send a column to the extras. */
export function mappingIssues(
  { columns, steps, ask = [], spellings = {} }: Mapping,
  schema: SchemaObject,
): Issue[] {
  const issues: Issue[] = [];
  const refuse = (path: string, message: string): void =>
    void issues.push({ code: "invalid_mapping", path, message });
  const noColumn = (name: string): string =>
    `The table has no column ${showValue(name)}. It has ${listNames(columns)}.`;
  const outline = new Outline(schema);
  const noField = (pointer: string): string =>
    `${pointer} is no field of the type. It has ${listNames(outline.fields.map((field) => childPointer("", field)))}.`;
  const keys = new Set([...columns, ...columns.map(currencyKey)]);
  for (const [index, step] of steps.entries()) {
    const pieces = (step.op === "split" || step.op === "join" ? step.fields : undefined) ?? [];
    const own = step.op === "move" ? step.from : step.path;
    const [read, written] =
      step.op === "move"
        ? [[own], [step.to]]
        : step.op === "default"
          ? [[], [own]]
          : step.op === "join" && step.fields
            ? [pieces, [own]]
            : [[own], pieces];
    for (const [key = ""] of read.map(parsePointer))
      if (!keys.has(key)) refuse(`/steps/${index}`, noColumn(key));
    for (const pointer of written) {
      keys.add(parsePointer(pointer)[0] ?? "");
      const end = pathAfter(parsePointer(pointer), steps.slice(index + 1));
      if (end && !outline.at(end.slice(0, 1))) refuse(`/steps/${index}`, noField(toPointer(end)));
    }
  }
  for (const name of Object.keys(spellings))
    if (!columns.includes(name)) refuse(childPointer("/spellings", name), noColumn(name));
  for (const [index, asked] of ask.entries()) {
    for (const name of asked.columns)
      if (!columns.includes(name)) refuse(`/ask/${index}/columns`, noColumn(name));
    for (const pointer of asked.fields)
      if (
        !pointer.startsWith("/") ||
        parsePointer(pointer).includes(EVERY_ITEM) ||
        !declares(outline, parsePointer(pointer))
      )
        refuse(`/ask/${index}/fields`, noField(pointer));
  }
  return issues;
}

/** A mapping's own steps, and then those of its type's later steps that have something of its columns to work on. */
export function followedBy(
  { columns: own, steps: moves }: Pick<Mapping, "columns" | "steps">,
  steps: Migration,
): Migration {
  const columns = [...own, ...own.map(currencyKey)];
  const kept: MigrationStep[] = [];
  const isThere = (pointer: string): boolean => {
    const [top = ""] = parsePointer(pointer);
    const origin = pathBefore(parsePointer(pointer), [...moves, ...kept])?.[0];
    return (
      columns.includes(origin ?? "") ||
      kept.some((step) => parsePointer(step.op === "move" ? step.to : step.path)[0] === top)
    );
  };
  for (const step of steps) {
    const sources =
      step.op === "move" ? [step.from] : ((step.op === "join" ? step.fields : undefined) ?? [step.path]);
    if (step.op === "default" || sources.every(isThere)) kept.push(step);
  }
  return [...moves, ...kept];
}

/** A step to a line, so that a change shows as one in git. */
export function mappingText({ steps, ask = [], spellings = {}, ...head }: Mapping): string {
  const block = (open: string, items: readonly string[], close: string): string =>
    items.length === 0
      ? open + close
      : `${open}\n${items.map((item) => `    ${item}`).join(",\n")}\n  ${close}`;
  const pairs = (object: object): string[] =>
    Object.entries(object).flatMap(([key, value]) =>
      value === undefined ? [] : `${JSON.stringify(key)}: ${JSON.stringify(value)}`,
    );
  const list = (items: readonly object[]): string =>
    block(
      "[",
      items.map((item) => `{ ${pairs(item).join(", ")} }`),
      "]",
    );
  const lines = [
    ...pairs(head),
    `"steps": ${list(steps)}`,
    ...(ask.length > 0 ? [`"ask": ${list(ask)}`] : []),
    ...(Object.keys(spellings).length > 0 ? [`"spellings": ${block("{", pairs(spellings), "}")}`] : []),
  ];
  return `{\n${lines.map((line) => `  ${line}`).join(",\n")}\n}\n`;
}
