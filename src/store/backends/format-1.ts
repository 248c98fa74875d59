import { createHash } from "node:crypto";
import { formerHolders, possibleVersions } from "../versions/former-ids.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { findVersion } from "../versions/versions.js";
import type { Journal } from "./backend.js";
import { type Entry, KEYS, type Position, type VersionStamp, withKeys } from "./entries.js";

export interface Format1Record {
  readonly version: number;
  readonly data: unknown;
  readonly source?: string;
  readonly createdAt: string;
  readonly hash?: string;
  readonly model?: string;
}

/** Hid the records of `source` from before `createdAt`, once its version was no draft. */
export interface Format1Successor {
  readonly name: string;
  readonly version: number;
  readonly source: string;
  readonly createdAt: string;
}

export interface Format1Failure {
  readonly source: string;
  readonly reason: string | null;
  readonly time: string;
}

/** The records of a store in format 1. All lists are oldest first. */
export interface Format1Source {
  /** Changes whenever anything is added. */
  readonly state: string;
  readonly names: readonly string[];
  records(name: string): AsyncIterable<readonly Format1Record[]>;
  successors(): AsyncIterable<readonly Format1Successor[]>;
  failures(): AsyncIterable<readonly Format1Failure[]>;
  close(): void;
}

/**
 * Format 1 as a journal. Readers use it as it is, and the upgrade copies it, so a record has the same id before and
 * after. Without an index, `find` reads everything.
 */
export function format1Journal(source: Format1Source, manifest: Manifest): Journal {
  return {
    generation: `format 1 ${source.state}`,
    end: 1,
    async *read(key, cursor = { position: 0, line: 0 }) {
      if (cursor.position > 0) return;
      for await (const batch of entriesOf(source, manifest, key))
        yield key === undefined ? batch : batch.filter(({ keys }) => keys.includes(key));
      cursor.position = 1;
    },
    async find(wanted) {
      const found: Entry[] = [];
      for await (const batch of entriesOf(source, manifest, undefined))
        found.push(...batch.filter(({ keys }) => keys.some((key) => wanted.includes(key))));
      return found;
    },
    tail: async () => ({ position: 1, line: 0 }),
    close: () => source.close(),
  };
}

async function* entriesOf(
  source: Format1Source,
  manifest: Manifest,
  key: string | undefined,
): AsyncGenerator<Entry[]> {
  // After a git merge, two versions may have had the number. A record is not older than the version that wrote it.
  const writerOf = (name: string, version: number, time: string): Version | undefined => {
    if (formerHolders(manifest, { name, version }).length === 0) return findVersion(manifest, name, version);
    const all = possibleVersions(manifest, { name, version });
    const possible = all.length > 1 ? all.filter(({ createdAt }) => createdAt <= time) : all;
    return possible.length === 1 ? possible[0] : undefined;
  };
  const stamp = (name: string, version: number, time: string): VersionStamp => ({
    name,
    version,
    authoredAt: writerOf(name, version, time)?.createdAt,
  });
  for (const name of source.names) {
    if (key !== undefined && key !== KEYS.held && key !== KEYS.type(name)) continue;
    let ordinal = 0;
    for await (const batch of source.records(name)) {
      yield batch.map(({ version, data, source: label, createdAt, hash, model }) => {
        ordinal++;
        const isDocument = label !== undefined && hash !== undefined;
        const id = isDocument ? idOf(label) : idOf(name, ordinal, createdAt);
        const origin = isDocument
          ? { document: { ...format1Position(label), hash, reader: 1 } }
          : { source: label };
        const records = [{ id, ...stamp(name, version, createdAt), data }];
        const isHeld = writerOf(name, version, createdAt)?.status === "draft";
        return withKeys({ kind: "outcome", id, createdAt, ...origin, model, records }, { isHeld });
      });
    }
  }
  if (key === undefined || key === KEYS.amendments) {
    for await (const batch of source.successors()) {
      yield batch.map(({ name, version, source: label, createdAt }) =>
        withKeys({ kind: "retirement", id: idOf(label), createdAt, awaits: stamp(name, version, createdAt) }),
      );
    }
  }
  if (key === undefined || key === KEYS.failures) {
    for await (const batch of source.failures()) {
      yield batch.map(({ source: label, reason, time }) =>
        withKeys({ kind: "failure", source: label, ...format1Position(label), reason, createdAt: time }),
      );
    }
  }
}

/** Released stores depend on these ids, so the recipe never changes. */
function idOf(...parts: readonly (string | number)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

/** Format 1 wrote a row's number into its source, and could not tell it from a file whose name ends in `#3`. */
export function format1Position(source: string): Position {
  const [, file, row] = /^(.*)#([1-9]\d*)$/s.exec(source) ?? [];
  return file === undefined ? { file: source } : { file, row: Number(row) };
}
