import { comparableText, parsePointer, toPointer, valueAt } from "../../base/index.js";
import { invertMigration, pathAfter } from "../../evolution/index.js";
import { ancestry, legsBetween } from "../versions/lineage.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { ownSettings } from "../versions/settings.js";
import { versionsOf } from "../versions/versions.js";

const cache = new WeakMap<Manifest, Map<string, readonly string[] | undefined>>();

/**
 * The type's key, as pointers into this version: the one that a person set or, failing that, the first that an author
 * gave. Undefined if there is none, or if a migration has removed one of its fields.
 */
export function keyOf(manifest: Manifest, version: Version): readonly string[] | undefined {
  const keys = cache.get(manifest) ?? new Map<string, readonly string[] | undefined>();
  cache.set(manifest, keys);
  if (!keys.has(version.file)) keys.set(version.file, findKey(manifest, version));
  return keys.get(version.file);
}

function findKey(manifest: Manifest, { name, version }: Version): readonly string[] | undefined {
  const { key: configured, keyUnder } = ownSettings(manifest.settings, name) ?? {};
  const line = ancestry(manifest, name, version).reverse();
  const origin = configured
    ? (versionsOf(manifest, name).find(({ createdAt }) => createdAt === keyUnder) ?? line[0])
    : line.find(({ key }) => key !== undefined);
  const key = configured ?? origin?.key ?? [];
  if (origin === undefined || key.length === 0) return undefined;
  const steps = legsBetween(manifest, name, origin.version, version).flatMap(({ migration, isBack }) =>
    isBack ? invertMigration(migration) : migration,
  );
  const paths = key.map((pointer) => pathAfter(parsePointer(pointer), steps));
  return paths.every((path) => path !== undefined) ? paths.map(toPointer) : undefined;
}

/** Fewer records with one key may all be duplicates. */
const MIN_RECORDS_TO_JUDGE = 6;

/** False if the records show the key to be a category, such as a priority: most of them share theirs with others. */
export function tellsApart(key: readonly string[], records: readonly unknown[]): boolean {
  const paths = key.map(parsePointer);
  const filled = records
    .map((data) => paths.map((path) => comparableText(valueAt(data, path))))
    .filter((texts) => !texts.includes(""));
  return filled.length < MIN_RECORDS_TO_JUDGE || 3 * new Set(filled.map(String)).size > filled.length;
}
