import { join } from "node:path";
import type { VersionId } from "../../versions/manifest.js";
import { listIfPresent, readIfPresent } from "./read-file.js";

/** Where each thing is in a store's folder. */
export function layoutOf(folder: string) {
  return {
    folder,
    manifest: join(folder, "manifest.json"),
    log: join(folder, "log.jsonl"),
    index: join(folder, "index.ts"),
    lock: join(folder, ".lock"),
    gitignore: join(folder, ".gitignore"),
    gitattributes: join(folder, ".gitattributes"),
    schemas: join(folder, "schemas"),
    mappings: join(folder, "mappings"),
    records: join(folder, "records"),
    // No type's name starts with an underscore, so these cannot be taken for the files of format 1.
    journals: {
      records: join(folder, "records", "_journal.jsonl"),
      texts: join(folder, "records", "_texts.jsonl"),
    },
    staged: {
      records: join(folder, "records", "_journal.next"),
      texts: join(folder, "records", "_texts.next"),
    },
    ready: join(folder, "records", "_journal.ready"),
    // Named so that the .gitignore of format 1 covers them too.
    inFlux: join(folder, ".lock-versions"),
    namedLock: (digest: string) => join(folder, `.lock-${digest}`),
    module: ({ name, version }: VersionId) => join(folder, `${name}.v${version}.ts`),
    schema: ({ name, version }: VersionId) => join(folder, "schemas", `${name}.v${version}.json`),
  };
}

export type Layout = ReturnType<typeof layoutOf>;

export function isNamedLock(file: string): boolean {
  return /^\.lock-[0-9a-f]{32}$/.test(file);
}

/** The version that a module's or a schema's file name stands for. */
export function parseFileName(file: string): VersionId | undefined {
  const [, name, version] = /^([a-z][a-z0-9_]*)\.v([1-9]\d{0,8})\.(?:ts|json)$/.exec(file) ?? [];
  return name === undefined ? undefined : { name, version: Number(version) };
}

/** The versions that have a module or a schema, in order of number. */
export function versionsOnDisk({ folder, schemas }: Layout): VersionId[] {
  const files = new Set([
    ...listIfPresent(folder).filter((file) => file.endsWith(".ts")),
    ...listIfPresent(schemas).flatMap((file) => (file.endsWith(".json") ? file.replace(/json$/, "ts") : [])),
  ]);
  return [...files].flatMap((file) => parseFileName(file) ?? []).sort((a, b) => a.version - b.version);
}

/** The versions whose files a writer is adding or deleting, or was when it died. */
export function versionsInFlux({ inFlux }: Layout): VersionId[] {
  return (readIfPresent(inFlux) ?? "").split("\n").flatMap((file) => parseFileName(file) ?? []);
}
