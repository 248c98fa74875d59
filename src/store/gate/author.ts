import { canonicalJson, copyJson, GedankenError, isList, type Issue } from "../../base/index.js";
import { compileMigration, type Migration } from "../../evolution/index.js";
import { toDraft2020 } from "../../schema/index.js";
import { exportName } from "../../schema/model/index.js";
import type { StoreCore } from "../core.js";
import { inheritEdits, protectEarlierEdits } from "../modules/hand-edits.js";
import { evaluateVersion, type LoadedVersion } from "../modules/load-version.js";
import { tolerating } from "../modules/migrators.js";
import { moduleHash } from "../modules/module-hash.js";
import { keyOf, tellsApart } from "../modules/type-key.js";
import { journalRecords } from "../records/journal-records.js";
import { RecordReader } from "../records/record-reader.js";
import { transact, type Transaction } from "../snapshot.js";
import { refuseIfFrozen } from "../versions/actor.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { withDraft } from "../versions/status-changes.js";
import {
  highestVersion,
  label,
  latestActivated,
  requireVersion,
  versionsByName,
  versionsOf,
} from "../versions/versions.js";
import { saveWithout, withoutUnusedDrafts } from "./discard-drafts.js";
import { VersionConflict } from "./gate.js";
import { headVersion, withPendingChanges } from "./pending-draft.js";
import {
  type CheckedSchema,
  checkKey,
  checkSchema,
  migrationFromBase,
  patchHead,
  type Proposal,
  rebaseWhole,
} from "./proposal.js";
import { refuseIfDeactivated, refuseIfVetoed } from "./vetoes.js";

export interface Authored {
  readonly version: Version;
  readonly warnings: readonly Issue[];
  /** The version existed already. */
  readonly isExisting: boolean;
  /** The pending draft or active version that it was built on. */
  readonly head: Version | undefined;
}

interface Draft extends Omit<Proposal, "schema">, CheckedSchema {
  /** From the base. */
  readonly migration: Migration;
  /** The version whose hand edits carry over, with the steps from there. */
  readonly parent: { readonly version: Version; readonly steps: Migration } | undefined;
}

/** So many stored records are looked at to judge a key. */
const KEY_SAMPLE = 200;

/** Makes a draft, or finds an identical version. A refusal makes no version. */
export async function authorDraft(core: StoreCore, proposal: Proposal): Promise<Authored> {
  const { name, actor, seenHead } = proposal;
  const whole = proposal.changes === undefined ? checkSchema(name, proposal.schema) : undefined;
  return transact(core, async (transaction) => {
    const { manifest } = transaction;
    const base = latestActivated(manifest, name);
    const active = base?.status === "active" ? base : undefined;
    const head = actor.kind === "agent" ? headVersion(manifest, name) : active;
    const pending = head === active ? undefined : head;
    const existing = async (version: Version): Promise<Authored> => {
      await dropReplaced(transaction, proposal, version);
      return { version, warnings: whole?.warnings ?? [], isExisting: true, head };
    };

    refuseIfDeactivated(manifest, name, actor);
    let checked = whole;
    let steps = proposal.migration ?? [];
    if (checked === undefined) {
      const patched = await patchHead(transaction, head, proposal);
      if (patched === undefined) return existing(head!);
      [checked, steps] = [patched, patched.steps];
    }
    let missedHead =
      whole !== undefined && head !== undefined && seenHead !== undefined && seenHead !== head.version;
    const rebased = missedHead && head && (await rebaseWhole(transaction, head, { ...proposal, ...checked }));
    if (rebased) [checked, steps, missedHead] = [rebased, rebased.steps, false];

    for (const version of proposal.carriesMapping ? [] : [active, pending]) {
      if (
        version &&
        (await isSameVersion(await transaction.load(version), version, { ...proposal, ...checked }, steps))
      )
        return existing(version);
    }
    refuseIfFrozen(manifest, name, actor);
    refuseClashingName(manifest, name);
    if (missedHead && head)
      throw new VersionConflict(`${label(head)} is the newest version, and you had not seen it`);
    if (whole !== undefined && pending !== undefined)
      checked = checkSchema(name, await withPendingChanges(transaction, pending, checked.schema));
    const { schema, warnings } = checked;
    await refuseIfVetoed(transaction, { name, schema, actor });
    const migration = await migrationFromBase(transaction, { name, schema, steps, pending });
    // A reviewer may have edited the pending draft, which also holds the base's edits.
    const parent =
      pending && (await transaction.load(pending)).editedHash !== undefined
        ? { version: pending, steps: migration.slice(pending.migration.length) }
        : base && { version: base, steps: migration };
    const goal = proposal.goal ?? (head ?? base)?.goal;
    return {
      ...(await addDraft(core, transaction, { ...proposal, ...checked, goal, migration, parent })),
      warnings,
      head,
    };
  });
}

