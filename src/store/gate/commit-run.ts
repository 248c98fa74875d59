import { GedankenError } from "../../base/index.js";
import { typeLikeness } from "../../search/index.js";
import type { StoreCore } from "../core.js";
import { schemaOf } from "../modules/migration-between.js";
import { appendEntries, journalRecords } from "../records/journal-records.js";
import {
  type NewOutcome,
  type OutcomePlan,
  planOutcomes,
  recordsWithKey,
  type Saved,
} from "../records/save-outcome.js";
import { type Snapshot, transact, type Transaction } from "../snapshot.js";
import { type Actor, refuseIfFrozen } from "../versions/actor.js";
import type { Manifest, Version, VersionId } from "../versions/manifest.js";
import { settingsFor, sharesDrafts } from "../versions/settings.js";
import { type Change, withActivation, withDeactivation, withReviewHold } from "../versions/status-changes.js";
import { activeVersion, findVersion, isOvertaken, label, listNames } from "../versions/versions.js";
import { passGate, VersionConflict } from "./gate.js";
import { releaseHeldAnswers } from "./held-answers.js";
import { headVersion, headVersions } from "./pending-draft.js";
import { describeVeto, isVetoed } from "./vetoes.js";

/** Two new types that share fewer of their words than this are plainly for different kinds of input. */
const RIVAL_LIKENESS = 0.2;

/** What a run that has passed its verifiers asks of the store. It gets all of it or none. */
export interface RunCommit {
  readonly actor: Actor;
  /** The types of the answers. */
  readonly types: readonly RunType[];
  readonly deactivations: readonly VersionId[];
  /** Whether the name had a head when the run last saw the list. */
  readonly hasSeen: (name: string) => boolean;
  readonly outcome?: NewOutcome;
}

/** An active version, a pending draft, or a draft of the run. */
export interface RunType extends VersionId {
  /** Present if the run authored it, and so counts on its being live afterwards. */
  readonly own?: {
    /** Of the draft that was verified. */
    readonly hash?: string;
    /** The version that it was built on. */
    readonly head?: number | null;
    /** The answer failed the head's rules, and passes because the draft weakens them. */
    readonly loosened?: boolean;
  };
}

export interface Committed extends Saved {
  /** The drafts among `types` that went live. */
  readonly activated: readonly Version[];
  /** The drafts among `types` that wait for a person. The outcome is held until all of them are active. */
  readonly awaitingReview: readonly Version[];
}

/** Throws the gate's refusal, or `version_conflict` for a lost race. */
export async function commitRun(core: StoreCore, commit: RunCommit): Promise<Committed> {
  const { types, outcome, deactivations } = commit;
  if (outcome !== undefined || deactivations.length > 0 || types.some(({ own }) => own))
    return transact(core, (transaction) => apply(transaction, commit));
  const manifest = await core.backend.readManifest();
  const drafts = types.flatMap(({ name, version }) => findVersion(manifest, name, version) ?? []);
  return { activated: [], awaitingReview: drafts.filter(({ status }) => status === "draft"), recordIds: [] };
}

