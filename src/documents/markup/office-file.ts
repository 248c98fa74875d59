import { posix } from "node:path";
import { promisify } from "node:util";
import { crc32, inflateRaw } from "node:zlib";
import { GedankenError, messageOf } from "../../base/index.js";
import { markedEncoding } from "../decode.js";
import { limitOf, unreadable } from "../entry.js";
import { findElements, type MarkupElement, parseMarkup } from "./parse-markup.js";

const MAX_TREE_MEGABYTES = 50;
const IN_ZIP64 = 0xffffffff;

interface ZipMember {
  readonly isDeflated: boolean;
  readonly checksum: number;
  readonly size: number;
  readonly packedSize: number;
  readonly headerOffset: number;
}

export interface Relationship {
  readonly id: string;
  /** The last word of its type's address, such as `styles`. */
  readonly type: string;
  /** A path in the file, or an address outside it. */
  readonly target: string;
  readonly isExternal: boolean;
}

/** A .docx or .xlsx file: a ZIP archive of XML. Nothing is unpacked past the size that the archive declares for it. */
export class OfficeFile {
  readonly #data: Buffer;
  readonly #kind: string;
  readonly #members: Map<string, ZipMember>;

  /** `kind` is as in "a workbook". Throws `unreadable`, as every method does. */
  constructor(data: Buffer, kind: string) {
    this.#data = data;
    this.#kind = kind;
    if (data.toString("hex", 0, 4) === "d0cf11e0")
      throw unreadable(
        "It is protected by a password, or in Office's format from before 2007. Save a copy without a password, or name it .doc or .xls.",
      );
    try {
      this.#members = readDirectory(data);
    } catch (error) {
      throw this.damaged(error instanceof RangeError ? "it is cut short" : messageOf(error));
    }
  }

  damaged(cause: string): GedankenError {
    return unreadable(`It cannot be read as ${this.#kind} (${cause}). Save or download it again.`);
  }

  /** Unpacked, in bytes. 0 for a member that is not there. */
  sizeOf(path: string): number {
    return this.#members.get(path.toLowerCase())?.size ?? 0;
  }

  /** Throws unless these members, unpacked, are within the limit together. */
  checkSize(paths: readonly string[] | "all", megabytes: number): void {
    if (
      (paths === "all" ? [...this.#members.keys()] : paths).reduce(
        (sum, path) => sum + this.sizeOf(path),
        0,
      ) >
      megabytes * 1e6
    )
      throw unreadable(
        `It unpacks to more than ${limitOf(megabytes, `MB for ${this.#kind}`)}. Split it into smaller files.`,
      );
  }

  async bytes(path: string): Promise<Buffer> {
    const member = this.#members.get(path.toLowerCase());
    if (member === undefined) throw this.damaged(`it lacks ${path}`);
    const { headerOffset: at, size } = member;
    try {
      const start = at + 30 + this.#data.readUInt16LE(at + 26) + this.#data.readUInt16LE(at + 28);
      const packed = this.#data.subarray(start, start + member.packedSize);
      const options = { maxOutputLength: size + 1, chunkSize: size + 64 };
      const bytes = member.isDeflated ? await promisify(inflateRaw)(packed, options) : packed;
      if (bytes.length === size && crc32(bytes) === member.checksum) return bytes;
    } catch {
      // Reported below, like any member that is not what the archive declares.
    }
    throw this.damaged(`${path} is damaged, or larger than it claims`);
  }

  async tree(path: string): Promise<MarkupElement> {
    this.checkSize([path], MAX_TREE_MEGABYTES);
    const bytes = await this.bytes(path);
    return parseMarkup(new TextDecoder(markedEncoding(bytes)).decode(bytes), "xml");
  }

  /** What the member at `path` refers to; with no path, what the file itself does. */
  async relationships(path = ""): Promise<Relationship[]> {
    const folder = posix.dirname(path);
    const list = posix.join(folder, "_rels", `${posix.basename(path)}.rels`);
    if (!this.#members.has(list.toLowerCase())) return [];
    return findElements(await this.tree(list), "Relationship").map(
      ({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => ({
        id: Id,
        type: posix.basename(Type),
        target: TargetMode === "External" ? Target : posix.resolve("/", folder, Target).slice(1),
        isExternal: TargetMode === "External",
      }),
    );
  }

  /** The document or the workbook itself, whose root element must be `root`. */
  async main(root: string, usualPath: string): Promise<{ tree: MarkupElement; related: Relationship[] }> {
    const path =
      (await this.relationships()).find(({ type }) => type === "officeDocument")?.target ?? usualPath;
    const [tree] = findElements(await this.tree(path), root);
    if (tree === undefined) throw this.damaged("it is another kind of Office file");
    return { tree, related: await this.relationships(path) };
  }
}

/** By path, in lower case. */
function readDirectory(data: Buffer): Map<string, ZipMember> {
  const end = data.lastIndexOf("PK\x05\x06");
  if (end < 0) throw new Error("it is no ZIP archive, or is cut short");
  let at = data.readUInt32LE(end + 16);
  if (at === IN_ZIP64) at = Number(data.readBigUInt64LE(data.lastIndexOf("PK\x06\x06", end) + 48));
  const members = new Map<string, ZipMember>();
  while (data.toString("latin1", at, at + 4) === "PK\x01\x02") {
    const nameEnd = at + 46 + data.readUInt16LE(at + 28);
    const extra = data.subarray(nameEnd, nameEnd + data.readUInt16LE(at + 30));
    let wide = 0;
    const field = (offset: number): number => {
      const value = data.readUInt32LE(at + offset);
      if (value !== IN_ZIP64) return value;
      let block = 0;
      while (extra.readUInt16LE(block) !== 1) block += 4 + extra.readUInt16LE(block + 2);
      return Number(extra.readBigUInt64LE(block + 4 + 8 * wide++));
    };
    members.set(
      data
        .toString("utf8", at + 46, nameEnd)
        .replaceAll("\\", "/")
        .toLowerCase(),
      {
        isDeflated: data.readUInt16LE(at + 10) !== 0,
        checksum: data.readUInt32LE(at + 16),
        // In the order of their ZIP64 forms.
        size: field(24),
        packedSize: field(20),
        headerOffset: field(42),
      },
    );
    at = nameEnd + extra.length + data.readUInt16LE(at + 32);
  }
  return members;
}
