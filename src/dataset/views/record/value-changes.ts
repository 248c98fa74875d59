import { childPointer, findSuccessors, getField, isList, isObject, isSameJson } from "../../../base/index.js";

/** `was` is absent for a value that was added, and `now` for one that was removed. */
export interface ValueChange {
  /** Into the newer data. A removed list item has its index in the older. */
  readonly path: string;
  readonly was?: unknown;
  readonly now?: unknown;
}

/** List items are matched by identity, so a row that was inserted is one change. */
export function valueChanges(was: unknown, now: unknown, path = ""): ValueChange[] {
  if (isSameJson(was, now)) return [];
  if (isObject(was) && isObject(now))
    return Object.keys({ ...now, ...was }).flatMap((key) =>
      valueChanges(getField(was, key), getField(now, key), childPointer(path, key)),
    );
  if (!isList(was) || !isList(now)) return [{ path, was, now }];
  const older = findSuccessors(was, now, { areItems: true });
  const kept = new Set(older.values());
  const changes = [
    ...was.flatMap((item, index) => (kept.has(index) ? [] : { path: childPointer(path, index), was: item })),
    ...now.flatMap((item, index) =>
      valueChanges(was[older.get(index) ?? -1], item, childPointer(path, index)),
    ),
  ];
  // Without any, the items have only changed places.
  return changes.length > 0 ? changes : [{ path, was, now }];
}
