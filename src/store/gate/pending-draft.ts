import { childPointer } from "../../base/index.js";
import { applyChanges, changesFrom, type ChangeStep } from "../../evolution/index.js";
import { toDraft2020 } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { Snapshot } from "../snapshot.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { settingsFor, sharesDrafts } from "../versions/settings.js";
import {
  activeVersion,
  isOvertaken,
  latestActivated,
  versionsByName,
  versionsOf,
} from "../versions/versions.js";

const ADDITIVE: ReadonlySet<ChangeStep["op"]> = new Set(["add", "widen", "make_optional"]);

/** The one draft of a type that awaits review, and that agents' further changes extend. */
export function pendingDraft(manifest: Manifest, name: string): Version | undefined {
  if (
    !sharesDrafts(manifest, name) ||
    settingsFor(manifest, name).frozen ||
    latestActivated(manifest, name)?.status === "inactive"
  )
    return undefined;
  return versionsOf(manifest, name).findLast(
    (version) => version.stage === "pending" && !isOvertaken(manifest, version),
  );
}

/** The version that agents are offered, and build on: the pending draft, or else the active version. */
export function headVersion(manifest: Manifest, name: string): Version | undefined {
  return pendingDraft(manifest, name) ?? activeVersion(manifest, name);
}

export function headVersions(manifest: Manifest): Version[] {
  return [...versionsByName(manifest).keys()].flatMap((name) => headVersion(manifest, name) ?? []);
}

/** The schema with whatever the pending draft adds or widens and it lacks, so that the held answers fit it too. */
export async function withPendingChanges(
  snapshot: Snapshot,
  pending: Version,
  schema: SchemaObject,
): Promise<SchemaObject> {
  const base = latestActivated(snapshot.manifest, pending.name);
  const held = (await snapshot.load(pending)).outputType.jsonSchema;
  const sinceBase =
    base &&
    changesFrom((await snapshot.load(base)).outputType.jsonSchema, {
      schema: held,
      migration: pending.migration,
    });
  let extended = schema;
  for (const change of sinceBase ?? fieldsToUnite(held, toDraft2020(schema))) {
    // A change that conflicts gives way to the new schema. Its answers stay held until a version fits them.
    const result = ADDITIVE.has(change.op) ? applyChanges(extended, [change]) : undefined;
    if (result?.ok && result.value.alreadyMade.length === 0) extended = result.value.schema;
  }
  return extended;
}

/** Without a common base, the top-level fields are united. */
function fieldsToUnite(
  { properties = {}, required = [], $defs }: SchemaObject,
  schema: SchemaObject,
): ChangeStep[] {
  const lacking = Object.entries(properties).filter(([key]) => !Object.hasOwn(schema.properties ?? {}, key));
  return [
    ...lacking.map(([key, field]): ChangeStep => {
      const own = typeof field === "object" ? field : {};
      const needsDefinitions = JSON.stringify(own).includes('"$ref"');
      return { op: "add", path: childPointer("", key), schema: needsDefinitions ? { ...own, $defs } : own };
    }),
    ...(schema.required ?? [])
      .filter((key) => !required.includes(key))
      .map((key): ChangeStep => ({ op: "make_optional", path: childPointer("", key) })),
  ];
}