async function addDraft(
  core: StoreCore,
  transaction: Transaction,
  draft: Draft,
): Promise<Pick<Authored, "version" | "isExisting">> {
  const { backend } = transaction;
  const { name, schema, migration, reason, actor, goal, parent, resumable } = draft;
  const key = await checkedKey(transaction, draft);
  const base = latestActivated(transaction.manifest, name);
  if (base !== undefined && actor.kind === "agent")
    await protectEarlierEdits(transaction, base, { schema, migration });
  const baseHash = base && (await transaction.load(base)).editedHash;
  const lineage = { base: base?.version ?? null, migration, baseHash };
  const equal = await findEqualDraft(transaction, draft, lineage);
  if (equal !== undefined) {
    await dropReplaced(transaction, draft, equal);
    return { version: equal, isExisting: true };
  }

  const { source, lostEdits } = await inheritEdits(parent && (await transaction.load(parent.version)), {
    ...draft,
    migration: parent?.steps ?? [],
  });
  const hash = moduleHash(draft.generated);
  const { manifest, dropped } = await withoutUnusedDrafts(
    transaction,
    draft.replaces ? [{ name, ...draft.replaces }] : [],
  );
  const number = await numberFor({ ...transaction, manifest }, name, dropped[0]);
  const fields = {
    name,
    version: number,
    reason,
    ...lineage,
    hash,
    lostEdits,
    goal,
    key,
    ...(resumable && { resumable }),
  };
  const change = withDraft({ manifest, log: [] }, fields, actor);
  const version = requireVersion(change.manifest, name, number);
  // Before anything is written, so that a module which does not load makes no version.
  evaluateVersion(core, version, { authored: schema, source });
  await saveWithout(transaction, { manifest, dropped });
  await backend.addVersion(version, schema, source);
  await backend.saveManifest(change.manifest, change.log);
  return { version, isExisting: false };
}

/** A type's first key holds until a person sets another. A later author's is passed over, as is one that the records refute. */
async function checkedKey(
  transaction: Transaction,
  { name, key: given, first, schema, migration }: Draft,
): Promise<readonly string[] | undefined> {
  const { manifest } = transaction;
  const head = headVersion(manifest, name);
  const key = given ?? (head ? undefined : first?.key);
  if (key === undefined) return head?.status === "draft" ? head.key : undefined;
  const keys = checkKey(key, toDraft2020(schema));
  if (keys.length === 0 || (head?.status === "active" && keyOf(manifest, head))) return undefined;
  const base = latestActivated(manifest, name);
  if (base === undefined) return keys;
  const [reader, migrate] = [await RecordReader.tolerant(transaction, base), compileMigration(migration)];
  const sample: unknown[] = [];
  for await (const batch of journalRecords(transaction, name, "live")) {
    for (const record of batch.slice(0, KEY_SAMPLE))
      sample.push(tolerating(copyJson((await reader.fit(record)).data), migrate));
    if (sample.length >= KEY_SAMPLE) break;
  }
  return tellsApart(keys, sample) ? keys : undefined;
}

/** A rebased draft keeps its number unless a later one has gone live or is held, so that races leave no gaps. */
async function numberFor(
  transaction: Transaction,
  name: string,
  replaced: Version | undefined,
): Promise<number> {
  const { manifest } = transaction;
  const versions = versionsOf(manifest, name);
  const isPassed = ({ version, status, stage }: Version): boolean =>
    version > (replaced?.version ?? 0) && (status !== "draft" || stage === "pending");
  if (replaced !== undefined && !versions.some(isPassed)) return replaced.version;
  return 1 + (await highestNumberTaken(transaction, name));
}

/** Records are not in git, so they outlive a checkout of an older manifest, and so may modules after a merge. */
export async function highestNumberTaken(transaction: Transaction, name: string): Promise<number> {
  const stray = await transaction.backend.highestStrayVersion(name);
  const stamps = stray === undefined ? [] : (await transaction.fold("all")).stamps;
  return Math.max(
    highestVersion(transaction.manifest, name),
    stray ?? 0,
    ...stamps.flatMap((stamp) => (stamp.name === name ? stamp.version : [])),
  );
}

async function dropReplaced(
  transaction: Transaction,
  { name, replaces }: Proposal,
  kept: Version,
): Promise<void> {
  if (replaces === undefined || replaces.version === kept.version) return;
  await saveWithout(transaction, await withoutUnusedDrafts(transaction, [{ name, ...replaces }]));
}

async function isSameVersion(
  loaded: LoadedVersion,
  version: Version,
  proposal: Omit<Proposal, "schema"> & CheckedSchema,
  steps: unknown,
): Promise<boolean> {
  if (!(isList(steps) && steps.length === 0) && !isSame(steps, version.migration)) return false;
  if (proposal.source !== undefined) return moduleHash(proposal.source) === moduleHash(loaded.module.source);
  if (isSame(proposal.schema, loaded.outputType.jsonSchema)) return true;
  if (!isSame(proposal.schema, loaded.authored)) return false;
  // The schema from before the hand edits. This tells an agent which of them it would undo.
  await inheritEdits(loaded, { ...proposal, migration: [] });
  return true;
}

async function findEqualDraft(
  { manifest, backend }: Transaction,
  { name, schema, source }: Draft,
  lineage: Pick<Version, "base" | "migration" | "baseHash">,
): Promise<Version | undefined> {
  for (const draft of versionsOf(manifest, name)) {
    const { status, base, migration, baseHash, stage } = draft;
    if (status !== "draft" || stage === "rejected" || !isSame({ base, migration, baseHash }, lineage))
      continue;
    if (source !== undefined && moduleHash(source) !== moduleHash((await backend.readModule(draft)) ?? ""))
      continue;
    if (isSame(schema, await backend.readSchema(draft))) return draft;
  }
  return undefined;
}

/** `index.ts` exports every type, so `line_1` and `line1` cannot both exist. */
export function refuseClashingName(manifest: Manifest, name: string): void {
  const exported = exportName(name);
  const other = [...versionsByName(manifest).keys()].find(
    (known) => known !== name && exportName(known) === exported,
  );
  if (other === undefined) return;
  throw new GedankenError(
    "invalid_name",
    `${name} and the existing ${other} would both be exported as ${exported}. Use ${other}, or choose another name.`,
  );
}

function isSame(a: unknown, b: unknown): boolean {
  // The length does not depend on the order of keys, and nearly always spares the sorting.
  return JSON.stringify(a).length === JSON.stringify(b).length && canonicalJson(a) === canonicalJson(b);
}
