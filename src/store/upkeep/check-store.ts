import { existsSync } from "node:fs";
import { formatIssues, GedankenError } from "../../base/index.js";
import { checkCompatibility } from "../../evolution/index.js";
import { generateModule } from "../../schema/index.js";
import { checkFolder, type Finding } from "../backends/files/check-folder.js";
import { withJournal } from "../backends/journals.js";
import type { StoreCore } from "../core.js";
import { countHeldAnswers } from "../gate/held-answers.js";
import { replay } from "../gate/replay.js";
import { faultOf, listMappings } from "../mappings/stored-mappings.js";
import { activeTransformWarnings } from "../modules/hand-edits.js";
import { moduleHash } from "../modules/module-hash.js";
import { recordsIn } from "../records/journal-records.js";
import { lostCorrections } from "../records/read-records.js";
import { type Snapshot, takeSnapshot } from "../snapshot.js";
import type { Version, VersionId } from "../versions/manifest.js";
import { stampedVersion } from "../versions/stamps.js";
import {
  allVersions,
  isOvertaken,
  label,
  latestActivated,
  requireVersion,
  versionsByName,
} from "../versions/versions.js";
import { findLeaks } from "./check-privacy.js";

export interface Checked {
  readonly versions: number;
  readonly records: number;
  readonly findings: readonly Finding[];
  /** No fault, but to be known: `records()` and `export` do not show these. */
  readonly hidden: readonly HiddenRecords[];
  /** No fault either: transforms that might be taken for redaction, and corrections that have lost their record. */
  readonly warnings: readonly string[];
}

/** The answers that were stored under a draft, to await its review. */
export interface HiddenRecords extends VersionId {
  readonly records: number;
  /** The draft can no longer be activated. */
  readonly overtaken: boolean;
}

type Note = (finding: Finding) => void;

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
  const note: Note = (finding) =>
    void findings.set(finding.message, { code: finding.code, message: finding.message });
  const attempt = <T>(work: Promise<T>): Promise<T | void> =>
    work.catch((error: unknown) => {
      if (!(error instanceof GedankenError) || error.code === "store_unavailable") throw error;
      note(error);
    });

  let records = 0;
  const hidden: HiddenRecords[] = [];
  const snapshot = await attempt(takeSnapshot(core));
  if (snapshot) {
    await attempt(core.backend.readLog());
    for (const version of allVersions(snapshot.manifest)) await attempt(checkModule(snapshot, version));
    if (folder !== undefined) checkFolder(folder, snapshot.manifest).forEach(note);
    await attempt(checkMappings(snapshot, note));
    await attempt(checkJournals(snapshot, note));
    for (const leak of (await attempt(findLeaks(snapshot, folder))) ?? []) note(leak);
    for (const name of versionsByName(snapshot.manifest).keys()) {
      hidden.push(...((await attempt(heldAnswersOf(snapshot, name))) ?? []));
      records += (await attempt(checkRecordsFit(snapshot, name, note))) ?? 0;
    }
  }
  return {
    versions: snapshot?.manifest.versions.length ?? 0,
    records,
    findings: [...findings.values()],
    hidden,
    warnings: snapshot
      ? [
          ...(await activeTransformWarnings(snapshot)),
          ...((await attempt(lostCorrectionWarnings(snapshot))) ?? []),
        ]
      : [],
  };
}

/** A module that is as generated is described by its stored schema, so that must not have been changed. */
async function checkModule(snapshot: Snapshot, version: Version): Promise<void> {
  const { outputType, editedHash, module, authored } = await snapshot.load(version);
  if (editedHash !== undefined || moduleHash(generateModule(authored, version)) === version.hash) return;
  // An earlier release may have generated other bytes for the same schema, so the meanings are compared.
  const { backward, forward } = checkCompatibility(outputType.jsonSchema, module.jsonSchema);
  for (const direction of [backward, forward]) {
    if (direction.verdict !== "incompatible") continue;
    throw new GedankenError(
      "schema_mismatch",
      `The stored schema of ${label(version)} and its module disagree on ${JSON.stringify(direction.witness)}. Restore the schema from version control, and edit ${version.file} instead.`,
    );
  }
}

async function checkMappings(snapshot: Snapshot, note: Note): Promise<void> {
  const { mappings, broken } = await listMappings(snapshot);
  for (const { reason } of broken) note({ code: "mapping_broken", message: reason });
  for (const each of mappings) {
    const { file, mapping, version } = each;
    const message = version
      ? await faultOf(snapshot, each)
      : `${file} leads to a ${mapping.type} v${mapping.version} that the manifest does not list. Restore that version, or remove the mapping.`;
    if (message !== undefined) note({ code: "mapping_broken", message });
  }
}

/** Reads every line of both journals, which throws at a damaged one. */
async function checkJournals(snapshot: Snapshot, note: Note): Promise<void> {
  const { manifest, backend } = snapshot;
  const fold = await snapshot.fold("amendments");
  for (const name of ["records", "texts"] as const) {
    await withJournal(backend, name, async (journal) => {
      for await (const batch of journal.read()) {
        for (const { written, state } of recordsIn(manifest, fold, batch)) {
          if (state !== "foreign" || stampedVersion(manifest, written)) continue;
          const message = `There are records of a ${label(written)} that the manifest does not list, as on another branch of git. They are left out. Restore that version from version control, or extract their documents again.`;
          note({ code: "records_without_version", message });
        }
      }
    });
  }
}

async function lostCorrectionWarnings(snapshot: Snapshot): Promise<string[]> {
  return (await lostCorrections(snapshot)).map(
    ({ id, source }) =>
      `The corrected record ${id}, of ${source}, has left the dataset. Its corrections apply again if it returns.`,
  );
}

async function heldAnswersOf(snapshot: Snapshot, name: string): Promise<HiddenRecords[]> {
  return [...(await countHeldAnswers(snapshot, name))].map(([version, records]) => ({
    name,
    version,
    records,
    overtaken: isOvertaken(snapshot.manifest, requireVersion(snapshot.manifest, name, version)),
  }));
}

/** Gives the number of live records. */
async function checkRecordsFit(snapshot: Snapshot, name: string, note: Note): Promise<number> {
  const target = latestActivated(snapshot.manifest, name);
  if (target === undefined) return 0;
  const { seen, misfits, issues, recordIds } = await replay(snapshot, target);
  if (misfits > 0) {
    const next = "Undo the edit or the rollback that caused it, or author a version that they fit.";
    note({
      code: "records_misfit",
      message: `${label(target)} does not fit ${misfits} of ${seen} stored records, such as ${recordIds.join(", ")}:\n${formatIssues(issues)}\n${next}`,
    });
  }
  return seen;
}
