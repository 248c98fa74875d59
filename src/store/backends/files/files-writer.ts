import { join } from "node:path";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { chmod } from "node:fs/promises";
import type { SchemaObject } from "../../../schema/model/index.js";
import {
  EMPTY_MANIFEST,
  FORMAT_VERSION,
  type LogEntry,
  type Manifest,
  type Version,
  type VersionId,
} from "../../versions/manifest.js";
import { storedManifest } from "../../versions/version-state.js";
import type { JournalName, Rewrite, Writer } from "../backend.js";
import type { Entry } from "../entries.js";
import { Appender } from "./appender.js";
import { createFile, OWNER_ONLY, renameFile, replaceFile, syncFolder, withStagedFile } from "./durable.js";
import { FilesReader } from "./files-reader.js";
import { format1Files } from "./format-1-files.js";
import { ignoreOurFiles } from "./gitignore.js";
import { indexModule, removeStaleStubs, writeNodeStubs } from "./index-module.js";
import { journalHeader } from "./journal-file.js";
import { logEntriesIn } from "./json-lines.js";
import { versionsOnDisk } from "./layout.js";
import { settleVersions } from "./recover.js";
import { rewriteJournals } from "./rewrite-journals.js";

const GITATTRIBUTES =
  "# Two branches only ever add lines to the log, so a merge keeps those of both.\nlog.jsonl merge=union\n";

/** Used only while the store's lock is held. */
export class FilesWriter extends FilesReader implements Writer {
  readonly #appenders = new Map<string, Appender>();
  #isIgnoreChecked = false;
  #undo: (() => void)[] = [];

  /** If `work` fails, as on a full disk, what it wrote since the manifest last changed is taken back. */
  async attempt<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    this.#undo = [];
    try {
      return await work(this);
    } catch (error) {
      for (const undo of this.#undo.toReversed()) undo();
      if (existsSync(this.layout.inFlux)) await settleVersions(this);
      throw error;
    }
  }

  /** Makes every line appended so far durable. */
  async flush(): Promise<void> {
    const appenders = [...this.#appenders.values()];
    this.#appenders.clear();
    this.#undo = [];
    const results = await Promise.allSettled(appenders.map((appender) => appender.sync()));
    for (const appender of appenders) appender.close();
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }

  async highestStrayVersion(name: string): Promise<number> {
    return versionsOnDisk(this.layout).findLast((found) => found.name === name)?.version ?? 0;
  }

  async addVersion(version: Version, schema: SchemaObject, source: string): Promise<void> {
    await this.#prepare(this.layout.schemas);
    this.#noteInFlux([version]);
    await createFile(this.layout.schema(version), toJson(schema));
    await createFile(this.layout.module(version), source);
  }

  async saveManifest(
    manifest: Manifest,
    log: readonly LogEntry[],
    dropped: readonly VersionId[] = [],
  ): Promise<void> {
    const { layout } = this;
    await this.#prepare(layout.folder);
    this.#noteInFlux(dropped);
    // All that needs room on the disk comes before the first rename.
    await writeNodeStubs(layout, manifest);
    await withStagedFile(layout.manifest, manifestText(manifest), (stagedManifest) =>
      withStagedFile(layout.index, indexModule(manifest), async (stagedIndex) => {
        if (log.length > 0) this.#append(layout.log, log);
        await renameFile(stagedManifest, layout.manifest);
        this.#undo = [];
        await renameFile(stagedIndex, layout.index);
      }),
    );
    removeStaleStubs(layout, manifest);
    await syncFolder(layout.folder);
    if (existsSync(layout.inFlux)) await settleVersions(this);
  }

  async saveMapping(file: string, text: string): Promise<void> {
    await this.#prepare(this.layout.mappings);
    await replaceFile(join(this.layout.mappings, file), text);
  }

  async unlog(isGone: (entry: LogEntry) => boolean): Promise<void> {
    const { log } = this.layout;
    if (!existsSync(log)) return;
    await this.flush();
    const lines = readFileSync(log, "utf8").split("\n");
    await replaceFile(log, lines.filter((line) => !logEntriesIn(line).some(isGone)).join("\n"));
  }

  async append(name: JournalName, entries: readonly Entry[]): Promise<void> {
    const file = this.layout.journals[name];
    if (!this.#appenders.has(file)) {
      await this.#prepare(this.layout.records);
      if (!existsSync(file)) await replaceFile(file, journalHeader(randomUUID()), OWNER_ONLY);
    }
    this.#append(file, entries);
  }

  async rewrite(rewrite: Rewrite): Promise<void> {
    await this.#prepare(this.layout.records);
    await this.flush();
    await rewriteJournals(this, this.layout, rewrite);
  }

  /** The manifest is made before anything else, so that a store without one is known to be damaged. */
  async #prepare(folder: string): Promise<void> {
    const { layout } = this;
    if (!this.#isIgnoreChecked || !existsSync(layout.gitignore)) await ignoreOurFiles(layout);
    this.#isIgnoreChecked = true;
    if (!existsSync(layout.manifest)) {
      if (!existsSync(layout.gitattributes)) await replaceFile(layout.gitattributes, GITATTRIBUTES);
      await replaceFile(layout.manifest, manifestText(EMPTY_MANIFEST));
    }
    const mode = folder === layout.records ? 0o700 : 0o777;
    if (mkdirSync(folder, { recursive: true, mode }) !== undefined) await syncFolder(layout.folder);
    await this.#upgrade();
  }

  /**
   * The manifest goes first, which stops an older release from writing. The records are judged by their own files,
   * since git can bring a newer manifest to a folder whose records are in format 1.
   */
  async #upgrade(): Promise<void> {
    // A damaged manifest is about to be replaced by its repair.
    const manifest = await this.readManifest().catch(() => undefined);
    if (manifest !== undefined && manifest.formatVersion < FORMAT_VERSION) {
      await closeToOthers(this.layout.records);
      await replaceFile(this.layout.manifest, manifestText(manifest));
    }
    if (format1Files(this.layout).length > 0)
      await rewriteJournals(this, this.layout, { records: (entry) => entry, texts: (entry) => entry });
  }

  /** If this process dies before the manifest agrees with these versions' files, the next writer deletes them. */
  #noteInFlux(versions: readonly VersionId[]): void {
    const lines = versions.map(({ name, version }) => `${name}.v${version}.ts\n`);
    if (lines.length > 0) appendFileSync(this.layout.inFlux, lines.join(""));
  }

  #append(file: string, values: readonly unknown[]): void {
    const open = this.#appenders.get(file);
    const appender = open ?? new Appender(file);
    this.#appenders.set(file, appender);
    if (open === undefined) appender.closeLastLine();
    const { size } = appender;
    this.#undo.push(() => appender.truncate(size));
    appender.append(values.map((value) => `${JSON.stringify(value)}\n`).join(""));
  }
}

function manifestText(manifest: Manifest): string {
  return toJson(storedManifest(manifest));
}

function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Earlier releases left the folder's mode to the umask. Any other mode is a person's, and a group that writes stays. */
async function closeToOthers(folder: string): Promise<void> {
  const mode = (statSync(folder, { throwIfNoEntry: false })?.mode ?? 0) & 0o7777;
  // Only its owner may.
  if (mode === 0o755 || mode === 0o775) await chmod(folder, mode === 0o755 ? 0o700 : 0o770).catch(() => {});
}
