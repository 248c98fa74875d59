import { getField, isList, isObject } from "../../../base/index.js";
import {
  type DataPath,
  declaredBefore,
  EVERY_ITEM,
  listFields,
  type Migration,
  Outline,
} from "../../../evolution/index.js";
import type { SchemaObject } from "../../../schema/model/index.js";

const MAX_FIELDS = 1000;

/** In how many records a field holds a value and, where it holds none, why. */
export interface FieldCount {
  readonly path: DataPath;
  readonly types: readonly string[];
  filled: number;
  lacked: number;
  neverAsked: number;
}

/** Takes a record out of the counts again. */
export type Uncount = () => void;

/** Counts records field by field, and keeps none of them. */
export class FieldTally {
  readonly counts: readonly FieldCount[];
  /** False if the type has more fields, or deeper ones, than are counted. */
  readonly isComplete: boolean;

  constructor(schema: SchemaObject) {
    const { fields, isComplete } = listFields(new Outline(schema), MAX_FIELDS);
    this.counts = fields.map((field) => ({ ...field, filled: 0, lacked: 0, neverAsked: 0 }));
    this.isComplete = isComplete;
  }

  /** Gives the function that counts a record, written under `schema` and since taken through `migration`. */
  counterFor(schema: SchemaObject, migration: Migration): (data: unknown) => Uncount {
    const outline = new Outline(schema);
    const wasAsked = this.counts.map(({ path }) => declaredBefore(outline, path, migration));
    const count = (filled: string, by: number): void => {
      for (let index = 0; index < this.counts.length; index++) {
        const field = this.counts[index]!;
        if (filled.charCodeAt(index >> 3) & (1 << (index & 7))) field.filled += by;
        else if (wasAsked[index]) field.lacked += by;
        else field.neverAsked += by;
      }
    };
    const uncountOf = (filled: string) => () => count(filled, -1);
    const bits = Buffer.alloc(Math.ceil(this.counts.length / 8));
    return (data) => {
      bits.fill(0);
      for (let index = 0; index < this.counts.length; index++)
        if (isFilled(data, this.counts[index]!.path)) bits[index >> 3]! |= 1 << (index & 7);
      // A bit for each field is all that is kept of a record.
      const filled = bits.toString("latin1");
      count(filled, 1);
      return uncountOf(filled);
    };
  }
}

/** Under a list, one item with a value is enough. */
function isFilled(value: unknown, path: DataPath, depth = 0): boolean {
  const key = path[depth];
  if (key === undefined) {
    if (typeof value === "object") return value !== null && Object.keys(value).length > 0;
    return value !== undefined && value !== "";
  }
  if (isList(value)) return key === EVERY_ITEM && value.some((item) => isFilled(item, path, depth + 1));
  return isObject(value) && isFilled(getField(value, key), path, depth + 1);
}
