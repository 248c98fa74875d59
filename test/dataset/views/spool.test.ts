import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Spool } from "../../../src/dataset/views/spool.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

test.each(["", "missing"])(
  "texts come back whole and leave no file, with the temporary folder ./%s",
  (inner) => {
    const folder = temporaryFolder();
    vi.stubEnv("TMPDIR", join(folder, inner));
    onTestFinished(() => void vi.unstubAllEnvs());
    const spool = new Spool(1);
    const texts = Array.from({ length: 60 }, (_, index) =>
      `${index}é€`.repeat(index === 40 ? 400_000 : index * 500),
    );

    const places = texts.map((text) => spool.add(text));
    spool.wipe(places[45]);

    const changed = places.flatMap((place, index) =>
      spool.read(place).toString() === texts[index] ? [] : index,
    );
    expect(changed).toEqual([45]);
    expect(spool.read(places[45]).some(Boolean)).toBe(false);
    expect(readdirSync(folder)).toEqual([]);
    spool.close();
  },
);

test("a text is read rightly in any order, and after a wipe though it was read ahead", () => {
  const spool = new Spool(0);
  onTestFinished(() => spool.close());
  const texts = Array.from({ length: 4000 }, (_, index) => `${index}é `.repeat(150));
  const places = texts.map((text) => spool.add(text));

  for (const step of [1, 7, 1777, 3999]) {
    const order = texts.map((_, turn) => (turn * step) % texts.length);
    expect(order.filter((index) => spool.read(places[index]).toString() !== texts[index])).toEqual([]);
  }
  for (const place of places.slice(0, 10)) spool.read(place);
  spool.wipe(places[10]);
  expect(spool.read(places[10]).some(Boolean)).toBe(false);
  expect(spool.read(places[11]).toString()).toBe(texts[11]);
});
