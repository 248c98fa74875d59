import {
  childPointer,
  type DataPath,
  getField,
  isList,
  isObject,
  type JsonValue,
  toPointer,
  valueAt,
} from "../../../base/index.js";
import { EVERY_ITEM, Outline } from "../../../evolution/index.js";
import type { SchemaObject } from "../../../schema/model/index.js";
import { annotationOf } from "../../field-values.js";

const MAX_CHOICES = 60;

/** A recursive type has no end of fields. */
export const MAX_INPUT_DEPTH = 4;

/** A value that a person can type. */
export interface FieldInput {
  /** In a form, it starts at the form's object. */
  readonly path: string;
  readonly types: readonly string[];
  /** The values that the schema lists for it. */
  readonly choices: readonly JsonValue[];
  readonly description?: string;
  /** Such as `date`. */
  readonly format?: string;
}

/** One line of a record as it is shown: a value, a container, or a declared field that the record leaves out. */
export interface RecordField extends FieldInput {
  /** The key or, in a list, the item's number from 1. */
  readonly label: string;
  readonly depth: number;
  readonly shape: "scalar" | "list" | "object" | "absent";
  readonly value?: JsonValue;
  /** Of a container. */
  readonly size?: number;
  /** Of a field that is a list, or is empty and can be one: the form of a new item. */
  readonly item?: readonly FieldInput[];
  /** Of a field that is empty and can be an object: the form that fills it. */
  readonly form?: readonly FieldInput[];
  /** The record's version had no such field. */
  readonly wasNeverAsked?: true;
}

/** A record's lines in reading order: declared fields as the schema orders them, and then any others. */
export function recordFields(
  data: unknown,
  schema: SchemaObject,
  neverAsked: readonly string[],
): RecordField[] {
  const fields: RecordField[] = [];
  const visit = (
    value: unknown,
    outline: Outline | undefined,
    at: { path: string; pattern: string; label: string; depth: number },
    isInAbsent = false,
  ) => {
    const { path, pattern, label, depth } = at;
    const keys = isList(value)
      ? [...value.keys()]
      : isObject(value)
        ? [...new Set([...(outline?.fields ?? []), ...Object.keys(value)])]
        : // One level of a missing object, so that a person can fill it in without writing JSON.
          value === undefined && !isInAbsent
          ? (outline?.fields ?? [])
          : [];
    const isEmpty = (value ?? null) === null;
    const takesItems = isList(value) || (isEmpty && outline?.types.includes("array"));
    // The root has a line only where its children cannot stand for it.
    if (depth >= 0 || keys.length === 0) {
      const wasNeverAsked = (value === undefined && neverAsked.includes(pattern)) || undefined;
      fields.push({
        path,
        label,
        depth: Math.max(0, depth),
        ...shapeOf(value),
        ...declarationOf(schema, outline),
        item: takesItems ? inputsOf(schema, outline?.child(EVERY_ITEM), valueAt(value, ["0"])) : undefined,
        form: isEmpty && outline?.fields.length ? inputsOf(schema, outline) : undefined,
        wasNeverAsked,
      });
    }
    for (const key of keys) {
      const isItem = typeof key === "number";
      visit(
        isList(value) ? value[Number(key)] : isObject(value) ? getField(value, String(key)) : undefined,
        outline?.child(String(key)),
        {
          path: childPointer(path, key),
          pattern: childPointer(pattern, isItem ? EVERY_ITEM : key),
          label: isItem ? `#${key + 1}` : key,
          depth: depth + 1,
        },
        value === undefined,
      );
    }
  };
  visit(data, new Outline(schema), { path: "", pattern: "", label: "value", depth: -1 });
  return fields;
}

/** The scalars of a new value. Where the schema declares no fields, those of the `sample` serve. */
function inputsOf(schema: SchemaObject, root: Outline | undefined, sample?: unknown): FieldInput[] {
  const visit = (outline: Outline | undefined, path: DataPath): FieldInput[] => {
    const like = valueAt(sample, path);
    const keys = outline?.fields.length ? outline.fields : Object.keys(isObject(like) ? like : {});
    if (keys.length === 0) return [{ path: toPointer(path), ...declarationOf(schema, outline) }];
    return (path.length < MAX_INPUT_DEPTH ? keys : []).flatMap((key) => {
      const child = outline?.child(key);
      if (!child?.types.includes("array")) return visit(child, [...path, key]);
      // A list's further items are added once the value stands.
      return outline?.required.includes(key) ? visit(child.child(EVERY_ITEM), [...path, key, "0"]) : [];
    });
  };
  return visit(root, []);
}

function shapeOf(value: unknown): Pick<RecordField, "shape" | "value" | "size"> {
  if (value === undefined) return { shape: "absent" };
  if (isList(value)) return { shape: "list", size: value.length };
  return isObject(value)
    ? { shape: "object", size: Object.keys(value).length }
    : { shape: "scalar", value: value as JsonValue };
}

function declarationOf(schema: SchemaObject, outline: Outline | undefined): Omit<FieldInput, "path"> {
  const { types = [], values = [] } = outline ?? {};
  const choices = [
    ...new Set([...values, ...(types.includes("boolean") ? [true, false] : [])]),
  ] as JsonValue[];
  const [description, format] = [
    annotationOf(schema, outline, "description"),
    annotationOf(schema, outline, "format"),
  ];
  return { types, choices: choices.length > MAX_CHOICES ? [] : choices, description, format };
}
