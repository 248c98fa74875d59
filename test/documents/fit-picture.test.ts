import { randomBytes } from "node:crypto";
import sharp from "sharp";
import { expect, test } from "vitest";
import { attachmentBytes, fitPicture, partOf } from "../../src/documents/index.js";
import { png } from "./make-files.js";
import { read } from "./read-bytes.js";

const plain = (background, width = 400, height = 200) =>
  sharp({ create: { width, height, channels: 3, background } });
const noise = () => sharp(randomBytes(600 * 600 * 3), { raw: { width: 600, height: 600, channels: 3 } });
const greyAt = async (data, left, top) =>
  (await sharp(data).extract({ left, top, width: 1, height: 1 }).greyscale().raw().toBuffer())[0];

test("a picture within the limits is given back as it is", async () => {
  const data = png(8000, 6000);

  expect((await fitPicture(data, { maxSide: 8000, maxBytes: 40 })).data).toBe(data);
});

test.each([
  [{ maxSide: 100 }, [100, 50]],
  [{ maxPixels: 20_000 }, [200, 100]],
])("%j scales a picture to %j", async (limits, size) => {
  const { data, mediaType } = await fitPicture(await plain("red").png().toBuffer(), limits);
  const { width, height } = await sharp(data).metadata();

  expect([mediaType, width, height]).toEqual(["image/png", ...size]);
});

test("a picture with too many bytes is compressed, and then scaled, until it fits", async () => {
  const large = await noise().png().toBuffer();
  const [compressed, scaled] = await Promise.all(
    [400_000, 30_000].map((maxBytes) => fitPicture(large, { maxBytes })),
  );

  expect(await sharp(compressed.data).metadata()).toMatchObject({ format: "jpeg", width: 600 });
  expect(scaled.data.length).toBeLessThanOrEqual(30_000);
  await expect(fitPicture(large, { maxBytes: 10 })).rejects.toThrow(/does not fit in 10 bytes/);
});

test.each([
  [{}, 200],
  [{ maxSide: 100 }, 50],
])("a photo that EXIF turns is upright under %j", async (limits, width) => {
  const leftHalf = { input: await plain("black", 200, 200).png().toBuffer(), left: 0, top: 0 };
  const photo = await plain("white").composite([leftHalf]).withMetadata({ orientation: 6 }).jpeg().toBuffer();

  const { data } = await fitPicture(photo, limits);

  const { orientation, ...size } = await sharp(data).metadata();
  expect([orientation, size.width, size.height]).toEqual([undefined, width, 2 * width]);
  expect([await greyAt(data, 5, 5), await greyAt(data, 5, 2 * width - 5)]).toEqual([0, 255]);
});

test("each page of a TIFF is a picture, also after a queue has carried it and it has been cut", async () => {
  const pages = await Promise.all(["black", "white"].map((colour) => plain(colour).png().toBuffer()));
  const fax = await sharp(pages, { join: { animated: true } })
    .toColourspace("b-w")
    .tiff({ compression: "ccittfax4", bitdepth: 1 })
    .toBuffer();
  const [document] = JSON.parse(JSON.stringify((await read("fax.tif", fax)).documents));
  const second = partOf(document, document.attachments[1]);

  expect(document.text).toBe("--- Page 1 ---\n[picture]\n\n--- Page 2 ---\n[picture]");
  expect(await greyAt((await attachmentBytes(document, "page-1.tiff")).data, 5, 5)).toBe(0);
  const { mediaType, data } = await attachmentBytes(second, "page-2.tiff");
  expect([mediaType, await greyAt(data, 5, 5)]).toEqual(["image/png", 255]);
  await expect(attachmentBytes(second, "page-1.tiff")).rejects.toThrow(/no page or picture named/);
});

test("a damaged TIFF fails with that reason, and SVG is never drawn", async () => {
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');

  expect((await read("a.tiff", "II*\0".padEnd(99, "x"))).text).toMatch(/cannot be read as a picture/);
  await expect(fitPicture(svg, {})).rejects.toThrow(/not a PNG/);
});

test("a picture within a page of HTML is marked and offered, an icon is not, and a linked one is noted", async () => {
  const image = (data) => `<img src="data:image/png;base64,${data.toString("base64")}">`;
  const html = `<p>From ${image(png(200, 50))}<p>${image(png(16, 16))}Total<img src="a.png"><img width=1 src="b.gif">`;
  const { documents, text, notes } = await read("a.html", html);

  expect([text, notes]).toEqual(["From [picture]\n\nTotal", [expect.stringMatching(/^1 of its pictures/)]]);
  expect(documents[0].onRequest).toMatchObject([{ name: "picture-1.png", start: 5, end: 14 }]);
  expect((await attachmentBytes(documents[0], "picture-1.png")).data).toEqual(png(200, 50));
});
