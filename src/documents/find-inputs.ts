import {
  createReadStream,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { codeOf, GedankenError, messageOf } from "../base/index.js";
import type { ReadFailure } from "./document.js";
import { isHidden } from "./file-names.js";
import { archiveEntries, isArchive } from "./zip/archive-entries.js";

export const STANDARD_INPUT = "-";
const STREAM = "stdin";
const CHUNK_BYTES = 64 * 1024;

/** A file, a file in a ZIP archive, or a stream such as standard input. */
export interface Input {
  readonly source: string;
  readonly extension: string;
  /** It can be read only once, and holds something else the next time. */
  readonly isStream: boolean;
  /** Of a file, in bytes. */
  readonly size?: number;
  /** When a file, or its archive, was last written, as `Date.now()` gives it. */
  readonly modifiedMs?: number;
  /** When a file was last written or renamed. */
  readonly changedMs?: number;
  /** When a file was made, which a rename keeps and a copy does not. */
  readonly createdMs?: number;
  open(): AsyncIterable<Uint8Array>;
}

/**
 * Every file under `paths`, once, in the order of their names. A ZIP archive is a folder. Hidden files and the store
 * are left out of folders, and so is a link to either or out of `paths`, which `onNote` is told once. Throws at once
 * for a path that does not exist. Folders are walked as the result is iterated, anew each time.
 */
export function findInputs(
  paths: readonly string[],
  storeFolder: string | undefined,
  onNote?: (source: string, message: string) => void,
): Iterable<Input | ReadFailure> {
  const named = paths.filter((path) => path !== STANDARD_INPUT);
  const missing = named.find((path) => !existsSync(path) && inArchive(path, undefined).length === 0);
  if (missing !== undefined)
    throw new GedankenError("invalid_option", `There is no file or folder at ${missing}. Check the path.`);
  const store = storeFolder === undefined ? undefined : realPath(storeFolder);
  const roots = new Set(named.map(realPath));
  const noted = new Set<string>();
  const note = (source: string, message: string): void => {
    if (noted.size < noted.add(source).size) onNote?.(source, message);
  };
  return {
    *[Symbol.iterator]() {
      const walk = {
        store,
        roots,
        note,
        seen: new Set(store === undefined ? [] : [store]),
        seenInArchives: new Set<string>(),
      };
      for (const path of new Set(paths)) {
        if (path === STANDARD_INPUT)
          yield { source: STREAM, extension: "", isStream: true, open: () => process.stdin };
        else if (existsSync(path)) yield* visit(path, walk);
        else yield* visitEntries(inArchive(path, store), walk);
      }
    },
  };
}

interface Walk {
  readonly store: string | undefined;
  /** The real paths that the user gave. */
  readonly roots: ReadonlySet<string>;
  readonly note: (source: string, message: string) => void;
  /** The real paths of folders, and of files that were named or linked to, so that no file comes twice. */
  readonly seen: Set<string>;
  readonly seenInArchives: Set<string>;
  /** The real path of the folder that is being walked. Absent for a path that the user gave. */
  readonly folder?: string;
}

/** A link in an archive has only its source. */
type Archived = Input | ReadFailure | { readonly source: string };

function* visit(path: string, walk: Walk): Generator<Input | ReadFailure> {
  const real = realPath(path);
  const place = walk.folder === undefined ? undefined : join(walk.folder, basename(path));
  const isEntry = real === place;
  const bar = place !== undefined && !isEntry && whyNotFollowed(real, walk);
  if (bar)
    return walk.note(
      sourceOf(place, walk.store),
      `It is a link ${bar}, and was not followed. To read it, name it as an input.`,
    );
  if (walk.seen.has(real)) return;
  // A file in a folder that is walked gets its turn there.
  if (!isEntry && walk.seen.has(dirname(real)) && dirname(real) !== walk.store && !isHidden(basename(real)))
    return;
  if (!isEntry) walk.seen.add(real);
  const source = sourceOf(real, walk.store);
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) {
      walk.seen.add(real);
      for (const name of readdirSync(path).sort())
        if (!isHidden(name)) yield* visit(join(path, name), { ...walk, folder: real });
    } else if (stats.isFile()) {
      if (isArchive(real)) yield* visitEntries(entriesOf(real, source), walk);
      else yield fileInput(path, source, stats);
    } else if (walk.folder === undefined) {
      // A pipe that is named, as by the shell's <(…), is meant to be read. One that lies in a folder may never end.
      yield {
        source: STREAM,
        extension: extname(path),
        isStream: true,
        open: () => readBytes(path),
      };
    } else {
      yield { source, file: source, reason: "It is not a regular file. Move it out of the folder." };
    }
  } catch (error) {
    yield { source, file: source, reason: describeFileError(error) };
  }
}

/** Whoever can put a link in a folder must not be able to send the model a file that the user did not give. */
function whyNotFollowed(real: string, { roots, store }: Walk): string | undefined {
  let isBehindHidden = false;
  for (let path = real, below; path !== below; below = path, path = dirname(path)) {
    if (path === store) return "into the store";
    if (roots.has(path)) return isBehindHidden ? "to something hidden" : undefined;
    isBehindHidden ||= isHidden(basename(path));
  }
  return "that leads out of the inputs";
}

