import { parsePointer, valueAt } from "../../../base/index.js";
import type { FieldInput, RecordDetail, RecordField } from "../../../dataset/views/index.js";
import { fieldAt, inside, isWithin, parentOf } from "./arrange-fields.js";

type Texts = Readonly<Record<string, string>>;

/** A correction that is being typed: one value, the values of an object, or a new list item. */
export interface TypedEdit {
  readonly path: string;
  /** It is a new item, to stand at `path`. */
  readonly insert?: boolean;
  /** The field under which the editor stands. A new item of a list that exists stands in its own place instead. */
  readonly anchor?: string;
  readonly inputs: readonly FieldInput[];
  /** The input that takes the focus. */
  readonly focus?: string;
  /** By input: what it held at first, and what it holds now, if that was touched. */
  readonly initial: Texts;
  readonly typed: Texts;
  /** By input: which reading of an ambiguous text was chosen. */
  readonly chosen?: Readonly<Record<string, number>>;
  /** The record as the user saw it when they began. The page follows the store, but the save must not. */
  readonly revision: string;
  readonly reason: string;
}

/** What correcting a field means. For a list it is a new last item. `text` takes the place of a value. */
export function editOf(record: RecordDetail, field: RecordField, text?: string): TypedEdit {
  const { path, shape, size = 0 } = field;
  if (field.item && (shape === "list" || !field.types.includes("string")))
    return newItem(record, field, size);
  // A missing object is filled in one step, since it may require several values.
  const parent = fieldAt(record, parentOf(path));
  const subject = parent?.form?.some((input) => parent.path + input.path === path) ? parent : field;
  const values = shape === "object" ? valuesIn(record, field) : [];
  const form = subject.types.includes("string") ? undefined : subject.form;
  const inputs = form ?? (values.length > 0 ? values : [{ ...field, path: "" }]);
  const own = path.slice(subject.path.length);
  const takesText = text !== undefined && inputs.some((input) => input.path === own);
  return {
    path: subject.path,
    anchor: path,
    inputs,
    focus: own,
    initial: Object.fromEntries(
      inputs.map((input) => [input.path, textAt(record, subject.path + input.path)]),
    ),
    typed: takesText ? { [own]: text } : {},
    revision: record.revision,
    reason: "",
  };
}

export function newItem({ revision }: RecordDetail, list: RecordField, index: number): TypedEdit {
  const anchor = list.shape === "list" ? undefined : list.path;
  const path = `${list.path}/${index}`;
  return {
    path,
    insert: true,
    anchor,
    inputs: list.item ?? [],
    initial: {},
    typed: {},
    revision,
    reason: "",
  };
}

/** The inputs whose text has changed. */
export function changedTexts({ initial, typed }: TypedEdit): Texts {
  return Object.fromEntries(Object.entries(typed).filter(([input, text]) => text !== (initial[input] ?? "")));
}

export function hasTyping(edit: TypedEdit): boolean {
  return Object.keys(changedTexts(edit)).length > 0;
}

export function textAt({ data }: RecordDetail, path: string): string {
  const value = valueAt(data, parsePointer(path)) ?? "";
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** The scalars of an object, but for those in its lists, which have rows of their own. */
function valuesIn(record: RecordDetail, { path }: RecordField): FieldInput[] {
  const all = inside(record.fields, path);
  const lists = all.filter(({ item }) => item !== undefined);
  return all
    .filter(({ shape, form, item }) => shape !== "object" && !form && !item)
    .filter((field) => !lists.some((list) => isWithin(field.path, list.path)))
    .map((field) => ({ ...field, path: field.path.slice(path.length) }));
}
