import { crc32, deflateRawSync } from "node:zlib";

export interface Member {
  name: string | Buffer;
  content?: string | Buffer;
  flags?: number;
  method?: number;
  mode?: number;
  /** What the archive claims. */
  size?: number;
  checksum?: number;
}

const shorts = (...values: number[]) => Buffer.from(new Uint16Array(values).buffer);
const words = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer);

/** A ZIP archive of files by their names, or of members with any fault. */
export function archive(given: Record<string, string | Buffer> | Member[]) {
  const members: Member[] = Array.isArray(given)
    ? given
    : Object.entries(given).map(([name, content]) => ({ name, content }));
  const [bodies, records]: Buffer[][] = [[], []];
  let offset = 0;
  for (const { content = "", flags = 0, method = 8, mode = 0o100644, ...member } of members) {
    const name = Buffer.from(member.name);
    const packed = method === 8 ? deflateRawSync(content) : Buffer.from(content);
    const { size = Buffer.byteLength(content), checksum = crc32(content) } = member;
    const common = [
      shorts(20, flags, method, 0, 33),
      words(checksum, packed.length, size),
      shorts(name.length, 0),
    ];
    bodies.push(Buffer.from("PK\x03\x04"), ...common, name, packed);
    records.push(Buffer.from("PK\x01\x02\x14\x03"), ...common, shorts(0, 0, 0, 0, mode), words(offset), name);
    offset += 30 + name.length + packed.length;
  }
  const directory = Buffer.concat(records);
  const end = [
    Buffer.from("PK\x05\x06"),
    shorts(0, 0, members.length, members.length),
    words(directory.length, offset),
    shorts(0),
  ];
  return Buffer.concat([...bodies, directory, ...end]);
}
