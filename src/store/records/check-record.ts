import { formatIssues, GedankenError, messageOf } from "../../base/index.js";
import { VersionConflict } from "../gate/gate.js";
import type { Snapshot } from "../snapshot.js";
import type { Version } from "../versions/manifest.js";
import { label, latestActivated } from "../versions/versions.js";
import { RecordReader } from "./record-reader.js";

/** Throws unless data from `asStored` fits `version` and, if a later one has gone live, that one too. */
export async function checkRecord(snapshot: Snapshot, version: Version, data: unknown): Promise<void> {
  const verdict = (await snapshot.load(version)).outputType.validate(data);
  if (!verdict.ok) {
    const { issues } = verdict;
    throw new GedankenError(
      "invalid_record",
      `The record does not fit ${label(version)}. Mend it, or author a version that it fits:\n${formatIssues(issues)}`,
      { issues },
    );
  }
  const current = latestActivated(snapshot.manifest, version.name);
  if (version.status === "inactive" && current !== undefined && current !== version) {
    const migrated = await (
      await RecordReader.for(snapshot, current)
    ).fitValues({ data, version: version.version });
    if (!migrated.verdict.ok)
      throw new VersionConflict(
        `${label(current)} went live while you were working, and the answer does not fit it`,
      );
  }
}

/** The data as the store will give it back: a copy, which the caller cannot change while the lock is awaited. */
export function asStored(data: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(data, refuseLossyValue) ?? "null");
  } catch (error) {
    throw new GedankenError(
      "invalid_record",
      `A record must be JSON: ${messageOf(error)}. Convert that value first.`,
      { cause: error },
    );
  }
}

/** `JSON.stringify` would write these as `null` or `{}`. */
function refuseLossyValue(key: string, value: unknown): unknown {
  const isLossy =
    typeof value === "number" ? !Number.isFinite(value) : value instanceof Map || value instanceof Set;
  if (isLossy) throw new TypeError(`${JSON.stringify(key)} holds a value that JSON cannot`);
  return value;
}
