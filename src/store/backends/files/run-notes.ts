// A running extraction's note is a file that it replaces every so often. It is named as the locks are, which git ignores.
import { renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listIfPresent, readIfPresent } from "./read-file.js";

const PREFIX = ".lock-run-";

export function writeRunNote(folder: string, id: string, note: string | undefined, maxAgeMs: number): void {
  const file = join(folder, PREFIX + id);
  if (note === undefined) {
    const stale = notesIn(folder).filter((each) => !isFresh(each, maxAgeMs));
    for (const each of [file, ...stale]) rmSync(each, { force: true });
    return;
  }
  writeFileSync(`${file}.tmp`, note);
  renameSync(`${file}.tmp`, file);
}

export function readRunNotes(folder: string, maxAgeMs: number): string[] {
  return notesIn(folder)
    .filter((file) => !file.endsWith(".tmp") && isFresh(file, maxAgeMs))
    .flatMap((file) => readIfPresent(file) ?? []);
}

function notesIn(folder: string): string[] {
  return listIfPresent(folder).flatMap((name) => (name.startsWith(PREFIX) ? join(folder, name) : []));
}

function isFresh(file: string, maxAgeMs: number): boolean {
  return Math.abs(Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < maxAgeMs;
}
