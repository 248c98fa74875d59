import type { Field } from "./fields.js";

const ID_WORD =
  /^(?:id|uuid|guid|key|ref|reference|sku|isbn|ean|gtin|serial|no|nr|num|number|numero|número|\w*nummer|po|#)$/;

/** In a short list such a field can be unique by chance. */
const CATEGORY = /currency|status|type|kind|unit|category|country|language/i;

/** What tells things apart, where nobody has said. */
export interface InferredKey {
  /** Fields that are named as identifiers, and are filled and unique in both states. All of them must agree. */
  readonly ids: readonly Field[];
  /** The field of text that best tells the things apart, such as a person's name or an item's description. */
  readonly label: Field | undefined;
}

/** `type` is what the things are called, by which `order_id` is preferred to `customer_id`. */
export function inferKey(fields: readonly Field[], type = ""): InferredKey {
  const ids = fields.filter((field) => rankAsId(field, type) > 0 && isUnique(field));
  const best = Math.max(...ids.map((field) => rankAsId(field, type)));
  const texts = fields.filter(isText);
  const [label] = (texts.length > 0 ? texts : fields.filter(isDate))
    .map((field) => ({
      field,
      distinct: distinctIn(field.before) + distinctIn(field.after) - Number(CATEGORY.test(field.pointer)) / 2,
    }))
    .sort((a, b) => b.distinct - a.distinct);
  return { ids: ids.filter((field) => rankAsId(field, type) === best), label: label?.field };
}

export function isUnique({ before, after }: Field): boolean {
  return distinctIn(before) === before.length && distinctIn(after) === after.length;
}

/** 2 for the things' own identifier, 1 for any identifier, and 0 for a field that is not named as one. */
export function rankAsId({ pointer, isList }: Field, type = ""): number {
  const words =
    pointer
      .replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+|#/gu) ?? [];
  const isId = ID_WORD.test(words.at(-1) ?? "");
  const subject = (isId ? words.slice(0, -1) : words).join("_");
  if (isList) return 0;
  if (subject === "" ? isId : subject === type || (isId && type.endsWith(`_${subject}`))) return 2;
  return isId && !/phone|fax|mobile|house|street|page/.test(subject) ? 1 : 0;
}

export function isText({ before, isList }: Field): boolean {
  const value = before.find(Boolean) ?? "";
  return !isList && /\p{L}/u.test(value) && !/^(?:true|false|\d{4}-\d\d-\d\dt.*)$/.test(value);
}

function isDate({ before, isList }: Field): boolean {
  return !isList && /^\d+[-/.]\d+[-/.]\d+/.test(before.find(Boolean) ?? "");
}

function distinctIn(values: readonly string[]): number {
  const distinct = new Set(values);
  return distinct.size - Number(distinct.has(""));
}