async function apply(transaction: Transaction, commit: RunCommit): Promise<Committed> {
  const { manifest, backend } = transaction;
  const { actor, outcome } = commit;
  // A repeated idempotency key stores nothing, and changes no type.
  const repeated = outcome?.key && (await recordsWithKey(transaction, outcome.key));
  if (repeated) return { activated: [], awaitingReview: [], recordIds: repeated, isRepeat: true };
  const activated: Version[] = [];
  const awaitingReview: Version[] = [];
  let change: Change = { manifest, log: [] };

  for (const { name, version } of commit.deactivations) {
    const active = activeVersion(manifest, name);
    if (active === undefined) continue;
    await refuseAgentDeactivation(transaction, name, actor);
    if (active.version !== version)
      throw new VersionConflict(`${label(active)} went live after you deactivated v${version}`);
    change = withDeactivation(change, active, { actor, reason: "" });
  }
  for (const runType of commit.types) {
    const type = refuseIfStale(manifest, runType);
    const { own } = runType;
    if (type.status !== "draft") continue;
    if (own === undefined || own.head === type.version || type === headVersion(manifest, type.name)) {
      awaitingReview.push(type);
      continue;
    }
    await refuseUnseenRivals(transaction, type, commit.hasSeen);
    const { needsReview, unjudged } = await passGate(transaction, type, { actor, loosened: own.loosened });
    const draft: Version = {
      ...type,
      ...(own.loosened && { loosened: true }),
      ...(unjudged && { unjudged }),
    };
    (needsReview ? awaitingReview : activated).push(draft);
    change = needsReview
      ? withReviewHold(change, draft, actor)
      : withActivation(change, draft, { actor, reason: type.reason });
  }
  const [plan] = await planOutcomes(transaction, outcome ? [outcome] : []);
  const { id, entries, ...saved }: OutcomePlan = plan ?? { recordIds: [], entries: [] };

  for (const { name, version } of activated)
    await releaseHeldAnswers(transaction, findVersion(manifest, name, version)!, { except: id });
  if (change.log.length > 0) await backend.saveManifest(change.manifest, change.log);
  await appendEntries({ ...transaction, manifest: change.manifest }, entries);
  return { activated, awaitingReview, ...saved };
}

/** Gives the stored version, unless a change since the run saw it has made it unusable. */
function refuseIfStale(manifest: Manifest, { name, version, own }: RunType): Version {
  const type = findVersion(manifest, name, version);
  if (type === undefined || (own?.hash ?? type.hash) !== type.hash)
    throw new VersionConflict(`Your draft of ${name} was dropped while you were working`);
  if (isVetoed(type)) throw new VersionConflict(`${describeVeto(type)} That happened while you were working`);
  const head = headVersion(manifest, name);
  if (type.status === "inactive" && head === undefined)
    throw new VersionConflict(`${name} was deactivated while you were working`);
  const hasHeadMoved =
    own?.head !== undefined && own.head !== version && own.head !== (head?.version ?? null);
  if (type.status === "draft" && type !== head && (hasHeadMoved || isOvertaken(manifest, type)))
    throw new VersionConflict(
      head
        ? `${label(head)} became the newest version while you were working`
        : `${name} was withdrawn while you were working`,
    );
  return type;
}

export async function refuseAgentDeactivation(snapshot: Snapshot, name: string, actor: Actor): Promise<void> {
  const { manifest } = snapshot;
  refuseIfFrozen(manifest, name, actor);
  const refusal = (cause: string) =>
    new GedankenError("review_required", `${cause}, so only a person may deactivate it. Leave it active.`);
  if (sharesDrafts(manifest, name)) throw refusal(`Changes to ${name} are reviewed`);
  if (settingsFor(manifest, name).review === "never") return;
  for await (const batch of journalRecords(snapshot, name, "live", "held"))
    if (batch.length > 0) throw refusal(`${name} has records`);
}

/** Concurrent runs that meet a new kind of input would each name a type for it. A later one must first see the others. */
async function refuseUnseenRivals(
  snapshot: Snapshot,
  draft: Version,
  hasSeen: (name: string) => boolean,
): Promise<void> {
  const { manifest } = snapshot;
  if (draft.base !== null || headVersion(manifest, draft.name) !== undefined) return;
  const typeOf = async (version: Version) => ({
    name: version.name,
    jsonSchema: await schemaOf(snapshot, version),
  });
  const rivals = [];
  for (const other of headVersions(manifest))
    if (!hasSeen(other.name) && typeLikeness(await typeOf(draft), await typeOf(other)) >= RIVAL_LIKENESS)
      rivals.push(other.name);
  if (rivals.length > 0)
    throw new VersionConflict(`While you were working, another run added ${listNames(rivals)}`);
}
