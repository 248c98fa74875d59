import { formatIssues, type Issue } from "../schema/issue.js";
import type { StoredRecord } from "./backend.js";
import { liveRecords } from "./live-records.js";
import type { Version } from "./manifest.js";
import { recordFitter } from "./record-fitter.js";
import type { Snapshot } from "./snapshot.js";

const MAX_EXAMPLE_LENGTH = 600;

export interface Replay {
  readonly seen: number;
  readonly misfits: number;
  readonly example?: { readonly record: StoredRecord; readonly issues: readonly Issue[] };
}

/** Reads every live record as `target`, in flat memory. A record that misfits `current` too is not counted. */
export async function replay(snapshot: Snapshot, target: Version, current?: Version): Promise<Replay> {
  const fitTarget = recordFitter(snapshot, target);
  const fitCurrent = current && recordFitter(snapshot, current);
  let seen = 0;
  let misfits = 0;
  let example: Replay["example"];
  for await (const batch of liveRecords(snapshot, target.name)) {
    seen += batch.length;
    const verdicts = await fitTarget(batch);
    for (let index = 0; index < batch.length; index++) {
      const record = batch[index];
      const verdict = verdicts[index];
      if (record === undefined || verdict === undefined || verdict.ok) continue;
      if (fitCurrent && record.version !== target.version && !(await fitCurrent([record]))[0]?.ok) continue;
      misfits++;
      example ??= { record, issues: verdict.issues };
    }
  }
  return { seen, misfits, example };
}

export function describeExample({ record, issues }: NonNullable<Replay["example"]>): string {
  const json = JSON.stringify(record.data);
  const data = json.length > MAX_EXAMPLE_LENGTH ? `${json.slice(0, MAX_EXAMPLE_LENGTH)}…` : json;
  const from = record.source === undefined ? "" : ` from ${record.source}`;
  return `For example, this one${from}, written under v${record.version}: ${data}\n${formatIssues(issues)}`;
}
