import type { Sharp, SharpOptions } from "sharp";
import { GedankenError, messageOf, missingPeer } from "../../base/index.js";
import { unreadable } from "../entry.js";
import { MAX_MEGAPIXELS, NO_PICTURE, pictureHeader } from "./picture-header.js";

/** Below this many pixels a side, no text is left to read. */
const MIN_SIDE = 32;

/** What a provider takes of one picture. A limit that is absent does not apply. */
export interface PictureLimits {
  /** Of the longer side, in pixels. */
  readonly maxSide?: number;
  readonly maxPixels?: number;
  /** Of the file itself, and not of its base64. */
  readonly maxBytes?: number;
}

export interface FileBytes {
  readonly mediaType: string;
  readonly data: Buffer;
}

/**
 * A picture as an upright PNG, JPEG or WebP within the limits. One that is all that already is returned as it is, and
 * needs no sharp. `page` counts a TIFF's pages from 1. Throws `unreadable` or `missing_package`.
 */
export async function fitPicture(data: Buffer, limits: PictureLimits, page = 1): Promise<FileBytes> {
  const header = pictureHeader(data);
  if (header === undefined) throw unreadable(NO_PICTURE);
  const { maxSide = Infinity, maxPixels = Infinity, maxBytes = Infinity } = limits;
  const scaleFor = ({ width, height }: { width: number; height: number }): number =>
    Math.min(1, maxSide / Math.max(width, height), Math.sqrt(maxPixels / (width * height)));
  const given = { mediaType: `image/${header.type}`, data };
  const fits = !/gif|tiff/.test(header.type) && scaleFor(header) === 1 && data.length <= maxBytes;
  if (fits && !(await isTurned(data))) return given;

  return withPicture(data, { page: page - 1 }, async (picture) => {
    const { autoOrient: size } = await picture.metadata();
    let scale = scaleFor(size);
    // A scan or a screenshot stays lossless if it can, since JPEG blurs small print.
    for (let isLossless = header.type !== "jpeg" && header.type !== "webp"; ; isLossless = false) {
      const [width = 1, height = 1] = [size.width, size.height].map((side) =>
        Math.max(1, Math.floor(side * scale + 1e-9)),
      );
      const scaled = picture.clone().resize(width, height, { fit: "fill" }).flatten({ background: "white" });
      const fitted = await (isLossless ? scaled.png() : scaled.jpeg({ quality: 85 })).toBuffer();
      if (fitted.length <= maxBytes)
        return { mediaType: isLossless ? "image/png" : "image/jpeg", data: fitted };
      if (Math.max(width, height) < MIN_SIDE) throw unreadable(`It does not fit in ${maxBytes} bytes.`);
      if (!isLossless) scale *= 0.95 * Math.sqrt(maxBytes / fitted.length);
    }
  });
}

/** Providers ignore the EXIF tag by which a phone says how it was held. Without sharp, the picture goes as it is. */
async function isTurned(data: Buffer): Promise<boolean> {
  if (!/exif/i.test(data.toString("latin1", 0, 65_536))) return false;
  const orientation = await withPicture(
    data,
    {},
    async (picture) => (await picture.metadata()).orientation,
  ).catch(() => undefined);
  return (orientation ?? 1) > 1;
}

/** Only for a format that `pictureHeader` knows: sharp would also draw SVG, which can refer to other files. */
export async function withPicture<T>(
  data: Buffer,
  options: SharpOptions,
  work: (picture: Sharp) => Promise<T>,
): Promise<T> {
  const sharp = await loadSharp();
  try {
    // Scanners write tags that libtiff warns of, and a warning says nothing about the pixels.
    return await work(
      sharp(data, { failOn: "error", autoOrient: true, limitInputPixels: MAX_MEGAPIXELS * 1e6, ...options }),
    );
  } catch (error) {
    if (error instanceof GedankenError) throw error;
    throw unreadable(`It cannot be read as a picture (${messageOf(error).split("\n")[0]}). Save it again.`);
  }
}

async function loadSharp(): Promise<typeof import("sharp").default> {
  try {
    return (await import("sharp")).default;
  } catch (error) {
    throw missingPeer(error, "Reading a TIFF or a GIF, or scaling a picture down,", "sharp@0.35");
  }
}
