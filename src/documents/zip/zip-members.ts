import { isUtf8 } from "node:buffer";
import { pipeline, Readable } from "node:stream";
import { crc32, createInflateRaw, inflateRawSync } from "node:zlib";
import { codeOf, type GedankenError } from "../../base/index.js";
import { limitOf, unreadable } from "../entry.js";

const IN_ZIP64 = 0xffffffff;
const MAX_DIRECTORY_MEGABYTES = 20;
const CHUNK_BYTES = 64 * 1024;
/** The upper half of code page 437, which is the encoding of a name that is not in UTF-8. */
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

/** The bytes of an archive, in a file or in memory. Only those that are needed are read. */
export interface Archive {
  readonly size: number;
  read(start: number, length: number): Buffer;
}

export interface ZipMember {
  readonly name: string;
  readonly isLink: boolean;
  readonly isEncrypted: boolean;
  /** 0 is stored, and 8 is deflated. */
  readonly method: number;
  readonly checksum: number;
  readonly size: number;
  readonly packedSize: number;
  readonly headerOffset: number;
}

/** The central directory (PKWARE's APPNOTE, 4.3.12 to 4.3.16). Throws `unreadable`. */
export function zipMembers(archive: Archive): ZipMember[] {
  try {
    const directory = readDirectory(archive);
    const members: ZipMember[] = [];
    for (let at = 0; at < directory.length;) {
      const length = [28, 30, 32].reduce((sum, field) => sum + directory.readUInt16LE(at + field), 46);
      members.push(memberOf(directory.subarray(at, (at += length))));
    }
    return members;
  } catch (error) {
    throw error instanceof RangeError ? damaged() : error;
  }
}

function readDirectory(archive: Archive): Buffer {
  // The last record may be followed by a comment of up to 65,535 bytes.
  const tail = archive.read(Math.max(archive.size - 66_000, 0), 66_000);
  const end = tail.lastIndexOf("PK\x05\x06");
  if (end < 0) throw damaged();
  let [size, start] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  if (size === IN_ZIP64 || start === IN_ZIP64) {
    const wide = tail.lastIndexOf("PK\x06\x06", end);
    [size, start] = [Number(tail.readBigUInt64LE(wide + 40)), Number(tail.readBigUInt64LE(wide + 48))];
  }
  if (start + size > archive.size) throw damaged();
  if (size > MAX_DIRECTORY_MEGABYTES * 1e6)
    throw unreadable(
      `Its list of files is larger than ${limitOf(MAX_DIRECTORY_MEGABYTES, "MB")}. Unpack it into a folder.`,
    );
  return archive.read(start, size);
}

function memberOf(record: Buffer): ZipMember {
  if (record.toString("latin1", 0, 4) !== "PK\x01\x02") throw damaged();
  const nameEnd = 46 + record.readUInt16LE(28);
  const extras = new Map<number, Buffer>();
  for (let at = nameEnd; at + 4 <= nameEnd + record.readUInt16LE(30);)
    extras.set(record.readUInt16LE(at), record.subarray(at + 4, (at += 4 + record.readUInt16LE(at + 2))));
  let wide = 0;
  const number = (at: number): number => {
    const value = record.readUInt32LE(at);
    return value === IN_ZIP64 ? Number(extras.get(1)?.readBigUInt64LE(8 * wide++) ?? value) : value;
  };
  const name = extras.get(0x7075)?.subarray(5) ?? record.subarray(46, nameEnd);
  return {
    name: isUtf8(name)
      ? name.toString()
      : Array.from(name, (byte) => CP437[byte - 128] ?? String.fromCharCode(byte)).join(""),
    isLink: record.readUInt16LE(40) >> 12 === 0o12,
    isEncrypted: (record.readUInt16LE(8) & 1) === 1,
    method: record.readUInt16LE(10),
    checksum: record.readUInt32LE(16),
    // In the order of their ZIP64 forms.
    size: number(24),
    packedSize: number(20),
    headerOffset: number(42),
  };
}

/** Nothing is unpacked past the size that the archive declares. Throws `unreadable`. */
export async function* unpack(archive: Archive, member: ZipMember): AsyncGenerator<Buffer> {
  const start = dataOffset(archive, member);
  function* packed(): Generator<Buffer> {
    for (let done = 0; done < member.packedSize; done += CHUNK_BYTES)
      yield archive.read(start + done, Math.min(CHUNK_BYTES, member.packedSize - done));
  }
  const inflate = (): AsyncIterable<Buffer> =>
    pipeline(Readable.from(packed()), createInflateRaw({ chunkSize: CHUNK_BYTES }), () => {});
  let [size, checksum] = [0, 0];
  try {
    for await (const chunk of member.method === 0 || member.packedSize === 0 ? packed() : inflate()) {
      if ((size += chunk.length) > member.size) throw damaged();
      checksum = crc32(chunk, checksum);
      // The last chunk is held to the checksum before any reader takes it for the file's end.
      if (size === member.size && checksum !== member.checksum) throw damaged();
      yield chunk;
    }
  } catch (error) {
    throw String(codeOf(error)).startsWith("Z_") ? damaged() : error;
  }
  if (size < member.size) throw damaged();
}

/** The same at once, for a member whose declared size the caller has checked. */
export function unpackWhole(archive: Archive, member: ZipMember): Buffer {
  const packed = archive.read(dataOffset(archive, member), member.packedSize);
  try {
    // In one chunk, so that the bytes are not held twice.
    const options = { maxOutputLength: member.size + 1, chunkSize: member.size + 64 };
    const bytes = member.method === 0 ? packed : inflateRawSync(packed, options);
    if (bytes.length === member.size && crc32(bytes) === member.checksum) return bytes;
  } catch {
    // Reported below, like a wrong checksum.
  }
  throw damaged();
}

function dataOffset(archive: Archive, { headerOffset, packedSize }: ZipMember): number {
  if (headerOffset + 30 + packedSize > archive.size) throw damaged();
  const header = archive.read(headerOffset, 30);
  if (header.toString("latin1", 0, 4) !== "PK\x03\x04") throw damaged();
  return headerOffset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
}

function damaged(): GedankenError {
  return unreadable(
    "The ZIP archive is damaged or cut short, or it is no ZIP archive. Save or download it again.",
  );
}
