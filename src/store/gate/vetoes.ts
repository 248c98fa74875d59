// What a person has rolled back, rejected or deactivated, an agent cannot bring back.
import { GedankenError } from "../../base/index.js";
import { applyChanges, changesFrom, diffSchemas } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { schemaOf } from "../modules/migration-between.js";
import type { Snapshot } from "../snapshot.js";
import type { Actor } from "../versions/actor.js";
import { successorOf } from "../versions/former-ids.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { findVersion, label, latestActivated, versionsOf } from "../versions/versions.js";

/** Another spelling or other descriptions do not make a vetoed schema new. */
export async function refuseIfVetoed(
  snapshot: Snapshot,
  { name, schema, actor }: { name: string; schema: SchemaObject; actor: Actor },
): Promise<void> {
  if (actor.kind === "person") return;
  for (const version of vetoedVersions(snapshot.manifest, name)) {
    const isRejected = version.stage === "rejected";
    const bringsBack =
      (await isSameSchema(snapshot, version, schema)) ||
      (isRejected && (await repeatsChanges(snapshot, version, schema)));
    if (!bringsBack) continue;
    throw new GedankenError(
      isRejected ? "draft_rejected" : "rolled_back",
      `${describeVeto(version)} Only a person can bring it back: answer without it, or make a different change.`,
    );
  }
}

export function refuseIfDeactivated(manifest: Manifest, name: string, actor: Actor): void {
  const deactivation = actor.kind === "agent" ? describeDeactivation(manifest, name) : undefined;
  if (deactivation !== undefined) throw new GedankenError("type_retired", deactivation);
}

/** Undefined unless a person deactivated the type. Version 0.1 did not note who did, so there it counts as a person. */
export function describeDeactivation(manifest: Manifest, name: string): string | undefined {
  const last = latestActivated(manifest, name);
  const successor = last === undefined ? successorOf(manifest, name) : undefined;
  if (successor !== undefined) return `A person merged ${name} into ${successor}. Use ${successor} instead.`;
  const deactivated = last?.stage === "deactivated" ? last : undefined;
  if (last?.status !== "inactive" || deactivated?.by === "agent") return undefined;
  return `A person deactivated ${name}${saying(deactivated?.why)} Only a person can bring it back: do not author it again, under this name or another.`;
}

type Vetoed = Extract<Version, { stage: "rejected" | "rolled_back" }>;

export function isVetoed(version: Version): version is Vetoed {
  return version.stage === "rejected" || version.stage === "rolled_back";
}

export function vetoedVersions(manifest: Manifest, name: string): Vetoed[] {
  return versionsOf(manifest, name).filter(isVetoed);
}

export function describeVeto(version: Vetoed): string {
  return `A person ${version.stage.replace("_", " ")} ${label(version)}${saying(version.why)}`;
}

/** The end of a sentence, with the reason if there is one. */
function saying(reason: string | undefined): string {
  return reason ? `, saying ${JSON.stringify(reason)}${/[.!?]$/.test(reason) ? "" : "."}` : ".";
}

async function isSameSchema(snapshot: Snapshot, vetoed: Version, schema: SchemaObject): Promise<boolean> {
  const { manifest, backend } = snapshot;
  const changes = diffSchemas(await backend.readSchema(vetoed), schema);
  if (!changes.every(isWording)) return false;
  // A version that only carried a mapping has changed nothing that could be vetoed.
  const base = findVersion(manifest, vetoed.name, vetoed.base ?? 0);
  if (
    base &&
    vetoed.migration.length === 0 &&
    diffSchemas(await schemaOf(snapshot, base), schema).length + changes.length === 0
  )
    return false;
  // Where the vetoed change was itself one of wording, other wording is a new change.
  const current = latestActivated(manifest, vetoed.name);
  return (
    changes.length === 0 ||
    !current ||
    !diffSchemas(await backend.readSchema(current), schema).every(isWording)
  );
}

/** Whether the schema has all the changes of a rejected draft, as it would with one more field beside them. */
async function repeatsChanges(
  { manifest, backend }: Snapshot,
  rejected: Version,
  schema: SchemaObject,
): Promise<boolean> {
  const base = findVersion(manifest, rejected.name, rejected.base ?? 0);
  const current = latestActivated(manifest, rejected.name);
  if (base === undefined || current === undefined) return false;
  const draft = { schema: await backend.readSchema(rejected), migration: rejected.migration };
  const changes =
    changesFrom(await backend.readSchema(base), draft)?.filter(({ op }) => op !== "describe") ?? [];
  const hasAll = (other: SchemaObject): boolean => {
    const result = applyChanges(other, changes);
    return result.ok && result.value.alreadyMade.length === changes.length;
  };
  // A person who has made those changes since has lifted the veto.
  return changes.length > 0 && hasAll(schema) && !hasAll(await backend.readSchema(current));
}

function isWording(change: { readonly kind: string }): boolean {
  return change.kind === "description_changed";
}
