export const MAX_MEGAPIXELS = 100;
export const NO_PICTURE = "It is not a PNG, JPEG, WebP, GIF or TIFF picture. Save it as one of those.";

export interface PictureHeader {
  readonly type: "png" | "jpeg" | "webp" | "gif" | "tiff";
  /** In pixels. Both are 0 where only decoding would tell, as in a TIFF. */
  readonly width: number;
  readonly height: number;
}

type Size = Omit<PictureHeader, "type">;

const UNKNOWN: Size = { width: 0, height: 0 };

/** By the bytes and not the name, since providers refuse a JPEG that is called a PNG. Undefined for any other format. */
export function pictureHeader(data: Buffer): PictureHeader | undefined {
  if (data.length < 30) return undefined;
  const start = data.toString("latin1", 0, 16);
  if (start.startsWith("\x89PNG"))
    return { type: "png", width: data.readUInt32BE(16), height: data.readUInt32BE(20) };
  if (start.startsWith("\xff\xd8\xff")) return { type: "jpeg", ...jpegSize(data) };
  if (/^RIFF.{4}WEBP/s.test(start)) return { type: "webp", ...webpSize(data, start.slice(12)) };
  if (/^GIF8[79]a/.test(start))
    return { type: "gif", width: data.readUInt16LE(6), height: data.readUInt16LE(8) };
  return /^(?:II[*+]\0|MM\0[*+])/.test(start) ? { type: "tiff", ...UNKNOWN } : undefined;
}

function jpegSize(data: Buffer): Size {
  for (let at = 2; at + 9 < data.length && data[at] === 0xff; at += 2 + data.readUInt16BE(at + 2)) {
    const marker = data.readUInt8(at + 1);
    const isFrameHeader = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (isFrameHeader) return { width: data.readUInt16BE(at + 7), height: data.readUInt16BE(at + 5) };
  }
  return UNKNOWN;
}

function webpSize(data: Buffer, chunk: string): Size {
  if (chunk === "VP8X") return { width: data.readUIntLE(24, 3) + 1, height: data.readUIntLE(27, 3) + 1 };
  if (chunk === "VP8 ")
    return { width: data.readUInt16LE(26) & 0x3fff, height: data.readUInt16LE(28) & 0x3fff };
  const bits = data.readUInt32LE(21);
  return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
}
