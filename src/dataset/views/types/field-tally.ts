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
  counterFor(schema: SchemaObject, migration: Migration): (data: unknown) => void {
    const outline = new Outline(schema);
    const wasAsked = this.counts.map(({ path }) => declaredBefore(outline, path, migration));
    return (data) => {
      for (const [index, count] of this.counts.entries()) {
        if (isFilled(data, count.path)) count.filled++;
        else if (wasAsked[index]) count.lacked++;
        else count.neverAsked++;
      }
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
