import { closeSync, openSync, readSync, statSync } from "node:fs";
import { GedankenError } from "../../base/index.js";
import { limitOf, unreadable } from "../entry.js";
import { isHidden, uniqueNames } from "../file-names.js";
import { type Archive, unpack, unpackWhole, type ZipMember, zipMembers } from "./zip-members.js";

const MAX_FILES = 20_000;
const MAX_UNPACKED_MEGABYTES = 4000;
const MAX_NESTING = 3;
/** Of all the archives within an archive, which are unpacked in memory. */
const MAX_INNER_MEGABYTES = 100;
/** Text packs to about a tenth. Far more than that is a bomb, unless it is small. */
const MAX_RATIO = 200;
const SMALL_BYTES = 10e6;
const TOO_PACKED = `It unpacks to more than ${limitOf(MAX_RATIO, "times its size")}. If you trust it, unpack it into a folder.`;

/** `path` is within the archive, with `/` between its names. It never leads out. */
export type ArchiveEntry = { readonly path: string } & (
  | { readonly size: number; readonly open: () => AsyncIterable<Uint8Array> }
  | { readonly reason: string }
  | { readonly isLink: true }
);

interface Totals {
  files: number;
  bytes: number;
  innerBytes: number;
}

export function isArchive(name: string): boolean {
  return /\.zip$/i.test(name);
}

/**
 * The files of a ZIP archive and of the archives in it, in the order of their names, without the hidden ones. Nothing
 * is written to disk. Throws `unreadable` for an archive that is damaged, or past a limit as a whole.
 */
export function archiveEntries(file: string | Buffer): ArchiveEntry[] {
  const archive = typeof file === "string" ? onDisk(file) : inMemory(file.length, () => file);
  const totals = { files: 0, bytes: 0, innerBytes: 0 };
  const entries = list(archive, totals, 1);
  if (totals.files === 0) throw unreadable("It holds no files. Fill it in, or remove it.");
  if (totals.files > MAX_FILES)
    throw unreadable(
      `It holds more than ${limitOf(MAX_FILES, "files for a ZIP archive")}. Unpack it into a folder.`,
    );
  if (totals.bytes > MAX_UNPACKED_MEGABYTES * 1e6)
    throw unreadable(
      `It unpacks to more than ${limitOf(MAX_UNPACKED_MEGABYTES, "MB")}. Unpack it into a folder.`,
    );
  // Many small files, which may even share their bytes, are a bomb too.
  if (totals.bytes > Math.max(5 * SMALL_BYTES, MAX_RATIO * archive.size)) throw unreadable(TOO_PACKED);
  return entries;
}

function list(archive: Archive, totals: Totals, depth: number): ArchiveEntry[] {
  const members = zipMembers(archive).filter(({ name }) => !/[/\\]$/.test(name));
  if ((totals.files += members.length) > MAX_FILES) return [];
  const unique = uniqueNames();
  const entries = members.flatMap((member): ArchiveEntry[] => {
    const names = member.name
      .normalize()
      .split(/[/\\]/)
      .filter((name) => name !== "" && name !== ".");
    if (names.some((name) => name !== ".." && isHidden(name))) return [];
    const path = unique(
      names.map((name) => (name === ".." ? "__" : name.replaceAll(/\p{Cc}/gu, "_"))).join("/") || "_",
    );
    const reason = names.includes("..")
      ? "Its path leads out of the archive. Pack it again without the `..`."
      : faultOf(member);
    if (reason !== undefined) return [{ path, reason }];
    if (member.isLink) return [{ path, isLink: true }];
    if (isArchive(path)) return listInner(path, { archive, member }, { totals, depth });
    totals.bytes += member.size;
    return [{ path, size: member.size, open: () => unpack(archive, member) }];
  });
  // As in a folder, where `a/z` comes before `a.txt`.
  const keyOf = ({ path }: ArchiveEntry): string => path.replaceAll("/", "\0");
  return entries.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

function faultOf({ isEncrypted, method, size, packedSize }: ZipMember): string | undefined {
  if (isEncrypted) return "It is protected by a password. Unpack it into a folder.";
  if (method !== 0 && method !== 8)
    return "It is packed by another method than Deflate. Unpack it into a folder.";
  return size > Math.max(SMALL_BYTES, MAX_RATIO * packedSize) ? TOO_PACKED : undefined;
}

function listInner(
  path: string,
  { archive, member }: { archive: Archive; member: ZipMember },
  { totals, depth }: { totals: Totals; depth: number },
): ArchiveEntry[] {
  const refuse = (limit: string): ArchiveEntry[] => [
    { path, reason: `It is past ${limit}. Unpack it into a folder.` },
  ];
  if (depth === MAX_NESTING) return refuse(limitOf(MAX_NESTING, "archives within each other"));
  const size = Math.max(member.size, member.packedSize);
  if (totals.innerBytes + size > MAX_INNER_MEGABYTES * 1e6)
    return refuse(limitOf(MAX_INNER_MEGABYTES, "MB for the archives within an archive"));
  totals.innerBytes += size;
  try {
    const inner = inMemory(member.size, () => unpackWhole(archive, member));
    return list(inner, totals, depth + 1).map((entry) => ({ ...entry, path: `${path}/${entry.path}` }));
  } catch (error) {
    if (!(error instanceof GedankenError)) throw error;
    return [{ path, reason: error.message }];
  }
}

/** The file is not kept open, since an input may never be read. */
function onDisk(path: string): Archive {
  return {
    size: statSync(path).size,
    read(start, length) {
      const file = openSync(path, "r");
      try {
        const bytes = Buffer.allocUnsafe(length);
        return bytes.subarray(0, readSync(file, bytes, 0, length, start));
      } finally {
        closeSync(file);
      }
    },
  };
}

/** Held weakly, so that a list of all inputs does not keep every inner archive in memory. */
function inMemory(size: number, load: () => Buffer): Archive {
  let held: WeakRef<Buffer> | undefined;
  return {
    size,
    read(start, length) {
      const bytes = held?.deref() ?? load();
      held = new WeakRef(bytes);
      return bytes.subarray(start, start + length);
    },
  };
}
