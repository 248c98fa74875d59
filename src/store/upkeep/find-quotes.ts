// Where the files of the types, which are in git, quote the values of records.
import { scalarsOf } from "../../base/index.js";
import type { StoreCore } from "../core.js";
import type { Transaction } from "../snapshot.js";
import type { LogEntry } from "../versions/manifest.js";
import { withVersions } from "../versions/versions.js";

/** Shorter values stand in any text by chance. */
const MIN_QUOTED_LENGTH = 4;
/** So much of a record's JSON tells a message that holds the record from one that only shares a word with it. */
const SIGNATURE_LENGTH = 40;

/** Gives a function that names the modules, schemas, manifest and log that quote any of some values. */
export async function quotesIn({ backend }: StoreCore): Promise<(values: unknown) => string[]> {
  const wordsOf = ({
    reason,
    migration,
    source,
    goal,
  }: Pick<LogEntry, "reason" | "migration" | "source"> & { goal?: string }) => [
    reason,
    migration,
    source,
    goal,
  ];
  const { versions } = await backend.readManifest();
  const contents = new Map<string, unknown>();
  for (const version of versions) {
    contents.set(version.file, await backend.readModule(version).catch(() => undefined));
    contents.set(
      `schemas/${version.file.replace(/ts$/, "json")}`,
      await backend.readSchema(version).catch(() => undefined),
    );
  }
  contents
    .set("manifest.json", versions.map(wordsOf))
    .set("log.jsonl", (await backend.readLog()).map(wordsOf));
  for (const [file, text] of await backend.readMappings()) contents.set(`mappings/${file}`, text);
  const texts = [...contents].map(([file, content]) => ({ file, text: scalarsOf(content).join("\n") }));
  return (values) => {
    const patterns = patternsOf(values);
    return texts.flatMap(({ file, text }) =>
      patterns.some((pattern) => text.search(pattern) !== -1) ? file : [],
    );
  };
}

/** A message that may go into git, such as a verifier's, with the values of an answer left out. */
export function withoutValues(message: string, values: unknown): string {
  return patternsOf(values, { shortest: 2 }).reduce(
    (text, pattern) => text.replaceAll(pattern, "…"),
    message,
  );
}

/** Whether a message holds one of these records, as the gate's refusals did in format 1 and 2. */
export function quotesRecord(message: string | null, records: readonly unknown[]): boolean {
  if (!message?.includes("{")) return false;
  return records.some(
    (data) => scalarsOf(data).length > 0 && message.includes(JSON.stringify(data).slice(0, SIGNATURE_LENGTH)),
  );
}

export async function removeQuotingErrors(
  { manifest, backend }: Transaction,
  records: readonly unknown[],
): Promise<void> {
  const quoting = manifest.versions.filter(({ lastError }) => quotesRecord(lastError, records));
  if (quoting.length > 0)
    await backend.saveManifest(
      withVersions(
        manifest,
        quoting.map((version) => ({ ...version, lastError: null })),
      ),
      [],
    );
}

/** Each as a whole word, so that "Anna" is not found in "Annamaria". The longest come first. */
function patternsOf(values: unknown, { shortest = MIN_QUOTED_LENGTH } = {}): RegExp[] {
  const texts = new Set(
    scalarsOf(values).flatMap((value) => (typeof value === "boolean" ? [] : String(value).slice(0, 200))),
  );
  return [...texts]
    .filter(({ length }) => length >= shortest)
    .sort((a, b) => b.length - a.length)
    .map(
      (text) =>
        new RegExp(
          `(?<![\\p{L}\\p{N}])${text.replaceAll(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}])`,
          "gu",
        ),
    );
}
