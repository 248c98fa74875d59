import { existsSync } from "node:fs";
import { checkCompatibility } from "../evolution/check-compatibility.js";
import { GedankenError } from "../schema/gedanken-error.js";
import type { StoreCore } from "./core.js";
import { checkFolder } from "./files/check-folder.js";
import type { Version } from "./manifest.js";
import { describeExample, replay } from "./replay.js";
import { type Snapshot, takeSnapshot } from "./snapshot.js";
import { allVersions, findVersion, label, latestActivated, versionsByName } from "./versions.js";

export interface Finding {
  readonly code: string;
  readonly message: string;
}

export interface Checked {
  readonly versions: number;
  readonly records: number;
  readonly findings: readonly Finding[];
}

/** Looks for all that disagrees in a store. It writes nothing. */
export async function checkStore(core: StoreCore): Promise<Checked> {
  const { folder, location } = core.backend;
  if (folder !== undefined && !existsSync(folder)) {
    throw new GedankenError(
      "store_unavailable",
      `There is no store at ${location}. Name its folder with --store.`,
    );
  }
  const findings = new Map<string, Finding>();
  const note = (finding: Finding): void =>
    void findings.set(finding.message, { code: finding.code, message: finding.message });
  const attempt = <T>(work: Promise<T>): Promise<T | void> =>
    work.catch((error: unknown) => {
      if (!(error instanceof GedankenError) || error.code === "store_unavailable") throw error;
      note(error);
    });

  let records = 0;
  const snapshot = await attempt(takeSnapshot(core));
  if (snapshot) {
    await attempt(core.backend.readLog());
    for (const version of allVersions(snapshot.manifest)) await attempt(checkModule(snapshot, version));
    if (folder !== undefined) checkFolder(folder, snapshot.manifest).forEach(note);
    for (const name of versionsByName(snapshot.manifest).keys())
      records += (await attempt(checkRecords(snapshot, name, note))) ?? 0;
  }
  return { versions: snapshot?.manifest.versions.length ?? 0, records, findings: [...findings.values()] };
}

/** A module that is as generated is described by its stored schema, so that must not have been changed. */
async function checkModule(snapshot: Snapshot, version: Version): Promise<void> {
  const { outputType, editedHash, module } = await snapshot.load(version);
  if (editedHash !== undefined) return;
  for (const direction of Object.values(checkCompatibility(outputType.jsonSchema, module.jsonSchema))) {
    if (direction.verdict !== "incompatible") continue;
    throw new GedankenError(
      "schema_mismatch",
      `The stored schema of ${label(version)} and its module disagree on ${JSON.stringify(direction.witness)}. Restore the schema from version control, and edit ${version.file} instead.`,
    );
  }
}

/** Gives the number of live records. */
async function checkRecords(
  snapshot: Snapshot,
  name: string,
  note: (finding: Finding) => void,
): Promise<number> {
  const { manifest, backend } = snapshot;
  for await (const batch of backend.readRecords(name)) {
    for (const version of new Set(batch.map((record) => record.version))) {
      if (findVersion(manifest, name, version) !== undefined) continue;
      const message = `There are records of ${label({ name, version })}, which the manifest does not list. Restore that version from version control.`;
      note({ code: "records_without_version", message });
    }
  }
  const target = latestActivated(manifest, name);
  if (target === undefined) return 0;
  const { seen, misfits, example } = await replay(snapshot, target);
  if (example !== undefined) {
    const next = "Undo the edit or the rollback that caused it, or author a version that they fit.";
    note({
      code: "records_misfit",
      message: `${label(target)} does not fit ${misfits} of ${seen} stored records. ${describeExample(example)}\n${next}`,
    });
  }
  return seen;
}
