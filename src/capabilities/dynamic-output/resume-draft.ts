import { isObject } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import { headVersion, loadForShowing, takeSnapshot } from "../../store/index.js";
import { isOvertaken, versionsOf } from "../../store/versions/index.js";
import type { OutputRun } from "./output-run.js";

/** An older draft was abandoned, and not cut off. */
const MAX_AGE_MS = 60 * 60 * 1000;

/**
 * Makes the draft that a lost connection left behind this run's own. Only the first run of a connection can be the rest
 * of another. An `answer` that needs nothing of the draft may well be another client's, and stays with the head.
 */
export async function resumeDraft(run: OutputRun, name: string, answer?: unknown): Promise<void> {
  const { core, info, offer } = run;
  if (!info.sessionless || info.sessionState !== undefined || offer.authored.has(name)) return;
  const snapshot = await takeSnapshot(core);
  const { manifest } = snapshot;
  const draft = versionsOf(manifest, name).findLast(({ stage }) => stage === "resumable");
  const head = headVersion(manifest, name);
  if (draft === undefined || draft.version <= (head?.version ?? 0) || isOvertaken(manifest, draft)) return;
  if (Date.now() - Date.parse(draft.createdAt) > MAX_AGE_MS) return;
  if (head !== undefined) {
    const [older, newer] = [
      await loadForShowing(core, snapshot, head),
      await loadForShowing(core, snapshot, draft),
    ];
    if (answer !== undefined && !needsNewer(answer, older.outputType, newer.outputType)) return;
    await offer.addShared(snapshot, head);
  }
  await offer.addOwn(snapshot, draft, { head: head?.version ?? null, reason: draft.reason });
}

function needsNewer(answer: unknown, older: OutputType, newer: OutputType): boolean {
  const declares = ({ jsonSchema }: OutputType, key: string) =>
    Object.hasOwn(jsonSchema.properties ?? {}, key);
  const keys = Object.keys(isObject(answer) ? answer : {});
  return (
    keys.some((key) => declares(newer, key) && !declares(older, key)) ||
    (newer.validate(answer).ok && !older.validate(answer).ok)
  );
}
