import { mkdirSync } from "node:fs";
import { canonicalJson, GedankenError } from "../../base/index.js";
import { generateModule } from "../../schema/index.js";
import type { Backend } from "../backends/backend.js";
import { createFile } from "../backends/files/durable.js";
import { FilesBackend } from "../backends/files/files-backend.js";
import { indexModule } from "../backends/files/index-module.js";
import { parseLine } from "../backends/files/json-lines.js";
import { readIfPresent } from "../backends/files/read-file.js";
import type { StoreCore } from "../core.js";
import { moduleHash } from "../modules/module-hash.js";
import { EMPTY_MANIFEST, type LogEntry, type Manifest, type Version } from "../versions/manifest.js";
import { findVersion, label } from "../versions/versions.js";

export interface Pulled {
  readonly versions: number;
  /** The modules and mappings that the folder lacked. */
  readonly written: readonly string[];
  /** Those that hold hand edits, and were left as they are. */
  readonly edited: readonly string[];
}

interface History {
  readonly manifest: Manifest;
  readonly log: readonly LogEntry[];
}

/** One version, as it is to be in the folder. */
interface Copy {
  readonly version: Version;
  /** The text of each file that is not there yet, by its path. */
  readonly missing: ReadonlyMap<string, string>;
  readonly isEdited: boolean;
}

/** Makes `folder` a copy of the store, less its records. It only ever adds, and refuses before it writes anything. */
export async function pullStore({ backend: origin }: StoreCore, folder: string): Promise<Pulled> {
  const theirs = await historyOf(origin);
  const target = new FilesBackend(folder);
  return target.write(async (writer) => {
    const ours = await historyOf(target);
    refuseOwnHistory(target, ours, theirs);
    const copies: Copy[] = [];
    for (const version of theirs.manifest.versions)
      copies.push(await planCopy(version, { origin, target, known: ours.manifest }));

    // The manifest goes first, as in any store. If the files then fail to follow, the next pull brings them.
    const versions = copies.map(({ version }) => version);
    await writer.saveManifest({ ...theirs.manifest, versions }, theirs.log.slice(ours.log.length));
    mkdirSync(target.layout.schemas, { recursive: true });
    for (const [file, text] of copies.flatMap(({ missing }) => [...missing])) await createFile(file, text);

    const [own, mappings] = [await target.readMappings(), [...(await origin.readMappings())]];
    // The name of a file comes from the database, which must not choose its folder.
    const lacking = mappings.filter(([file]) => !own.has(file) && /^\w[\w.]*\.json$/.test(file));
    for (const [file, text] of lacking) await writer.saveMapping(file, text);
    const changed = mappings.filter(([file, text]) => (own.get(file) ?? text) !== text);
    const paths = (files: typeof mappings) => files.map(([file]) => `mappings/${file}`);

    const filesOf = (test: (copy: Copy) => boolean) => copies.filter(test).map(({ version }) => version.file);
    return {
      versions: versions.length,
      written: [
        ...filesOf(({ version, missing }) => missing.has(target.layout.module(version))),
        ...paths(lacking),
      ],
      edited: [...filesOf(({ isEdited }) => isEdited), ...paths(changed)],
    };
  });
}

async function historyOf(backend: Backend): Promise<History> {
  return { manifest: await backend.readManifest(), log: await backend.readLog() };
}

function refuseOwnHistory(target: FilesBackend, ours: History, theirs: History): void {
  const version = ours.manifest.versions.find(
    ({ name, version, createdAt }) => findVersion(theirs.manifest, name, version)?.createdAt !== createdAt,
  );
  if (version !== undefined) throw conflict(target, `its ${label(version)} did not come from this database`);
  const entry = ours.log.find((own, index) => canonicalJson(own) !== canonicalJson(theirs.log[index]));
  if (entry !== undefined)
    throw conflict(
      target,
      `it has a change that the database has not (${entry.event} by ${entry.author} at ${entry.time})`,
    );
  const [header = ""] = indexModule(EMPTY_MANIFEST).split("\n");
  if (readIfPresent(target.layout.index)?.includes(header) === false)
    throw conflict(target, "its index.ts is not one that gedanken wrote");
}

async function planCopy(
  version: Version,
  { origin, target, known }: { origin: Backend; target: FilesBackend; known: Manifest },
): Promise<Copy> {
  const schema = await origin.readSchema(version);
  const [moduleFile, schemaFile] = [target.layout.module(version), target.layout.schema(version)];
  const [module, storedSchema] = [readIfPresent(moduleFile), readIfPresent(schemaFile)];
  const missing = new Map<string, string>();
  if (storedSchema === undefined) missing.set(schemaFile, `${JSON.stringify(schema, null, 2)}\n`);
  else if (canonicalJson(parseLine(storedSchema)) !== canonicalJson(schema))
    throw conflict(target, `its schema of ${label(version)} is not the database's`);

  const generated = generateModule(schema, { name: version.name });
  if (module === undefined) missing.set(moduleFile, generated);
  // The hash is of the module as this folder got it: another release of gedanken may have generated other text.
  const earlier = module === undefined ? undefined : findVersion(known, version.name, version.version);
  const hash = earlier?.hash ?? moduleHash(generated);
  const isEdited = module !== undefined && moduleHash(module) !== hash;
  if (isEdited && earlier === undefined)
    throw conflict(target, `its ${version.file} did not come from this database`);
  return { version: { ...version, hash }, missing, isEdited };
}

function conflict({ location }: FilesBackend, cause: string): GedankenError {
  return new GedankenError(
    "pull_conflict",
    `Nothing was written to ${location}, because ${cause}. Pull into an empty folder, or take that out of this one.`,
  );
}
