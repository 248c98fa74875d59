import { formatIssue } from "../base/index.js";
import type { RecordCounts } from "../dataset/index.js";
import { commandLine } from "./command-line.js";
import { count, oneLine, progress } from "./print.js";

/** Says which records an export or a sync could not hand on. */
export function tellLeftOut(
  { foreign, misfits, firstMisfit }: RecordCounts,
  { name, location }: { name: string; location: string },
): void {
  if (foreign > 0)
    progress(
      `Left out ${count(foreign, "record")} of a version that this store does not list, as after a change of git branch.`,
    );
  if (firstMisfit === undefined) return;
  const example = [firstMisfit.source, ...(firstMisfit.issues ?? []).slice(0, 1).map(formatIssue)]
    .filter(Boolean)
    .join(": ");
  progress(
    `Left out ${count(misfits, "record")} not fitting the current version of ${name}, such as ${oneLine(example, 200)}`,
  );
  progress(`The store still has them. To see why: ${commandLine("check", location)}`);
}
