import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf, GedankenError } from "../../base/index.js";
import { generateModule, loadModule } from "../../schema/index.js";
import type { Writer } from "../backends/backend.js";
import { indexAgrees } from "../backends/files/check-folder.js";
import { createFile } from "../backends/files/durable.js";
import { lackingStubs, versionsInIndex } from "../backends/files/index-module.js";
import { logEntriesIn } from "../backends/files/json-lines.js";
import { keepBackup } from "../backends/files/keep-backup.js";
import { type Layout, layoutOf, versionsOnDisk } from "../backends/files/layout.js";
import { readIfPresent } from "../backends/files/read-file.js";
import type { StoreCore } from "../core.js";
import { separateMappings } from "../mappings/copy-mappings.js";
import { moduleHash } from "../modules/module-hash.js";
import { takeSnapshot } from "../snapshot.js";
import { currentPerson, logEntry } from "../versions/actor.js";
import type { LogEntry, Manifest, VersionId } from "../versions/manifest.js";
import { type Found, rebuildManifest } from "../versions/rebuild-manifest.js";
import { findVersion, label } from "../versions/versions.js";
import { findLeaks } from "./check-privacy.js";
import { hasConflictMarkers } from "./git-merge/read-sides.js";
import { type Resolved, resolveMerge } from "./git-merge/resolve-merge.js";
import { stampRecords } from "./stamp-records.js";

/**
 * Resolves a git merge of a folder, and brings its manifest and `index.ts` back in line with its other files. It says
 * what it did, and keeps a copy of what it replaces.
 */
export async function repairStore(core: StoreCore): Promise<Resolved> {
  const { backend, folder } = core;
  if (folder === undefined && (await backend.exists()))
    return { repairs: await backend.write((writer) => mendLeaks(core, writer)), conflicts: [] };
  if (folder === undefined || !existsSync(folder)) return { repairs: [], conflicts: [] };
  const layout = layoutOf(folder);
  return backend.write(async (writer) => {
    const merge = await resolveMerge(core, { writer, layout, current: await soundManifest(writer) });
    const repairs = [
      ...(merge?.repairs ?? []),
      ...(await separateMappings(writer, folder)),
      ...(await rebuild(core, writer, layout)),
      // A damaged line is for the check to report.
      ...((await stampRecords(await takeSnapshot(core), { writer, layout, isMerging: false }).catch(
        unless("store_damaged"),
      )) ?? []),
      ...((await mendLeaks(core, writer).catch(unless("store_damaged"))) ?? []),
    ];
    return { repairs, conflicts: merge?.conflicts ?? [] };
  });
}

async function mendLeaks(core: StoreCore, writer: Writer): Promise<string[]> {
  const repairs = [];
  for (const leak of await findLeaks(await takeSnapshot(core), core.folder))
    repairs.push(await leak.mend(writer));
  return repairs;
}

function soundManifest(writer: Writer): Promise<Manifest | undefined> {
  return writer.readManifest().catch(unless("manifest_damaged"));
}

function unless(code: string): (error: unknown) => undefined {
  return (error) => {
    if (codeOf(error) !== code) throw error;
  };
}

async function rebuild(core: StoreCore, writer: Writer, layout: Layout): Promise<string[]> {
  const sound = await soundManifest(writer);
  // Lines that a merge left in the log are passed over here; `check` reports them.
  const log = logEntriesIn(readIfPresent(layout.log));
  if (sound === undefined) refuseBlindMerge(layout, log);
  const repairs: string[] = [];
  const found: Found[] = [];
  const { stamps = [] } = (await core.folds.read(writer, "all").catch(unless("store_damaged"))) ?? {};
  for (const version of versionsOnDisk(layout)) {
    const restored = await restoreFile(layout, writer, version);
    if (restored !== undefined) repairs.push(restored);
    if (sound && findVersion(sound, version.name, version.version)) continue;
    const { authoredAt } = stamps.findLast((stamp) => label(stamp) === label(version)) ?? {};
    found.push({
      ...version,
      authoredAt,
      hash: moduleHash(generateModule(await writer.readSchema(version), version)),
    });
  }
  const index = readIfPresent(layout.index);
  const manifest = rebuildManifest(found, { log, exported: versionsInIndex(index ?? ""), onto: sound });

  if (sound) repairs.push(...found.map((version) => `Added ${label(version)} to the manifest, as a draft.`));
  else repairs.push(`Rebuilt ${layout.manifest} from the modules and the log.${await keepDamaged(layout)}`);
  if (!indexAgrees(layout, manifest) || lackingStubs(layout, manifest).length > 0)
    repairs.push(`Rewrote ${layout.index}.`);
  if (repairs.length > 0)
    await writer.saveManifest(manifest, [
      logEntry(currentPerson(), {
        event: "repaired",
        reason: repairs.join(" ").replaceAll(join(layout.folder, "/"), ""),
      }),
    ]);
  return repairs;
}

/** Without git, nothing tells which branch's migration belongs to which module. */
function refuseBlindMerge(layout: Layout, log: readonly LogEntry[]): void {
  if (!hasConflictMarkers(readIfPresent(layout.manifest))) return;
  const authored = log.flatMap(({ event, name = "", version = 0 }) =>
    event === "authored" ? label({ name, version }) : [],
  );
  const twice = authored.find((version, index) => authored.indexOf(version) !== index);
  if (twice === undefined) return;
  throw new GedankenError(
    "merge_conflict",
    `Two branches each made ${twice}, and git has no record of that merge here. Nothing was changed. Merge them again, and run \`gedanken check --repair\` in the conflicted tree.`,
  );
}

/** A module and its schema can each be made from the other. */
async function restoreFile(layout: Layout, writer: Writer, version: VersionId): Promise<string | undefined> {
  const [module, schema] = [layout.module(version), layout.schema(version)];
  if (!existsSync(module)) {
    await createFile(module, generateModule(await writer.readSchema(version), version));
    return `Generated ${module} again. Any hand edits that it had are only in version control.`;
  }
  if (existsSync(schema)) return undefined;
  const { jsonSchema } = loadModule((await writer.readModule(version)) ?? "", { file: module });
  mkdirSync(layout.schemas, { recursive: true });
  await createFile(schema, `${JSON.stringify(jsonSchema, null, 2)}\n`);
  return `Derived ${schema} from its module.`;
}

async function keepDamaged(layout: Layout): Promise<string> {
  const copy = await keepBackup(layout, layout.manifest);
  return copy === undefined ? "" : ` The damaged one is kept as ${copy}.`;
}
