import { bareKey, GedankenError, getField, isList, isObject } from "../../base/index.js";
import { type AnswerTask, FINAL_RESULT } from "../../capabilities/index.js";
import { type Content, type Fields, fieldsOf, isFields } from "../../documents/content/index.js";
import {
  chooseType,
  freeName,
  guessKind,
  type KeySet,
  type Shape,
  shapeOf,
  tellingKeys,
} from "../../documents/profile/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { Message } from "../client/history.js";
import { alignFields, alignShape } from "./align-fields.js";
import { describeField, reasonForType, reasonForVersion, typeDescription } from "./explain.js";
import { toAnswer } from "./to-answer.js";
import { type Widened, widenSchema } from "./widen-schema.js";

export const AUTHOR = "author_output_schema";
const LIST = "list_output_schemas";
export const USE = "use_output_schema";
const MAX_OPENED = 3;

export interface PlannedCall {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** One document, and where the work on it stands. */
interface Assignment {
  readonly task: AnswerTask;
  readonly content: Content;
  readonly source: string | undefined;
  /** The messages since the prompt. */
  readonly history: readonly Message[];
}

/** Where no type can change, the answer is the part of the document that its type asks for. */
export function answerFixedType(content: Content, { types }: AnswerTask): PlannedCall[] {
  const name = types.size > 1 ? chooseType(keySetOf(content, undefined), types) : [...types.keys()][0];
  if (name === undefined)
    throw new GedankenError(
      "offline_model_stuck",
      "No type on offer is like this input, and the offline model may not write one.",
    );
  const schema = types.get(name) ?? {};
  const value = isFields(content.value) ? alignFields(content.value, content, schema) : content.value;
  return [
    {
      tool: FINAL_RESULT,
      input: { ...(types.size > 1 && { name }), data: toAnswer(value, schema, { project: true }) },
    },
  ];
}

/**
 * Answers with the type for the document's kind. A type that is missing or too narrow is first written or widened for
 * all the documents of that kind in the input or, with `isAlone`, for this one only.
 */
export function answerAndAuthor(assignment: Assignment, { isAlone }: { isAlone: boolean }): PlannedCall[] {
  const { task, content, source, history } = assignment;
  const kind = task.background?.isProse ? undefined : task.background?.kind;
  const keySet = kind ?? keySetOf(content, source);
  const renamed = task.successorOf?.(keySet.guess.name);
  const chosen = chooseType(
    renamed ? { ...keySet, guess: { ...keySet.guess, name: renamed } } : keySet,
    task.types,
  );
  const search = chosen === undefined ? searchHiddenTypes(keySet, assignment) : [];
  if (search.length > 0) return search;

  const base = chosen === undefined ? undefined : task.types.get(chosen);
  const name = chosen ?? freeName(keySet.guess.name, tellingKeys(keySet.keys), new Set(task.types.keys()));
  const own = fitDocument(base, content);
  const fits = base !== undefined && own.widenings.length === 0;
  const wantsKind = !isAlone && (!fits || task.background?.addsAhead === true);
  const forKind = wantsKind ? fitKind(base, assignment) : undefined;
  // A field that came later would leave this document never asked for it. Any other change can wait for one that needs it.
  if (fits && !forKind?.widenings.some((widening) => widening.kind === "added")) {
    // A draft of the run's that was refused is still on offer.
    const backToBase = isAlone && history.some(hasAuthored) ? [{ tool: USE, input: { name } }] : [];
    return [...backToBase, answer(name, own)];
  }

  const fitted = forKind ?? own;
  const others = forKind && kind ? kind.documents - 1 : 0;
  const { schema, widenings } = fitted;
  const input =
    base === undefined
      ? {
          json_schema: { description: typeDescription(name), ...schema },
          reason: reasonForType(Object.keys(schema.properties ?? {}), { source, others }),
        }
      : { json_schema: schema, reason: reasonForVersion(widenings, { source, others }) };
  return [{ tool: AUTHOR, input: { name, ...input } }, answer(name, fitted)];
}

/** A schema, and the fields of a document that it has a place for. */
interface Fitted extends Widened {
  readonly fields: Fields;
}

function fitDocument(schema: SchemaObject | undefined, content: Content): Fitted {
  const given = fieldsOf(content);
  const fields =
    schema === undefined || content.namedBy === "key" ? given : alignFields(given, content, schema);
  return { fields, ...widenSchema(schema, shapeOf(fields), (path) => describeField(path, content)) };
}

/** The same for the document together with the others of its kind. Undefined if there are none. */
function fitKind(base: SchemaObject | undefined, { task, content }: Assignment): Fitted | undefined {
  const { kind, isProse, promoteAfter = 0 } = task.background ?? {};
  if (isProse || kind?.shape === undefined || kind.documents < 2) return undefined;
  const naming = { namedBy: kind.namedBy, origins: new Map(kind.origins) };
  const shape = alignShape(kind.shape, kind.namedBy, base ?? {});
  const forKind = widenSchema(base, shape, (path) => describeField(path, naming));
  const { fields, schema, widenings } = fitDocument(forKind.schema, content);
  // The store itself keeps rare keys out of a type that exists.
  const fewest = base === undefined ? Math.min(promoteAfter, kind.documents) : 0;
  return {
    fields,
    schema: withoutRareFields(schema, shape, fewest),
    widenings: [...forKind.widenings, ...widenings],
  };
}

function hasAuthored(message: Message): boolean {
  return message.role === "tool" && message.results.some(({ tool }) => tool === AUTHOR);
}

function withoutRareFields(schema: SchemaObject, { objects }: Shape, fewest: number): SchemaObject {
  const fields = Object.entries(schema.properties ?? {});
  const common = fields.filter(([key]) => (getField(objects?.fields ?? {}, key)?.count ?? 0) >= fewest);
  return common.length < fields.length ? { ...schema, properties: Object.fromEntries(common) } : schema;
}

function answer(name: string, { fields, schema }: Fitted): PlannedCall {
  return { tool: FINAL_RESULT, input: { name, data: toAnswer(fields, schema, { project: false }) } };
}

function keySetOf(content: Content, source: string | undefined): KeySet {
  const { blanks = [], heading } = content;
  const keys = Object.keys(fieldsOf(content));
  return { keys, blanks, guess: guessKind({ keys, heading, source }) };
}

/** Before a new name is made, the types that are not on offer are searched, and the likeliest are opened. */
export function searchHiddenTypes(
  { keys, guess }: KeySet,
  { task, history }: Pick<Assignment, "task" | "history">,
): PlannedCall[] {
  if (!task.hasHiddenTypes) return [];
  const result = history
    .flatMap((message) => (message.role === "tool" ? message.results : []))
    .findLast(({ tool }) => tool === LIST || tool === USE);
  if (result === undefined) return [{ tool: LIST, input: { query: [guess.name, ...keys].join(" ") } }];
  const listed: unknown = isObject(result.value) ? result.value.types : undefined;
  const telling = new Set(tellingKeys(keys).map(bareKey));
  return (isList(listed) ? listed.filter(isObject) : [])
    .map(({ name, fields }) => ({
      name: String(name),
      shared: (isList(fields) ? fields : []).filter((field) => telling.has(bareKey(String(field)))).length,
    }))
    .filter(
      ({ name, shared }) =>
        !task.types.has(name) && (shared > 0 || name === guess.name || telling.size === 0),
    )
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MAX_OPENED)
    .map(({ name }) => ({ tool: USE, input: { name } }));
}
