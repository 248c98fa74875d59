import { resolve } from "node:path";
import { canonicalJson, GedankenError } from "../../base/index.js";
import type { Migration } from "../../evolution/index.js";
import { generateModule, importedFiles, needsCode } from "../../schema/index.js";
import { exportName, type SchemaObject } from "../../schema/model/index.js";
import type { StoreCore } from "../core.js";
import { highestNumberTaken, refuseClashingName } from "../gate/author.js";
import { passGate } from "../gate/gate.js";
import { releaseHeldAnswers } from "../gate/held-answers.js";
import { mappingsToPromote } from "../mappings/copy-mappings.js";
import type { Mapping } from "../mappings/mapping.js";
import { addMapping } from "../mappings/stored-mappings.js";
import { inheritEdits } from "../modules/hand-edits.js";
import type { LoadedVersion } from "../modules/load-version.js";
import { moduleHash } from "../modules/module-hash.js";
import { keyOf } from "../modules/type-key.js";
import { type Snapshot, takeSnapshot, transact } from "../snapshot.js";
import { currentPerson } from "../versions/actor.js";
import { moduleFile, namesOf } from "../versions/former-ids.js";
import type { Version } from "../versions/manifest.js";
import { type Change, withActivation, withDraft } from "../versions/status-changes.js";
import {
  highestVersion,
  label,
  latestActivated,
  requireActive,
  requireVersion,
  versionsOf,
} from "../versions/versions.js";
import { type MissingVersion, missingVersions } from "./missing-versions.js";
import { Staging } from "./staging.js";

export interface PromoteOptions {
  /** Put every version through the gate, and write nothing. */
  readonly dryRun?: boolean;
  /** For a store that holds no code: take the JSON Schema of a module that has hand-written rules. */
  readonly withoutRules?: boolean;
  /** Go ahead although the target's own hand edits are not in the promoted modules. */
  readonly dropEdits?: boolean;
}

export interface Promotion {
  readonly name: string;
  /** Oldest first. `from` is the number in the source, and `version` that in the target. */
  readonly versions: readonly {
    readonly from: number;
    readonly version: number;
    readonly reason: string;
    readonly migration: Migration;
    /** Its hand-written rules were left out. */
    readonly withoutRules?: true;
    /** It may refuse what the version before accepts, and the target had no records to judge it by. */
    readonly unjudged?: true;
  }[];
  /** The source's mappings that the target lacked. */
  readonly mappings: readonly string[];
  /** The target's active version afterwards. */
  readonly active: number;
  /** The types that the source has merged into this one, and that the target still has apart. */
  readonly unmerged: readonly string[];
}

interface PromotionPlan {
  readonly staging: Staging;
  readonly change: Change;
  readonly promotion: Promotion;
  readonly mappings: readonly Mapping[];
}

/** Takes the versions that lead to the source's active one through the target's gate, all of them or none. */
export async function promoteType(
  name: string,
  { source, target }: { source: StoreCore; target: StoreCore },
  options: PromoteOptions = {},
): Promise<Promotion> {
  const origin = await takeSnapshot(source);
  requireActive(origin.manifest, name);
  const plan = (snapshot: Snapshot, highestStray = 0) =>
    planPromotion(name, { origin, target, snapshot, highestStray }, options);
  // Also before a real run, so that a refusal does not leave an empty store behind.
  if (options.dryRun || !(await target.backend.exists())) {
    const { promotion } = await plan(await takeSnapshot(target));
    if (options.dryRun) return promotion;
  }
  return transact(target, async (transaction) => {
    const { backend } = transaction;
    const { staging, change, promotion, mappings } = await plan(
      transaction,
      await highestNumberTaken(transaction, name),
    );
    const promoted = { ...transaction, manifest: change.manifest };
    if (promotion.versions.length > 0) {
      await staging.write(backend);
      await backend.saveManifest(change.manifest, change.log);
      await releaseHeldAnswers(promoted, requireActive(change.manifest, name));
    }
    for (const mapping of mappings) await addMapping(promoted, mapping, currentPerson());
    return promotion;
  });
}

interface PromotionStores {
  readonly origin: Snapshot;
  readonly target: StoreCore;
  /** Of the target. */
  readonly snapshot: Snapshot;
  readonly highestStray: number;
}

