import { GedankenError, isList, type Issue, type JsonValue } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  author,
  GATE_REFUSALS,
  headVersion,
  type Proposal,
  type Snapshot,
  takeSnapshot,
} from "../../store/index.js";
import { findVersion, isOvertaken, label, type Version } from "../../store/versions/index.js";
import { Refused, unfit } from "../tools/refusal.js";
import { showWinners } from "./lost-race.js";
import { typeIndexOf } from "./offer.js";
import type { OutputRun } from "./output-run.js";

const REFUSALS = new Set([
  ...GATE_REFUSALS,
  "invalid_schema",
  "invalid_name",
  "invalid_key",
  "invalid_migration",
  "invalid_changes",
  "unknown_type",
  "edits_undone",
]);

export interface Proposed {
  readonly version: Version;
  readonly outputType: OutputType;
  readonly snapshot: Snapshot;
  readonly warnings: readonly Issue[];
  /** It is the active version or the pending draft, and no draft of the run's. */
  readonly isShared: boolean;
}

type DraftRequest = Pick<
  Proposal,
  "name" | "reason" | "schema" | "migration" | "changes" | "replaces" | "key"
>;

/** Has the store make a draft, and puts it on offer. Throws the refusal for the model. */
export async function propose(run: OutputRun, request: DraftRequest): Promise<Proposed> {
  await run.settings.job?.turn?.take(request.name);
  try {
    return await makeDraft(run, request);
  } catch (error) {
    throw await refusalFor(run, request.name, error);
  }
}

/** Applies the run's changes again, to each type whose head has moved. Says whether there was any such type. */
export async function rebaseDrafts(run: OutputRun, names: readonly string[]): Promise<boolean> {
  const { manifest } = await takeSnapshot(run.core);
  let hasRebased = false;
  for (const name of names) {
    const { changes, head, hash = "", reason = "" } = run.offer.authored.get(name) ?? {};
    const version = run.offer.types.get(name)?.version ?? 0;
    const draft = findVersion(manifest, name, version);
    const isCurrent =
      headVersion(manifest, name)?.version === head && draft?.hash === hash && !isOvertaken(manifest, draft);
    if (changes === undefined || isCurrent) continue;
    await makeDraft(run, { name, reason, changes, replaces: { version, hash } });
    hasRebased = true;
  }
  return hasRebased;
}

/** What the model is told of an error of authoring. Any other error is given back as it is. */
export async function refusalFor(run: OutputRun, name: string, error: unknown): Promise<unknown> {
  if (!(error instanceof GedankenError)) return error;
  if (REFUSALS.has(error.code)) return unfit(error.message);
  if (error.code !== "version_conflict" && error.code !== "change_conflict") return error;
  // The answer may well fit what won. To take it would end the run, and the change would never be made.
  run.reply.refusedNames.set(name, "blocks_answer");
  const head = headVersion((await takeSnapshot(run.core)).manifest, name);
  const isRace = error.code === "version_conflict" || head?.version !== run.offer.shown.get(name);
  return isRace
    ? showWinners(run, [name], error)
    : new Refused({ cause: "unfit", reason: error.message, issues: error.issues });
}

async function makeDraft(run: OutputRun, request: DraftRequest): Promise<Proposed> {
  const { core, actor, offer, settings, info } = run;
  const { name, reason, changes } = request;
  info.signal.throwIfAborted();
  const seenHead = offer.shown.get(name) ?? null;
  const { version, isTwin, head, ...authored } = await author(core, {
    ...request,
    actor,
    goal: settings.job?.goal,
    seenHead,
    ...(info.sessionless && { resumable: true }),
  });
  if (!isTwin) run.drafts.push(version);
  const snapshot = await takeSnapshot(core);
  const isShared = version.status === "active" || version.version === head?.version;
  const draft = {
    head: head?.version ?? null,
    reason,
    ...(isList(changes) && { changes: changes as JsonValue[] }),
  };
  const outputType = await offer.addOwn(snapshot, version, draft);
  if (isShared) {
    await offer.addShared(snapshot, version);
    return { version, outputType, snapshot, warnings: [], isShared };
  }
  const warnings = [
    ...authored.warnings,
    ...(head === undefined && version.base === null ? await duplicateWarning(run, snapshot, outputType) : []),
  ];
  info.emit({ kind: "schema_authored", outputType, reason: version.reason, warnings });
  if (version.lostEdits !== undefined)
    throw unfit(`${label(version)} was authored. ${version.lostEdits.message}`);
  return { version, outputType, snapshot, warnings, isShared };
}

async function duplicateWarning(
  { core }: OutputRun,
  snapshot: Snapshot,
  outputType: OutputType,
): Promise<Issue[]> {
  const other = (await typeIndexOf(core, snapshot)).nearDuplicate(outputType);
  if (other === undefined) return [];
  const message = `This is much like the existing type ${other}. If the input is of that kind, use or extend ${other} instead.`;
  return [{ code: "near_duplicate", path: "", message }];
}
