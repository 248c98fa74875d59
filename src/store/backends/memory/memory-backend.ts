import { GedankenError, Mutex } from "../../../base/index.js";
import type { SchemaObject } from "../../../schema/model/index.js";
import { EMPTY_MANIFEST, type Manifest, type VersionId, type LogEntry } from "../../versions/manifest.js";
import { label } from "../../versions/versions.js";
import type { Backend, Journal, JournalName, Rewrite, Writer } from "../backend.js";
import type { Entry } from "../entries.js";
import { MEMORY_LOCATION } from "../location.js";

const BATCH_ENTRIES = 1000;

/** A store that lasts as long as its object. It keeps JSON text, so that what is read shares nothing with it. */
export class MemoryBackend implements Backend, Writer {
  readonly location = MEMORY_LOCATION;
  readonly folder = undefined;
  readonly #writes = new Mutex();
  readonly #schemas = new Map<string, string>();
  readonly #mappings = new Map<string, string>();
  #log: string[] = [];
  readonly #locks = new Set<string>();
  readonly #runs = new Map<string, string>();
  #manifest = EMPTY_MANIFEST;
  #journals = { records: new Lines(), texts: new Lines() };
  #rewrites = 0;

  async exists(): Promise<boolean> {
    return this.#manifest !== EMPTY_MANIFEST;
  }

  async readManifest(): Promise<Manifest> {
    return this.#manifest;
  }

  async readSchema(version: VersionId): Promise<SchemaObject> {
    const text = this.#schemas.get(label(version));
    if (text !== undefined) return JSON.parse(text) as SchemaObject;
    throw new GedankenError("unknown_version", `${label(version)} is no longer in the store.`);
  }

  async readModule(): Promise<undefined> {
    return undefined;
  }

  async readLog(): Promise<LogEntry[]> {
    return this.#log.map((line) => JSON.parse(line) as LogEntry);
  }

  async openJournal(name: JournalName): Promise<Journal> {
    return this.#journals[name].open(String(this.#rewrites));
  }

  write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    return this.#writes.run(() => work(this));
  }

  async tryLock(name: string): Promise<(() => Promise<void>) | undefined> {
    if (this.#locks.has(name)) return undefined;
    this.#locks.add(name);
    return async () => void this.#locks.delete(name);
  }

  async noteRun(id: string, note: string | undefined): Promise<void> {
    if (note === undefined) this.#runs.delete(id);
    else this.#runs.set(id, note);
  }

  async readRuns(): Promise<string[]> {
    return [...this.#runs.values()];
  }

  close(): Promise<void> {
    return this.#writes.drained();
  }

  async highestStrayVersion(): Promise<undefined> {
    return undefined;
  }

  async addVersion(version: VersionId, schema: SchemaObject): Promise<void> {
    this.#schemas.set(label(version), JSON.stringify(schema));
  }

  async saveManifest(
    manifest: Manifest,
    log: readonly LogEntry[],
    dropped: readonly VersionId[] = [],
  ): Promise<void> {
    this.#manifest = JSON.parse(JSON.stringify(manifest)) as Manifest;
    this.#log.push(...log.map((entry) => JSON.stringify(entry)));
    for (const version of dropped) this.#schemas.delete(label(version));
  }

  async readMappings(): Promise<Map<string, string>> {
    return new Map(this.#mappings);
  }

  async saveMapping(file: string, text: string): Promise<void> {
    this.#mappings.set(file, text);
  }

  async unlog(isGone: (entry: LogEntry) => boolean): Promise<void> {
    this.#log = this.#log.filter((line) => !isGone(JSON.parse(line) as LogEntry));
  }

  async append(name: JournalName, entries: readonly Entry[]): Promise<void> {
    for (const entry of entries) this.#journals[name].add(entry);
  }

  async rewrite({ append = [], ...filters }: Rewrite): Promise<void> {
    const next = { records: new Lines(), texts: new Lines() };
    for (const name of ["records", "texts"] as const) {
      for await (const batch of this.#journals[name].open("").read())
        for (const entry of batch.flatMap((old) => filters[name](old) ?? [])) next[name].add(entry);
    }
    for (const entry of append) next.records.add(entry);
    this.#journals = next;
    this.#rewrites++;
  }
}

class Lines {
  readonly #lines: { readonly keys: readonly string[]; readonly text: string }[] = [];
  readonly #positions = new Map<string, number[]>();

  add(entry: Entry): void {
    const position = this.#lines.push({ keys: entry.keys, text: JSON.stringify(entry) }) - 1;
    for (const key of entry.keys)
      if (this.#positions.get(key)?.push(position) === undefined) this.#positions.set(key, [position]);
  }

  open(generation: string): Journal {
    const lines = this.#lines;
    const end = lines.length;
    const parse = ({ text }: { text: string }): Entry => JSON.parse(text) as Entry;
    return {
      generation,
      end,
      async *read(key, cursor = { position: 0, line: 0 }) {
        while (cursor.position < end) {
          const batch = lines.slice(cursor.position, Math.min(end, cursor.position + BATCH_ENTRIES));
          cursor.position += batch.length;
          yield batch.filter(({ keys }) => key === undefined || keys.includes(key)).map(parse);
        }
      },
      find: async (keys) =>
        [...new Set(keys.flatMap((key) => this.#positions.get(key) ?? []))]
          .sort((a, b) => a - b)
          .flatMap((position) => (position < end ? (lines[position] ?? []) : []))
          .map(parse),
      tail: async () => ({ position: end, line: 0 }),
      close() {},
    };
  }
}
