import { isList, toPointer } from "../../base/index.js";
import { type Locator, readAmount } from "../../documents/index.js";
import { type FieldNorms, sortOf, type ValueSort } from "./field-norms.js";
import { type Column, finishRow, type Row } from "./figures.js";
import type { TextClasses } from "./outliers.js";
import type { Tally } from "./tally.js";

/** A value that is a doubt or not, depending on what turns out to be usual for its field. */
export type Suspect = { readonly path: string; readonly norms: FieldNorms } & (
  | { readonly kind: "not_found"; readonly sort: ValueSort }
  | { readonly kind: "other_sign"; readonly isNegative: boolean }
  | { readonly kind: "outlier"; readonly classes: TextClasses; readonly tally: Tally }
);

interface Search {
  readonly locator: Locator;
  /** Any value may stand in a picture. */
  readonly hasPictures: boolean;
  /** The paths that are not looked for, since a person gave their values. */
  readonly vouched: readonly string[];
}

/** The one pass over a record's values, which teaches their fields' norms and keeps what is needed to judge them later. */
export class RecordScan {
  readonly row: Row;
  readonly suspects: Suspect[] = [];
  readonly counted: Tally[] = [];
  readonly #search: Search | undefined;
  readonly #keys: (string | number)[] = [];
  /** Text such as `1,250`, with what it is if the record's other numbers have a decimal comma. */
  readonly #ambiguous: { row: Row; column: Column; value: number }[] = [];
  #hasDecimalComma = false;

  constructor(data: unknown, norms: FieldNorms, search: Search | undefined) {
    this.row = norms.table!.addRow();
    this.#search = search;
    this.#visit(data, norms, this.row);
    if (this.#hasDecimalComma)
      for (const { row, column, value } of this.#ambiguous) row.values[column.index] = value;
    finishRow(this.row);
  }

  #visit(value: unknown, norms: FieldNorms, row: Row): void {
    if (typeof value === "number") this.#visitNumber(value, value, norms, row);
    else if (typeof value === "string") this.#visitText(value, norms, row);
    else if (isList(value)) {
      for (const [index, item] of value.entries()) {
        this.#keys.push(index);
        const own = norms.items.table?.addRow(row, index);
        this.#visit(item, norms.items, own ?? row);
        // A list of words needs no rows.
        if (own?.values.length === 0 && own.items === undefined) row.items?.pop();
        this.#keys.pop();
      }
    } else if (typeof value === "object") {
      for (const key in value) {
        this.#keys.push(key);
        this.#visit((value as Record<string, unknown>)[key], norms.child(key), row);
        this.#keys.pop();
      }
    }
  }

  #visitNumber(written: string | number, value: number, norms: FieldNorms, row: Row): void {
    if (norms.numbers) row.values[norms.numbers.index] = value;
    // A document writes a zero as a dash, or not at all.
    if (value !== 0) this.#lookFor(written, norms, Math.sign(value));
  }

  #visitText(text: string, norms: FieldNorms, row: Row): void {
    if (text.trim() === "") return;
    const time = text[4] === "-" && /^\d{4}-\d\d-\d\d(?:T|$)/.test(text) ? Date.parse(text) : Number.NaN;
    if (!Number.isNaN(time)) {
      if (norms.dates) row.values[norms.dates.index] = time;
      return this.#lookFor(text, norms);
    }
    for (const classes of norms.classes) {
      const tally = classes.add(text, this.counted);
      if (tally) this.suspects.push({ kind: "outlier", path: toPointer(this.#keys), norms, classes, tally });
    }
    const [reading, withComma] = readAmount(text);
    if (reading === undefined) return this.#lookFor(text, norms);
    this.#visitNumber(text, Number(reading.decimal), norms, row);
    this.#hasDecimalComma ||= reading.decimalMark === ",";
    if (withComma && norms.numbers)
      this.#ambiguous.push({ row, column: norms.numbers, value: Number(withComma.decimal) });
  }

  #lookFor(value: string | number, norms: FieldNorms, sign = 0): void {
    if (this.#search === undefined || norms.isDerived) return;
    const { locator, hasPictures, vouched } = this.#search;
    if (vouched.length > 0 && isUnder(toPointer(this.#keys), vouched)) return;
    const isStated = locator.states(value, sign);
    const isFound = isStated || (sign !== 0 && locator.states(value));
    if (!isFound && hasPictures) return;
    for (const { found, absent, otherSign, negative } of norms.searches) {
      (isFound ? found : absent).add(this.counted);
      if (isStated ? sign < 0 : isFound) (isStated ? negative : otherSign).add(this.counted);
    }
    if (isStated) return;
    const path = toPointer(this.#keys);
    this.suspects.push(
      isFound
        ? { kind: "other_sign", path, norms, isNegative: sign < 0 }
        : { kind: "not_found", path, norms, sort: sortOf(value) },
    );
  }
}

export function isUnder(path: string, parents: readonly string[]): boolean {
  return parents.some((parent) => path === parent || path.startsWith(`${parent}/`));
}
