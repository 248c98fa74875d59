import { formatIssues, GedankenError, traced } from "../../base/index.js";
import { checkCompatibility } from "../../evolution/index.js";
import type { Snapshot } from "../snapshot.js";
import { type Actor, refuseIfFrozen } from "../versions/actor.js";
import { ancestry } from "../versions/lineage.js";
import type { Version } from "../versions/manifest.js";
import { settingsFor } from "../versions/settings.js";
import { SUPERSEDED, withState } from "../versions/version-state.js";
import { isOvertaken, label, latestActivated, versionsOf, withVersions } from "../versions/versions.js";
import { enforceCompatibility } from "./compatibility-rule.js";
import { losesValues } from "./loses-values.js";
import { pendingDraft } from "./pending-draft.js";
import { replay } from "./replay.js";
import { verdictsBetween } from "./verdicts-between.js";
import { refuseIfDeactivated, refuseIfVetoed } from "./vetoes.js";

/** The refusals that another version or another answer can get past. */
export const GATE_REFUSALS = new Set([
  "type_frozen",
  "type_retired",
  "rolled_back",
  "draft_rejected",
  "review_required",
  "edits_not_carried",
  "records_would_break",
  "incompatible_change",
]);

interface GateOptions {
  readonly actor: Actor;
  readonly dropEdits?: boolean;
  readonly loosened?: boolean;
}

interface GateVerdict {
  readonly needsReview: boolean;
  /** The draft may refuse what its base accepts, and the type has no records to try that on. */
  readonly unjudged: boolean;
}

/** The one way from draft to active. Throws the refusal; otherwise says whether a person must look first. */
export function passGate(snapshot: Snapshot, draft: Version, options: GateOptions): Promise<GateVerdict> {
  return traced(
    () => judgeDraft(snapshot, draft, options),
    () => ({
      name: `gate ${draft.name}`,
      attributes: { "gedanken.type.name": draft.name, "gedanken.type.version": draft.version },
      onResult: (verdict) => ({ attributes: { "gedanken.gate.needs_review": verdict.needsReview } }),
    }),
  );
}

async function judgeDraft(
  snapshot: Snapshot,
  draft: Version,
  { actor, dropEdits = false, loosened }: GateOptions,
): Promise<GateVerdict> {
  const { manifest } = snapshot;
  const base = latestActivated(manifest, draft.name);
  const { outputType, editedHash } = await snapshot.load(draft);
  refuseIfFrozen(manifest, draft.name, actor);
  refuseIfDeactivated(manifest, draft.name, actor);
  if (isOvertaken(manifest, draft)) {
    throw new VersionConflict(
      `${label(draft)} was authored before ${base ? `v${base.version}` : "another version"} became the active one`,
    );
  }
  await refuseIfVetoed(snapshot, { name: draft.name, schema: outputType.jsonSchema, actor });
  if (!dropEdits) {
    if (base !== undefined && (await snapshot.load(base)).editedHash !== draft.baseHash) {
      throw new VersionConflict(`${base.file} was edited by hand after v${draft.version} was authored`);
    }
    // A formatter changes a module too, so only a person can say that its edit has dealt with the loss.
    const { lostEdits } = draft;
    if (lostEdits && (actor.kind === "agent" || lostEdits.hash === (editedHash ?? draft.hash)))
      throw new GedankenError("edits_not_carried", lostEdits.message);
  }
  const unjudged = await protectRecords(snapshot, draft, base, actor);
  await enforceCompatibility(snapshot, draft);
  return {
    needsReview: actor.kind === "agent" && (await needsReview(snapshot, { draft, base, loosened })),
    unjudged,
  };
}

/** A lost race. `reason` is the message without its advice, which is for a person. */
export class VersionConflict extends GedankenError {
  readonly reason: string;

  constructor(cause: string) {
    super("version_conflict", `${cause}. Author the change again, on top of the type as it is now.`);
    this.reason = `${cause}.`;
  }
}

/** Throws if a stored record would not fit the draft. Otherwise gives the verdict's `unjudged`. */
async function protectRecords(
  snapshot: Snapshot,
  draft: Version,
  base: Version | undefined,
  actor: Actor,
): Promise<boolean> {
  if (base !== undefined && (await provesInclusion(snapshot, draft, base))) return false;
  // Records that await this draft's review go live with it, so they are replayed too.
  const manifest = withVersions(snapshot.manifest, [withState(draft, SUPERSEDED)]);
  // A person may have excluded a record to get it out of the way. An agent may not strand even that.
  const options = { current: base, withExcluded: actor.kind === "agent" };
  const { seen, misfits, issues, recordIds, isCutShort } = await replay(
    { ...snapshot, manifest },
    draft,
    options,
  );
  if (misfits === 0) {
    if (seen > 0 || base === undefined) return false;
    // `provesInclusion` gives up on hand-edited modules. This compares their hand-written rules too.
    const { backward } = await verdictsBetween(snapshot, { older: base, newer: draft });
    return draft.migration.length > 0 || backward.verdict !== "compatible";
  }
  throw new GedankenError(
    "records_would_break",
    `${label(draft)} would break ${misfits} of ${seen} stored record${seen === 1 ? "" : "s"}${isCutShort ? " before the replay was stopped" : ""}:\n${formatIssues(issues)}\n` +
      "Keep the change additive (a new field is optional), or give a migration that makes old records fit.",
    { issues, ...(actor.kind === "person" && { recordIds }) },
  );
}

/** Whether every record that fits the base must fit the draft, with no look at them. */
async function provesInclusion(snapshot: Snapshot, draft: Version, base: Version): Promise<boolean> {
  const { manifest } = snapshot;
  const [older, newer] = [await snapshot.load(base), await snapshot.load(draft)];
  if (draft.migration.length > 0 || older.editedHash !== undefined || newer.editedHash !== undefined)
    return false;
  // A record from a rolled-back version is read differently under each target.
  const line = new Set(ancestry(manifest, draft.name, base.version));
  const branched = versionsOf(manifest, draft.name).some(
    (each) => each.status !== "draft" && !line.has(each),
  );
  return (
    !branched &&
    checkCompatibility(older.outputType.jsonSchema, newer.outputType.jsonSchema).backward.verdict ===
      "compatible"
  );
}

async function needsReview(
  snapshot: Snapshot,
  { draft, base, loosened }: { draft: Version; base: Version | undefined; loosened?: boolean },
): Promise<boolean> {
  const { review } = settingsFor(snapshot.manifest, draft.name);
  if (review === "never" || review === "always") return review === "always";
  if (base !== undefined && (await losesValues(snapshot, draft, base))) return true;
  if (review === "lossy") return false;
  // A draft that extends the pending one has its changes too.
  if (loosened || draft.loosened || draft.migration.length > 0 || pendingDraft(snapshot.manifest, draft.name))
    return true;
  return (
    base !== undefined &&
    (await verdictsBetween(snapshot, { older: base, newer: draft })).backward.verdict !== "compatible"
  );
}