async function planPromotion(
  name: string,
  stores: PromotionStores,
  options: PromoteOptions,
): Promise<PromotionPlan> {
  const { origin, target, snapshot, highestStray } = stores;
  refuseClashingName(snapshot.manifest, name);
  const staging = new Staging(target, snapshot.backend);
  const actor = currentPerson();
  const versions: Promotion["versions"][number][] = [];
  let change: Change = { manifest: snapshot.manifest, log: [] };

  const missing = await missingVersions(name, { origin, target: snapshot, location: target.location });
  for (const { version: original, migration } of missing.length > 0
    ? missing
    : await laterEdit(name, stores)) {
    const { manifest } = change;
    const loaded = await origin.load(original);
    const { authored, generated, source, isCodeLeftOut } = await copyOf(loaded, target.folder);
    // An older version is only passed through, so it is the last one's rules that a worker would miss.
    if (isCodeLeftOut && original.status === "active" && !options.withoutRules) throw codeNotStored(original);
    const base = latestActivated(manifest, name);
    const parent = base && (await staging.snapshot(manifest).load(base));
    const schema = loaded.outputType.jsonSchema;
    const { lostEdits } = await inheritEdits(parent, { name, schema, generated, source, migration, actor });

    const number = Math.max(original.version, 1 + Math.max(highestVersion(manifest, name), highestStray));
    const { reason, goal, promotedFrom = original.createdAt } = original;
    const lineage = { base: base?.version ?? null, baseHash: parent?.editedHash, migration, promotedFrom };
    const [hash, key] = [moduleHash(generated), keyOf(origin.manifest, original)];
    change = withDraft(
      change,
      { name, version: number, reason, goal, key, hash, lostEdits, ...lineage },
      actor,
    );
    const draft = requireVersion(change.manifest, name, number);
    staging.add({ version: draft, authored, source });
    const gate = passGate(staging.snapshot(change.manifest), draft, { actor, dropEdits: options.dropEdits });
    const { unjudged } = await gate.catch((error: unknown) => {
      if (!(error instanceof GedankenError)) throw error;
      const message = `Nothing was promoted to ${target.location}. ${error.message}`;
      throw new GedankenError(error.code, message, { issues: error.issues, recordIds: error.recordIds });
    });
    const notes = { ...(unjudged && { unjudged }) };
    change = withActivation(change, { ...draft, ...notes }, { actor, reason });
    versions.push({
      from: original.version,
      version: number,
      reason,
      migration,
      ...notes,
      ...(isCodeLeftOut && { withoutRules: true }),
    });
  }
  const unmerged = namesOf(origin.manifest, name).filter(
    (other) => other !== name && versionsOf(snapshot.manifest, other).length > 0,
  );
  const active = requireActive(change.manifest, name).version;
  const mappings = await mappingsToPromote(name, { origin, target: staging.snapshot(change.manifest) });
  const promotion = { name, versions, mappings: mappings.map(({ file }) => file), active, unmerged };
  return { staging, change, promotion, mappings: mappings.map(({ mapping }) => mapping) };
}

/** An active module that was edited since its promotion goes again, and becomes the target's next version. */
async function laterEdit(
  name: string,
  { origin, target, snapshot }: PromotionStores,
): Promise<MissingVersion[]> {
  const version = requireActive(origin.manifest, name);
  const [here, there] = [
    await origin.load(version),
    await snapshot.load(requireActive(snapshot.manifest, name)),
  ];
  const isSame =
    target.folder === undefined
      ? canonicalJson(here.outputType.jsonSchema) === canonicalJson(there.outputType.jsonSchema)
      : here.editedHash === undefined ||
        moduleHash((await copyOf(here, target.folder)).source) === moduleHash(there.module.source);
  return isSame ? [] : [{ version, migration: [] }];
}

/** The version's files for a store in `folder`, or for one that holds no code. */
async function copyOf(
  { outputType, authored: original, editedHash, module, file }: LoadedVersion,
  folder: string | undefined,
): Promise<{ authored: SchemaObject; generated: string; source: string; isCodeLeftOut: boolean }> {
  const { name, jsonSchema } = outputType;
  const isEdited = editedHash !== undefined;
  const authored = isEdited && folder === undefined ? jsonSchema : original;
  const generated = generateModule(authored, { name });
  if (!isEdited || folder === undefined)
    return { authored, generated, source: generated, isCodeLeftOut: isEdited && needsCode(module) };

  const destination = resolve(folder, moduleFile(outputType));
  const relocated =
    importedFiles(module).size > 0
      ? (await import("../../schema/edits/index.js")).adoptExport(file, {
          exported: "default",
          fallbackName: exportName(name),
          destination,
        })
      : undefined;
  return { authored, generated, source: relocated ?? module.source, isCodeLeftOut: false };
}

function codeNotStored(version: Version): GedankenError {
  return new GedankenError(
    "code_not_stored",
    `Nothing was promoted. ${label(version)} has rules that only code can state, such as .refine(), .trim() or .default(), and that store holds no code. ` +
      "Add --without-rules to promote its JSON Schema alone, and give each worker the Zod schema in a verifier.",
  );
}
