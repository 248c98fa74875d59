import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { type LogEntry } from "../../versions/manifest.js";
import type { Backend, Writer } from "../backend.js";
import { digest } from "../digest.js";
import { diskError } from "./disk-error.js";
import { FilesWriter } from "./files-writer.js";
import { readLogFile } from "./json-lines.js";
import { layoutOf } from "./layout.js";
import { acquireLock, tryAcquireLock } from "./lock.js";
import { recover } from "./recover.js";
import { readRunNotes, writeRunNote } from "./run-notes.js";

interface QueuedWrite {
  /** Does the work, and gives the function that acknowledges it. */
  run(): Promise<() => void>;
  reject(error: unknown): void;
}

/** A store in a folder. Writes that wait together share one hold of the lock and one sync. */
export class FilesBackend extends FilesWriter implements Backend {
  readonly location: string;
  readonly folder: string;
  readonly #queue: QueuedWrite[] = [];
  #draining: Promise<void> | undefined;
  #hasWritten = false;

  constructor(location: string) {
    super(layoutOf(resolve(location)));
    this.location = location;
    this.folder = this.layout.folder;
  }

  async exists(): Promise<boolean> {
    return existsSync(this.layout.manifest);
  }

  readLog(): Promise<LogEntry[]> {
    return readLogFile(this.layout.log);
  }

  async tryLock(name: string): Promise<(() => Promise<void>) | undefined> {
    try {
      mkdirSync(this.folder, { recursive: true });
      const release = await tryAcquireLock(this.layout.namedLock(digest(name).slice(0, 32)));
      return release && (async () => release());
    } catch (error) {
      throw diskError(error, this.folder);
    }
  }

  async noteRun(id: string, note: string | undefined, maxAgeMs: number): Promise<void> {
    writeRunNote(this.folder, id, note, maxAgeMs);
  }

  async readRuns(maxAgeMs: number): Promise<string[]> {
    return readRunNotes(this.folder, maxAgeMs);
  }

  write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    return new Promise((acknowledge, reject) => {
      this.#queue.push({
        run: () => this.attempt(work).then((result) => () => acknowledge(result)),
        reject: (error) => reject(diskError(error, this.folder)),
      });
      this.#draining ??= this.#drain();
    });
  }

  async close(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    do {
      await nextTick();
      const batch = this.#queue.splice(0);
      await this.#writeBatch(batch).catch((error: unknown) => {
        for (const write of batch) write.reject(error);
      });
    } while (this.#queue.length > 0);
    this.#draining = undefined;
  }

  async #writeBatch(batch: readonly QueuedWrite[]): Promise<void> {
    mkdirSync(this.folder, { recursive: true });
    const release = await acquireLock(this.layout.lock);
    const outcomes: (() => void)[] = [];
    try {
      await recover(this, { isThorough: !this.#hasWritten });
      this.#hasWritten = true;
      for (const write of batch) {
        outcomes.push(await write.run().catch((error: unknown) => () => write.reject(error)));
      }
      await this.flush();
    } finally {
      release();
    }
    for (const settle of outcomes) settle();
  }
}