function* visitEntries(
  entries: readonly Archived[],
  { note, seenInArchives }: Walk,
): Generator<Input | ReadFailure> {
  for (const entry of entries) {
    if (seenInArchives.size === seenInArchives.add(entry.source).size) continue;
    if ("open" in entry || "reason" in entry) yield entry;
    else note(entry.source, "It is a link in an archive, and was not followed.");
  }
}

function entriesOf(archive: string, source: string): Archived[] {
  try {
    const modifiedMs = statSync(archive).mtimeMs;
    return archiveEntries(archive).map(({ path, ...entry }) => {
      const inner = `${source}/${path}`;
      if ("reason" in entry) return { source: inner, file: inner, ...entry };
      return "open" in entry
        ? { source: inner, extension: extname(path), isStream: false, modifiedMs, ...entry }
        : { source: inner };
    });
  } catch (error) {
    return [{ source, file: source, reason: describeFileError(error) }];
  }
}

/** What a path such as `inbox/a.zip/2026` stands for: the entries at it or under it, or the failure of an archive above it. */
function inArchive(path: string, store: string | undefined): Archived[] {
  const archive = archiveAt(realPath(path));
  if (archive === undefined) return [];
  const wanted = sourceOf(realPath(path), store);
  return entriesOf(archive, sourceOf(archive, store)).filter(
    (entry) => isWithin(entry.source, wanted) || ("reason" in entry && isWithin(wanted, entry.source)),
  );
}

/** The ZIP file on disk that a path is, or leads into. */
function archiveAt(given: string): string | undefined {
  for (let path = given, below; path !== below; below = path, path = dirname(path))
    if (isArchive(path) && existsSync(path) && statSync(path).isFile()) return path;
  return undefined;
}

function isWithin(source: string, folder: string): boolean {
  return `${source}/`.startsWith(`${folder}/`);
}

function fileInput(path: string, source: string, { size, mtimeMs, ctimeMs, birthtimeMs }: Stats): Input {
  const open = (): AsyncIterable<Uint8Array> =>
    (size > 0 && size < CHUNK_BYTES ? readWhole : readBytes)(path);
  return {
    source,
    extension: extname(path),
    isStream: false,
    size,
    modifiedMs: mtimeMs,
    changedMs: ctimeMs,
    createdMs: birthtimeMs || mtimeMs,
    open,
  };
}

/** The absolute path of a document's `file`. */
export function pathOf(file: string, storeFolder: string | undefined): string {
  return resolve(baseOf(storeFolder), file);
}

/** The input that a document's `file` stands for, if a regular file or an archive's entry is still there. */
export function inputOf(file: string, storeFolder: string | undefined): Input | undefined {
  const path = pathOf(file, storeFolder);
  try {
    if (archiveAt(path) === undefined)
      return statSync(path).isFile() ? fileInput(path, file, statSync(path)) : undefined;
    const wanted = sourceOf(realPath(path), undefined);
    const entry = inArchive(path, undefined).find(({ source }) => source === wanted);
    return entry && "open" in entry ? { ...entry, source: file } : undefined;
  } catch {
    return undefined;
  }
}

/** Opened at the first read, since a stream that fails before anyone reads it takes the process down. */
async function* readBytes(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

/** A stream costs many times the reading of a small file. The pause lets replies and signals in between files. */
async function* readWhole(path: string): AsyncGenerator<Uint8Array> {
  await yieldToEventLoop();
  yield readFileSync(path);
}

/** Gives a test of whether a source's file belongs in a folder among `paths`, and is not there. None without folders. */
export function missingFrom(
  paths: readonly string[],
  storeFolder: string | undefined,
): ((file: string) => boolean) | undefined {
  const folders = paths
    .filter(
      (path) =>
        path !== STANDARD_INPUT && (archiveAt(realPath(path)) !== undefined || statSync(path).isDirectory()),
    )
    .map((path) => join(realPath(path), sep).normalize());
  if (folders.length === 0) return undefined;
  const base = baseOf(storeFolder);
  const archives = new Map<string, (source: string) => boolean>();
  return (file) => {
    const path = resolve(base, file);
    if (file === STREAM || file.startsWith(`${STREAM}@`)) return false;
    if (!folders.some((folder) => `${path}${sep}`.normalize().startsWith(folder))) return false;
    try {
      const archive = archiveAt(path);
      if (archive === undefined) return lstatSync(path, { throwIfNoEntry: false }) === undefined;
      if (!archives.has(archive)) archives.set(archive, missingFromArchive(archive));
      return archives.get(archive)!(sourceOf(path, undefined));
    } catch {
      // It may be there, in a folder that cannot be entered.
      return false;
    }
  };
}

/** What lay in an archive that can no longer be listed may still be there. An archive that can be is no file any more. */
function missingFromArchive(archive: string): (source: string) => boolean {
  const entries = entriesOf(archive, sourceOf(archive, undefined));
  const present = new Set(entries.map(({ source }) => source));
  const unlisted = entries.filter((entry) => "reason" in entry && isArchive(entry.source));
  return (source) => !present.has(source) && !unlisted.some((inner) => isWithin(source, inner.source));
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
