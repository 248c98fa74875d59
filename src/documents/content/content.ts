import { isObject } from "../../base/index.js";
import { currencyKey } from "../spellings/split-unit.js";
import { Written } from "./written.js";

/** Deeper values are kept but not typed, which keeps a schema well within the limit on nesting. */
export const MAX_TYPED_DEPTH = 10;

/** JSON, but for the scalars whose type the document leaves open. */
export type Value = null | boolean | number | string | Written | readonly Value[] | Fields;

export interface Fields {
  readonly [key: string]: Value;
}

/** What a document says. */
export interface Content {
  readonly value: Value;
  /** How the document names its top-level fields. Only a key's spelling is fixed. */
  readonly namedBy: "key" | "column" | "label";

  /** The fields that the document names and leaves empty. */
  readonly blanks?: readonly string[];
  /** For each field whose key was made up: where it is in the document. */
  readonly origins?: ReadonlyMap<string, string>;
  readonly heading?: string;
}

export function isFields(value: Value | undefined): value is Fields {
  return isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
}

export function isItems(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

/** A record is an object, so a list at the top becomes `items`, and a scalar `value`. */
export function fieldsOf({ value }: Content): Fields {
  return isFields(value) ? value : { [isItems(value) ? "items" : "value"]: value };
}

/** The fields, with the currency of each amount beside it. */
export function withCurrencies(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]): [string, Value][] => {
      const isMoney =
        value instanceof Written && value.unit !== undefined && value.unit !== "%" && !value.prefersText;
      const hasRoom = isMoney && !Object.hasOwn(fields, currencyKey(key));
      return hasRoom
        ? [
            [key, value],
            [currencyKey(key), value.unit ?? ""],
          ]
        : [[key, value]];
    }),
  );
}
