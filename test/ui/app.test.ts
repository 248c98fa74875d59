import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { describeChromium } from "../support/chromium.js";
import { dataOf, folderStore, publish, statusesOf } from "../support/store.js";
import { deliveries, holdAnswer, MARKUP, object, recordFile, text } from "./support.js";
import { usePages } from "./use-pages.js";

describeChromium("the review app in a browser", () => {
  const open = usePages();

  test("by keyboard alone, from the doubts to a corrected export", async () => {
    const { store, ids } = await deliveries();
    const { page, noise, shows, press, type } = await open(store, "/data/delivery");
    await shows("td.doubted").toEqual(["124", "Nordhang"]);
    await expect.poll(() => page.url()).not.toContain("key");

    await press("n");
    await shows(".field.selected").toEqual([
      expect.stringMatching(/^haulier Nordhang .*The stamp is smudged/),
    ]);
    await shows("mark.chosen, mark.other").toEqual(["Nordhang", "Nordhang"]);
    await press("c");
    await shows(".field.selected .value").toEqual(["124"]);
    await press("e");
    await type("-12.4\n");
    await shows(".editor [role=alert]").toEqual([expect.stringMatching(/^weight: .*0/)]);
    expect(await page.locator("textarea").inputValue()).toBe("-12.4");
    await press("Home", "Delete", "Enter");
    await shows(".field.selected").toEqual([expect.stringMatching(/^weight 12.4 .*Was 124/)]);
    await shows("mark.chosen").toEqual(["12.4"]);
    await press("Escape");
    await shows(".blank h2").toEqual(["No record has a doubt"]);

    await page.goBack();
    await shows(".crumbs > .name").toEqual(["b.txt"]);
    await page.reload();
    await page.locator(".crumbs a").click();
    await page.getByRole("link", { name: "Show all records" }).press("Enter");
    await page.getByRole("button", { name: "Export" }).press("Enter");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "CSV for a program" }).press("Enter"),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toContain("Parcelwing,12.4");
    expect((await store.record(ids[1])).corrections).toMatchObject([{ path: "/weight", value: 12.4 }]);
    expect(noise).toEqual([]);
  });

  test("a PDF is drawn, and a value's mark lies on its ink", async () => {
    const { store, ids } = await deliveries();
    const { page, noise, shows } = await open(store, `/records/${ids[0]}`);
    await page.locator(".page mark[title=weight]").click();
    await shows(".field.selected .value").toEqual(["185.5"]);

    // The share of dark pixels under the mark, and under as much paper to its right.
    const ink = () =>
      page.evaluate(() => {
        const canvas = document.querySelector("canvas");
        const [sheet, mark] = [canvas, document.querySelector(".chosen")].map((each) =>
          each.getBoundingClientRect(),
        );
        const scale = canvas.width / sheet.width;
        return [mark.left, mark.right].map((left) => {
          if (scale === 0) return 0;
          const box = [left - sheet.left, mark.top - sheet.top, mark.width, mark.height].map(
            (size) => size * scale,
          );
          const { data } = canvas.getContext("2d").getImageData(...box);
          return (
            data.filter((value, index) => index % 4 === 0 && value < 128 && data[index + 3] > 0).length /
            (data.length / 4)
          );
        });
      });
    await expect.poll(async () => (await ink())[0]).toBeGreaterThan(0.05);
    expect((await ink())[1]).toBe(0);
    expect(noise).toEqual([]);
  });

  test("a TIFF is shown page by page, while its file is unchanged", async () => {
    const { folder, store } = await deliveries();
    const file = join(folder, "fax.TIF");
    const greys = Array.from({ length: 12 }, (_, index) => 20 * index);
    const pixels = Buffer.concat(greys.map((grey) => Buffer.alloc(30 * 40, grey)));
    const raw = { width: 30, height: 40 * greys.length, pageHeight: 40, channels: 1 };
    await sharp(pixels, { raw }).tiff({ compression: "lzw" }).toFile(file);
    const id = await recordFile(store, file, { haulier: "Quay" });
    const { page, noise, shows } = await open(store, `/records/${id}`);

    for (const number of [1, 2, 12]) {
      const picture = page.getByRole("group", { name: `Page ${number} of 12` }).locator("img");
      await picture.scrollIntoViewIfNeeded();
      const look = await picture.evaluate(async (image) => {
        await image.decode();
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context.drawImage(image, 0, 0);
        return [image.naturalWidth, image.naturalHeight, context.getImageData(0, 0, 1, 1).data[0]];
      });
      expect(look).toEqual([30, 40, greys[number - 1]]);
    }
    expect(noise).toEqual([]);

    await sharp(pixels, { raw }).negate().tiff().toFile(file);
    await page.reload();
    await shows(".document").toEqual([expect.stringContaining("The file has changed")]);
  });

  test("text that is selected on a PDF's page becomes a value", async () => {
    const { store, ids } = await deliveries();
    const { page, noise, shows, press, type } = await open(store, `/records/${ids[0]}`);
    await page.locator(".field", { hasText: "note" }).locator(".line").click();
    await page
      .locator(".text-layer span", { hasText: "Chilled cheese" })
      .dblclick({ position: { x: 8, y: 5 } });
    await shows(".field.selected button").toEqual(["Use selection e"]);
    await press("e");
    await type("\n");

    await shows(".field.selected .value").toEqual(["Chilled"]);
    expect(noise).toEqual([]);
  });

  test("a row's lines are a table, where a misread figure is offered its lookalike", async () => {
    const { folder, store } = await deliveries();
    const line = object({ sku: text, price: { type: "number" } });
    const fields = { lines: { type: "array", items: line }, buyer: object({ name: text }) };
    await publish(store, "order", object(fields));
    writeFileSync(join(folder, "o.jsonl"), '{"A1":10.25,"B2":18.25}\n');
    const lines = [
      { sku: "A1", price: 10.25 },
      { sku: "B2", price: 18.26 },
    ];
    const id = await recordFile(store, join(folder, "o.jsonl"), { lines }, { name: "order" });
    const { page, shows, press, type } = await open(store, `/records/${id}`);

    await shows(".item").toEqual(["#1 A1 10.25", "#2 B2 18.26"]);
    await shows("mark.chosen.doubted").toEqual(["18.25"]);
    expect(await page.locator(".sheet").innerText()).toContain('\n  "A1": 10.25,\n');
    await press("u");
    await type("\n");
    await shows(".under").toEqual([expect.stringContaining("price: Was 18.26")]);
    await press("ArrowUp");
    await shows(".selected .value").toEqual(["10.25"]);
    await expect.poll(() => page.url()).toContain("field=%2Flines%2F0%2Fprice");
    await page.reload();
    await shows(".selected .value").toEqual(["10.25"]);

    await page.locator(".field", { hasText: "name" }).locator(".line").dblclick();
    await page.locator("textarea").fill("Deli");
    await press("Enter");
    await shows(".selected .value").toEqual(["Deli"]);
    expect((await store.record(id)).data).toMatchObject({
      buyer: { name: "Deli" },
      lines: [{}, { price: 18.25 }],
    });
  });

  test("a candidate becomes a field, with its values", async () => {
    const { folder, store } = await deliveries();
    await store.configure({ promoteAfter: 9 });
    writeFileSync(join(folder, "d.txt"), "Haulier: Quay\nSeal: S-9");
    const id = await recordFile(
      store,
      join(folder, "d.txt"),
      { haulier: "Quay" },
      { extras: { seal: "S-9" } },
    );
    const { shows, click, agree } = await open(store, "/types/delivery");

    await shows(".candidates li").toEqual(["seal in 1 document S-9 Make a field"]);
    await click("Make a field");
    await agree("Make a field");
    await shows(".candidates li").toEqual([]);
    expect((await store.record(id)).data).toEqual({ haulier: "Quay", seal: "S-9" });
  });

  test("an editor that was opened before another's correction does not overwrite it unasked", async () => {
    const { store, ids } = await deliveries();
    const { page, shows, press, type, click, agree } = await open(store, `/records/${ids[1]}`);
    await page.locator(".field", { hasText: "weight" }).locator(".line").dblclick();
    await type("12");
    await store.correctRecord(ids[1], { "/weight": 13 });
    await shows(".field.selected .value").toEqual(["13"]);

    await press("Enter");
    await shows(".editor [role=alert]").toEqual([expect.stringContaining("This value is now “13”")]);
    expect((await store.record(ids[1])).data.weight).toBe(13);
    await press("Enter");
    await shows(".field.selected .value").toEqual(["12"]);

    await press("w");
    await shows(".field.selected .value").toEqual(["124"]);
    await click("Erase");
    await agree("Erase");
    await shows(".row th").toEqual(["a.pdf", "c.txt"]);
  });

  test("a draft is accepted beside its held answer, and rolled back", async () => {
    const { store } = await deliveries();
    await holdAnswer(store);
    const { page, shows, click, agree } = await open(store, "/");

    await page.getByRole("link", { name: "delivery v2 awaits review, with 1 held answer" }).click();
    await shows(".review").toEqual([
      expect.stringMatching(/Some are sealed Added seal \(optional string\).*Corner Couriers/),
    ]);
    await click("Accept");
    await agree("Activate");
    await shows(".fields tbody tr").toEqual([
      "haulier string 100% 4 0 0",
      "weight number 75% 3 1 0",
      "seal string 25% 1 0 3",
      "note string 0% 0 4 0",
    ]);
    expect(await dataOf(store, "delivery")).toHaveLength(4);
    await click("Roll back to v1");
    await agree("Restore v1");
    await shows(".timeline h4 .badge").toEqual(["rolled back", "active"]);
    expect(await statusesOf(store)).toEqual(["delivery v1 active", "delivery v2 inactive"]);
  });

  test("the table follows the store from empty, draws only what is in sight, and keeps its query in the address", async () => {
    const { store } = folderStore();
    const { page, shows } = await open(store, "/");
    await shows(".blank").toEqual([expect.stringContaining("gedanken extract FOLDER --store /data/store")]);
    const keys = Array.from({ length: 100 }, (_, index) => `field_${index}`);
    await publish(store, "wide", object(Object.fromEntries(keys.map((key) => [key, { type: "integer" }]))));
    await Promise.all(
      Array.from({ length: 600 }, (_, row) =>
        store.addRecord("wide", Object.fromEntries(keys.map((key, index) => [key, row * 100 + index]))),
      ),
    );

    await page.locator(".type-cards a").click();
    await shows(".status").toEqual(["600 records · 100 fields"]);
    await page.locator(".grid").evaluate((grid) => grid.scrollTo(1e6, 1e6));
    await shows("[data-row='599'] td:not(.gap) >> nth=-1").toEqual(["59999"]);
    expect(await page.locator("td").count()).toBeLessThan(1200);

    for (const order of ["ascending", "descending"]) {
      await page.getByRole("link", { name: "field_99" }).click();
      await shows(`[aria-sort=${order}]`).toEqual(["field_99"]);
    }
    await shows("[data-row='0'] td:not(.gap) >> nth=-1").toEqual(["59999"]);
    await page.getByRole("searchbox").fill("field_1:59901");
    await shows(".status").toEqual(["1 of 600 records · 100 fields"]);
    await page.goBack();
    await shows(".status").toEqual(["600 records · 100 fields"]);
    await expect.poll(() => page.getByRole("searchbox").inputValue()).toBe("");
  });

  test("on a phone in the dark, text stays text and widens no view", async () => {
    const { folder, store } = await deliveries();
    const long = `${"w".repeat(200)}\u202e`;
    await publish(
      store,
      "note",
      { ...object({ [MARKUP]: text, long: text }), description: MARKUP },
      { reason: MARKUP },
    );
    writeFileSync(join(folder, "<i>.txt"), `${MARKUP} ${long}`);
    await recordFile(store, join(folder, "<i>.txt"), { [MARKUP]: MARKUP, long }, { name: "note" });
    const options = { viewport: { width: 360, height: 700 }, colorScheme: "dark", app: { isReadOnly: true } };
    const { page, noise, shows } = await open(store, "/types/note", options);
    const expectSound = async () => {
      expect(await page.locator("main :is(img, script, [onerror])").count()).toBe(0);
      const widths = await page.evaluate(() =>
        [...document.querySelectorAll("html, main, .scroller, .values")].map((each) => each.scrollWidth),
      );
      expect(Math.max(...widths)).toBe(360);
    };

    await shows(".story > .text").toEqual([MARKUP]);
    await expectSound();
    await page.getByRole("link", { name: "Records" }).click();
    await shows(".row th").toEqual(["<i>.txt"]);
    await expectSound();
    await page.locator(".row th a").click();
    await shows(".sheet").toEqual([`${MARKUP} ${"w".repeat(200)}U+202E`]);
    await shows(".value").toEqual([MARKUP, `${"w".repeat(200)}U+202E`]);
    await expectSound();
    expect(await page.getByRole("button", { name: /Correct|Confirm|Erase/ }).count()).toBe(0);
    expect(
      await page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor))),
    ).toBeLessThan(50);
    expect(noise).toEqual([]);
  });
});
