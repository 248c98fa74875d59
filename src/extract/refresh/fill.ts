// A run that fills in records: it asks only for the fields that a type has gained since they were extracted.
import { type DataPath, EVERY_ITEM, isObject, type Issue, parsePointer } from "../../base/index.js";
import {
  invalidAnswer,
  type Judge,
  MEND_ANSWER,
  type OutputPolicy,
  OutputRun,
  Refused,
  runChecks,
  runVerifiers,
  type ValidAnswer,
  type VerifierFailure,
} from "../../capabilities/index.js";
import type { OutputType } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { label } from "../../store/versions/index.js";

export interface Fill {
  /** The fields to ask for, as JSON Pointers with `*` for the items of a list. */
  readonly paths: readonly string[];
  /** Fields that are asked for again, only to tell which record or list item an answer is about. */
  readonly keys: readonly string[];
  /** How many records the document gave. */
  readonly records: number;
  /** For each answer, the record that it is about, if one is found. */
  readonly complete: (answers: readonly unknown[]) => readonly (FilledRecord | undefined)[];
}

/** A record's data without and with an answer's values. */
interface FilledRecord {
  readonly before: unknown;
  readonly after: unknown;
}

/** What sets such a run apart. Which record an answer fills in is known only once the answers of all parts are there. */
export function fillPolicy(fill: Fill, { isPart }: { isPart?: boolean }): Partial<OutputPolicy> {
  return {
    briefing: describeFill(fill),
    outcome: undefined,
    keepsExtras: false,
    narrow: (type) => narrowed(type, fillSchema(fill, type.jsonSchema), (issue) => concernsFill(fill, issue)),
    checker(run, answers) {
      const records = isPart ? [] : fill.complete(answers.map(({ data }) => data));
      return async (answer) => {
        const record = records[answers.indexOf(answer)];
        return record ? checkFilled(run, answer, record) : [];
      };
    },
  };
}

/** Shows the model `jsonSchema`, and holds against an answer only those of the type's issues that matter. */
export function narrowed(
  type: OutputType,
  jsonSchema: SchemaObject,
  matters: (issue: Issue) => boolean,
): Judge {
  return {
    jsonSchema,
    validate(value) {
      const verdict = type.validate(value);
      const issues = verdict.ok ? [] : verdict.issues.filter(matters);
      return issues.length > 0 ? { ok: false, issues } : { ok: true, value };
    },
  };
}

function describeFill({ paths, keys, records }: Fill): string {
  return [
    `This document has given ${records} record${records === 1 ? "" : "s"} of this type already, and the type has gained fields since.`,
    `Answer once for each record, with only these fields: ${paths.join(", ")}.`,
    keys.length > 0 && `Beside them give ${keys.join(", ")}, to say which record or item you mean.`,
    "Leave out a field that the document does not state, even if that leaves the answer empty.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The part of a schema that a fill asks for. */
function fillSchema({ paths, keys }: Fill, schema: SchemaObject): SchemaObject {
  return narrow(schema, [...paths, ...keys].map(parsePointer));
}

/** A subschema that is reached by a reference or through a union is kept whole. */
function narrow(schema: SchemaObject, paths: readonly DataPath[]): SchemaObject {
  if (paths.some(({ length }) => length === 0)) return schema;
  const below = (key: string) => paths.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
  const { required, properties, items, ...rest } = schema;
  const asked = Object.entries(properties ?? {}).flatMap(([key, field]) =>
    below(key).length === 0 ? [] : [[key, isObject(field) ? narrow(field, below(key)) : field] as const],
  );
  return {
    ...rest,
    ...(properties && { properties: Object.fromEntries(asked) }),
    ...(items !== undefined && { items: isObject(items) ? narrow(items, below(EVERY_ITEM)) : items }),
  };
}

/** Whether an issue of an answer matters. Other fields are never copied from it, and may be missing. */
function concernsFill({ paths }: Fill, { code, path }: Issue): boolean {
  if (code === "missing_field") return false;
  if (code === "unknown_field") return true;
  const at = parsePointer(path);
  return paths.map(parsePointer).some((asked) => {
    const isOnTheWay = at.every((key, depth) => [key, EVERY_ITEM, undefined].includes(asked[depth]));
    return isOnTheWay && (at.length >= asked.length || code === "wrong_type");
  });
}

/** The model cannot change a record's other values, so it is not blamed for an issue or a failure that the record had before. */
async function checkFilled(
  run: OutputRun,
  answer: ValidAnswer,
  { before, after }: FilledRecord,
): Promise<VerifierFailure[]> {
  const { type } = answer;
  const [older, newer] = [type.validate(before), type.validate(after)];
  if (newer.ok) {
    const excused = async () => (older.ok ? runVerifiers(run, { ...answer, output: older.value }) : []);
    return runChecks(run, { ...answer, output: newer.value }, { excused });
  }
  const known = new Set(older.ok ? [] : older.issues.map(({ code, path }) => code + path));
  const issues = newer.issues.filter(({ code, path }) => !known.has(code + path));
  if (issues.length === 0) return [];
  throw new Refused(invalidAnswer(label(type), issues), MEND_ANSWER);
}
