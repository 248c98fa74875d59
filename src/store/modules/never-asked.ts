import { toPointer } from "../../base/index.js";
import { declaredBefore, listFields, Outline } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { VersionStamp } from "../backends/entries.js";
import { migrationBetween, schemaOf } from "../modules/migration-between.js";
import type { Snapshot } from "../snapshot.js";
import { stampedVersion } from "../versions/stamps.js";
import { latestActivated } from "../versions/versions.js";

const MAX_FIELDS = 10_000;

/** By the current schema, which is the same object until its module changes, and then by the older version's number. */
const known = new WeakMap<SchemaObject, Map<number, readonly string[]>>();

/**
 * The fields of a name's current version that `written` did not declare, as JSON Pointers.
 * A record of `written` that lacks one of them says nothing about its document.
 */
export async function neverAsked(snapshot: Snapshot, written: VersionStamp): Promise<readonly string[]> {
  const { manifest } = snapshot;
  const older = stampedVersion(manifest, written);
  const current = older && latestActivated(manifest, older.name);
  if (current === undefined || older === undefined || older === current) return [];

  const { jsonSchema } = (await snapshot.load(current)).outputType;
  const byVersion = known.get(jsonSchema) ?? new Map<number, readonly string[]>();
  known.set(jsonSchema, byVersion);
  let pointers = byVersion.get(older.version);
  if (pointers === undefined) {
    const asked = new Outline(await schemaOf(snapshot, older));
    const migration = await migrationBetween(snapshot, older.name, older.version, current.version);
    const all = listFields(new Outline(jsonSchema), MAX_FIELDS).fields.flatMap(({ path }) =>
      declaredBefore(asked, path, migration) ? [] : toPointer(path),
    );
    pointers = all.filter((pointer) => !all.some((other) => pointer.startsWith(`${other}/`)));
    byVersion.set(older.version, pointers);
  }
  return pointers;
}
