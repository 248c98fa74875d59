import { canonicalJson, EVERY_ITEM, isList, parsePointer, valueAt } from "../../base/index.js";
import type { RecordView } from "./record-view.js";

interface Conditions {
  /** A source, or the file or folder that a document is in. */
  readonly source?: string;
  /** JSON Pointers, in which `*` stands for any item of a list, each with its value. All must hold. */
  readonly where: readonly (readonly [pointer: string, value: unknown])[];
  /** For what a person has typed: text ignores case, and `source` may be whole names from any part of the path. */
  readonly isLoose?: boolean;
}

export function recordFilter({ source, where, isLoose }: Conditions): (record: RecordView) => boolean {
  const spell = (value: unknown): string => {
    // A hand-edited module may give these back.
    if (value instanceof Date) return spell(value.toJSON());
    if (typeof value === "bigint") return spell(String(value));
    return canonicalJson(isLoose && typeof value === "string" ? value.normalize().toLowerCase() : value);
  };
  const wanted = where.map(([pointer, value]) => ({ keys: parsePointer(pointer), json: spell(value) }));
  return (record) =>
    (source === undefined || isFrom(record, source, isLoose)) &&
    wanted.every(({ keys, json }) => valuesAt(record.data, keys).some((value) => spell(value) === json));
}

function valuesAt(data: unknown, keys: readonly string[]): readonly unknown[] {
  return keys.reduce<readonly unknown[]>(
    (parents, key) =>
      parents.flatMap((parent) => (key === EVERY_ITEM && isList(parent) ? parent : [valueAt(parent, [key])])),
    [data],
  );
}

function isFrom({ source, document }: RecordView, given: string, isLoose = false): boolean {
  const wanted = given
    .normalize()
    .replaceAll("\\", "/")
    .replace(/^(?:\.{0,2}\/)+|\/+$/g, "");
  if (isLoose)
    return [source, document?.file].some((path) => path !== undefined && `/${path}/`.includes(`/${wanted}/`));
  // A run's source is no path: the customer `ada` must not be given the records of `ada/b`.
  return source === given || (document !== undefined && `${document.file}/`.startsWith(`${given}/`));
}
