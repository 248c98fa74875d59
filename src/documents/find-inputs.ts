import { createReadStream, existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { codeOf, GedankenError, messageOf } from "../base/index.js";
import type { ReadFailure } from "./document.js";

export const STANDARD_INPUT = "-";
const STREAM = "stdin";
const CHUNK_BYTES = 64 * 1024;

/** A file, or a stream such as standard input. */
export interface Input {
  readonly source: string;
  readonly extension: string;
  /** It can be read only once, and holds something else the next time. */
  readonly isStream: boolean;
  /** Of a file, in bytes. */
  readonly size?: number;
  /** When a file was last written, as `Date.now()` gives it. */
  readonly modifiedMs?: number;
  open(): AsyncIterable<Uint8Array>;
}

/**
 * Every file under `paths`, once, in the order of their names. Hidden files and the store are left out of folders.
 * Throws at once for a path that does not exist. Folders are walked as the result is iterated, anew each time.
 */
export function findInputs(
  paths: readonly string[],
  storeFolder: string | undefined,
): Iterable<Input | ReadFailure> {
  const missing = paths.find((path) => path !== STANDARD_INPUT && !existsSync(path));
  if (missing !== undefined)
    throw new GedankenError("invalid_option", `There is no file or folder at ${missing}. Check the path.`);
  const store = storeFolder === undefined ? undefined : realPath(storeFolder);
  return {
    *[Symbol.iterator]() {
      const seen = new Set(store === undefined ? [] : [store]);
      for (const path of new Set(paths)) {
        if (path === STANDARD_INPUT)
          yield { source: STREAM, extension: "", isStream: true, open: () => process.stdin };
        else yield* visit(path, { store, seen });
      }
    },
  };
}

interface Walk {
  readonly store: string | undefined;
  /** The real paths of folders, and of files that were named or linked to, so that no file comes twice. */
  readonly seen: Set<string>;
  /** The real path of the folder that is being walked. Absent for a path that the user gave. */
  readonly folder?: string;
}

function* visit(path: string, walk: Walk): Generator<Input | ReadFailure> {
  const real = realPath(path);
  if (walk.seen.has(real)) return;
  const isEntry = walk.folder !== undefined && real === join(walk.folder, basename(path));
  // A file in a folder that is walked gets its turn there.
  if (!isEntry && walk.seen.has(dirname(real)) && dirname(real) !== walk.store && !isHidden(basename(real)))
    return;
  if (!isEntry) walk.seen.add(real);
  const source = sourceOf(real, walk.store);
  const extension = extname(path);
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) {
      walk.seen.add(real);
      for (const name of readdirSync(path).sort())
        if (!isHidden(name)) yield* visit(join(path, name), { ...walk, folder: real });
    } else if (stats.isFile()) {
      // A full buffer for each of many small files would be most of a run's memory.
      const highWaterMark = Math.min(stats.size + 1024, CHUNK_BYTES);
      yield {
        source,
        extension,
        isStream: false,
        size: stats.size,
        modifiedMs: stats.mtimeMs,
        open: () => readBytes(path, highWaterMark),
      };
    } else if (walk.folder === undefined) {
      // A pipe that is named, as by the shell's <(…), is meant to be read. One that lies in a folder may never end.
      yield { source: STREAM, extension, isStream: true, open: () => readBytes(path, CHUNK_BYTES) };
    } else {
      yield { source, file: source, reason: "It is not a regular file. Move it out of the folder." };
    }
  } catch (error) {
    yield { source, file: source, reason: describeFileError(error) };
  }
}

/** Opened at the first read, since a stream that fails before anyone reads it takes the process down. */
async function* readBytes(path: string, highWaterMark: number): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark });
}

/** Gives a test of whether a source's file belongs in a folder among `paths`, and is not there. None without folders. */
export function missingFrom(
  paths: readonly string[],
  storeFolder: string | undefined,
): ((file: string) => boolean) | undefined {
  const folders = paths
    .filter((path) => path !== STANDARD_INPUT && statSync(path).isDirectory())
    .map((path) => join(realPath(path), sep).normalize());
  if (folders.length === 0) return undefined;
  const base = baseOf(storeFolder);
  return (file) => {
    const path = resolve(base, file);
    if (file === STREAM || file.startsWith(`${STREAM}@`)) return false;
    if (!folders.some((folder) => path.normalize().startsWith(folder))) return false;
    try {
      return lstatSync(path, { throwIfNoEntry: false }) === undefined;
    } catch {
      // It may be there, in a folder that cannot be entered.
      return false;
    }
  };
}

/** The path of a document's `file`. */
export function pathOf(file: string, storeFolder: string | undefined): string {
  return resolve(baseOf(storeFolder), file);
}

function baseOf(storeFolder: string | undefined): string {
  return storeFolder === undefined ? sep : dirname(realPath(storeFolder));
}

/** It starts at the folder that holds the store, and so depends on neither the working folder nor the spelling. */
function sourceOf(real: string, store: string | undefined): string {
  const inner = store === undefined ? real : relative(dirname(store), real);
  const isOutside = inner === "" || inner.split(sep)[0] === ".." || isAbsolute(inner);
  return (isOutside ? real : inner).replaceAll(sep, "/").normalize();
}

export function describeFileError(error: unknown): string {
  const code = codeOf(error);
  if (error instanceof GedankenError) return error.message;
  if (code === "ENOENT" || code === "ENOTDIR")
    return "It is gone, or is a link to nothing. Mend or remove the link.";
  if (code === "EACCES" || code === "EPERM")
    return "You have no permission to read it. Change its permissions.";
  return `It cannot be read: ${messageOf(error)}`;
}

/** Windows and Office hide their files by an attribute, which Node cannot see. */
function isHidden(name: string): boolean {
  return /^(?:\.|~\$|Thumbs\.db$|desktop\.ini$|__MACOSX$)/i.test(name);
}

/** With links resolved, as far as the path exists. */
function realPath(given: string): string {
  const path = resolve(given);
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), relative(parent, path));
  }
}
