import { posix } from "node:path";
import type { GedankenError } from "../../base/index.js";
import { markedEncoding } from "../decode.js";
import { limitOf, unreadable } from "../entry.js";
import { type Archive, unpackWhole, type ZipMember, zipMembers } from "../zip/zip-members.js";
import { findElements, type MarkupElement, parseMarkup } from "./parse-markup.js";

const MAX_TREE_MEGABYTES = 50;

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
  readonly #archive: Archive;
  readonly #kind: string;
  /** By path, in lower case. */
  readonly #members = new Map<string, ZipMember>();

  /** `kind` is as in "a workbook". Throws `unreadable`, as every method does. */
  constructor(data: Buffer, kind: string) {
    this.#archive = { size: data.length, read: (start, length) => data.subarray(start, start + length) };
    this.#kind = kind;
    if (data.toString("hex", 0, 4) === "d0cf11e0")
      throw unreadable(
        "It is protected by a password, or in Office's format from before 2007. Save a copy without a password, or name it .doc or .xls.",
      );
    try {
      for (const member of zipMembers(this.#archive))
        this.#members.set(member.name.replaceAll("\\", "/").toLowerCase(), member);
    } catch {
      throw this.#damaged("it is no ZIP archive, or is cut short");
    }
  }

  /** Unpacked, in bytes. 0 for a member that is not there. */
  sizeOf(path: string): number {
    return this.#members.get(path.toLowerCase())?.size ?? 0;
  }

  /** Throws unless these members, unpacked, are within the limit together. */
  checkSize(paths: readonly string[] | "all", megabytes: number): void {
    const counted = paths === "all" ? [...this.#members.keys()] : paths;
    if (counted.reduce((sum, path) => sum + this.sizeOf(path), 0) > megabytes * 1e6)
      throw unreadable(
        `It unpacks to more than ${limitOf(megabytes, `MB for ${this.#kind}`)}. Split it into smaller files.`,
      );
  }

  bytes(path: string): Buffer {
    const member = this.#members.get(path.toLowerCase());
    if (member === undefined) throw this.#damaged(`it lacks ${path}`);
    try {
      return unpackWhole(this.#archive, member);
    } catch {
      throw this.#damaged(`${path} is damaged, or larger than it claims`);
    }
  }

  tree(path: string): MarkupElement {
    this.checkSize([path], MAX_TREE_MEGABYTES);
    const bytes = this.bytes(path);
    return parseMarkup(new TextDecoder(markedEncoding(bytes)).decode(bytes), "xml");
  }

  /** What the member at `path` refers to; with no path, what the file itself does. */
  relationships(path = ""): Relationship[] {
    const folder = posix.dirname(path);
    const list = posix.join(folder, "_rels", `${posix.basename(path)}.rels`);
    if (!this.#members.has(list.toLowerCase())) return [];
    return findElements(this.tree(list), "Relationship").map(
      ({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => ({
        id: Id,
        type: posix.basename(Type),
        target: TargetMode === "External" ? Target : posix.resolve("/", folder, Target).slice(1),
        isExternal: TargetMode === "External",
      }),
    );
  }

  /** The document or the workbook itself, whose root element must be `root`. */
  main(root: string, usualPath: string): { tree: MarkupElement; related: Relationship[] } {
    const path = this.relationships().find(({ type }) => type === "officeDocument")?.target ?? usualPath;
    const [tree] = findElements(this.tree(path), root);
    if (tree === undefined) throw this.#damaged("it is another kind of Office file");
    return { tree, related: this.relationships(path) };
  }

  #damaged(cause: string): GedankenError {
    return unreadable(`It cannot be read as ${this.#kind} (${cause}). Save or download it again.`);
  }
}
