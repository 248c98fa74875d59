import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openStore } from "gedanken";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { reportOn } from "../../src/dataset/views/index.js";
import { reportPage } from "../../src/ui/index.js";
import { coreOf } from "../../src/store/core.js";
import { noteFailures } from "../../src/store/records/failures.js";
import { describeChromium, launchChromium } from "../support/chromium.js";
import { gedanken } from "../support/cli.js";
import { answerCall, appendUnchecked, authorCall, reply, runScript } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

import { MARKUP as markup, object, text } from "./support.js";
import { textsOf } from "./use-pages.js";

const pageOf = async (store) => reportPage(await reportOn(store), "/data/store");

async function goLive(store, name, schema, options) {
  await store.activate(name, (await store.author(name, schema, options)).version);
}

async function invoices(folder = temporaryFolder()) {
  const store = openStore(folder);
  await goLive(store, "invoice", object({ amount: { type: "number" } }), { reason: "The first invoices" });
  await store.addRecord("invoice", { amount: 10 }, { source: "a.txt" });
  await goLive(store, "invoice", object({ total: { type: "number" }, due: text }, ["total"]), {
    reason: "Some have a due date",
    migration: [{ op: "move", from: "/amount", to: "/total" }],
  });
  await store.addRecord("invoice", { total: 20, due: "May" }, { source: "b.txt" });
  await store.addRecord("invoice", { total: 30 }, { source: "c.txt" });
  await store.addRecord("invoice", { total: 40 }, { source: "d.txt" });
  await noteFailures(coreOf(store), [{ source: "scan.pdf", reason: "It holds no text." }]);
  return store;
}

/** A type that gains `step` fields with each version. */
async function grown(versions, step) {
  const store = openStore(":memory:");
  for (let version = 1; version <= versions; version++) {
    const keys = Array.from({ length: version * step }, (_, index) => `field_${index}`);
    await goLive(store, "note", object(Object.fromEntries(keys.map((key) => [key, text]))));
  }
  return store;
}

test("each further version adds the same to the page", async () => {
  const sizes = [];
  for (const versions of [5, 15, 25]) sizes.push((await pageOf(await grown(versions, 3))).length);

  expect((sizes[2] - sizes[1]) / (sizes[1] - sizes[0])).toBeCloseTo(1, 1);
});

test("the command to roll back runs as it is pasted", async () => {
  const folder = temporaryFolder();
  const store = await invoices(folder);
  const page = await reportPage(await reportOn(store), folder);
  const [rollback] = /(?<=gedanken )rollback [^<]*/.exec(page);

  expect(await gedanken(rollback.split(" "))).toMatchObject({ status: 0 });
  expect((await store.activeOutputType("invoice")).version).toBe(1);
});

test("a path is shown by its keys, with no escapes", async () => {
  const store = openStore(":memory:");
  await goLive(store, "trip", object({ note: text }));
  await goLive(store, "trip", object({ note: text, "km/h": text, "~": text }));

  const page = await pageOf(store);

  expect(page).toContain('Added <code class="field-name">km/h</code>');
  expect(page.slice(page.indexOf("<body"))).not.toMatch(/~[01]/);
});

describeChromium("the report in a browser", () => {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  /** `noise` gets every request but the page's own, and every complaint of the browser. */
  async function open(store, options) {
    const file = join(temporaryFolder(), "report.html");
    writeFileSync(file, await pageOf(store));
    const page = await browser.newPage({ offline: true, ...options });
    onTestFinished(() => page.close());
    const url = pathToFileURL(file).href;
    const noise = [];
    page.on("request", (request) => request.url() === url || noise.push(request.url()));
    page.on("console", (message) => noise.push(message.text()));
    await page.goto(url);
    return { page, noise, read: (selector) => textsOf(page, selector) };
  }

  test("it tells a type's story, and loads nothing", async () => {
    const { noise, read } = await open(await invoices());

    expect(await read(".fields tbody tr")).toEqual(["total number 100% 4 0 0", "due string 25% 1 2 1"]);
    const [second, first] = await read(".timeline > li");
    expect(first).toMatch(/^v1 inactive from scratch · 1 record The first invoices/);
    expect(second).toMatch(/^v2 active from v1 · 3 records Some have a due date.*due/);
    expect(second).toContain("Renamed amount to total");
    expect(second).toMatch(/backward incompatible.*forward compatible/);
    expect(await read("figcaption")).toEqual(["d.txt under v2", "c.txt under v2"]);
    expect(await read(".documents div")).toEqual(["scan.pdf It holds no text."]);
    expect(noise).toEqual([]);
  });

  test("a bar is as long as its share", async () => {
    const { page } = await open(await invoices());
    const bar = page.locator(".bar svg").nth(1);
    const [whole, filled] = [await bar.boundingBox(), await bar.locator(".filled").boundingBox()];

    expect(filled.width / whole.width).toBeCloseTo(0.25);
  });

  test("text from users and models stays text, wherever it stands", async () => {
    const store = openStore(join(temporaryFolder(), "<b>&amp;"));
    await goLive(store, "note", object({ other: text }), { reason: markup });
    const schema = { ...object({ [markup]: { enum: [markup] } }), description: markup };
    await goLive(store, "note", schema, { reason: "a\u0000\u202Eb\u200B" });
    await store.addRecord("note", { [markup]: markup }, { source: markup });
    await noteFailures(coreOf(store), [{ source: markup, reason: markup }]);

    const { page, noise, read } = await open(store);

    expect(await page.locator("img, script, b, [onerror]").count()).toBe(0);
    expect(await page.title()).toContain("<b>&amp;");
    expect(await read(".documents dt, .documents dd, .fields tbody code")).toEqual([
      JSON.stringify(markup),
      markup,
      markup,
    ]);
    expect(await page.locator("p.text").allTextContents()).toEqual([markup, "aU+0000U+202EbU+200B", markup]);
    expect(JSON.parse(await page.locator("figure pre").textContent())).toEqual({ [markup]: markup });
    expect(await page.locator('[id="note.v2.ts"] .story > details.fold pre').textContent()).toBe(
      (await store.outputType("note", 2)).source,
    );
    expect(noise).toEqual([]);
  });

  test("its policy stops a script, should one get in", async () => {
    const { page } = await open(await invoices());

    await page.evaluate(() => {
      const script = document.createElement("script");
      script.textContent = "document.title = 'ran'";
      document.body.append(script);
    });

    expect(await page.title()).not.toBe("ran");
  });

  test("the keyboard reaches a type, and opens its source", async () => {
    const { page } = await open(await invoices());
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    await press("Tab", "Tab", "Enter");
    await expect.poll(() => page.url()).toMatch(/#type-invoice$/);
    await page.getByText("Source of").press("Enter");
    await page.locator("details[open] pre").waitFor();
    await press("Tab");
    await expect.poll(() => page.locator(":focus").innerText()).toContain("export const Invoice");
  });

  test("on a phone, long text never widens the page", async () => {
    const store = await invoices();
    const long = "w".repeat(64);
    await goLive(store, long, object({ [long]: text }), { reason: long });
    await store.addRecord(long, { [long]: long.repeat(100) }, { source: long });
    const { page, read } = await open(store, { viewport: { width: 320, height: 640 } });
    for (const summary of await page.locator("summary").all()) await summary.click();
    await expect.poll(() => page.locator("details:not([open])").count()).toBe(0);

    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect((await read("figure")).at(-1)).toMatch(/… and \d+ more characters$/);
  });

  test("it follows the reader's light or dark setting", async () => {
    const { page } = await open(await invoices());
    const brightness = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    };

    await expect.poll(() => brightness("light")).toBeGreaterThan(200);
    await expect.poll(() => brightness("dark")).toBeLessThan(50);
  });

  test("what waits for a person comes first, with a link to it", async () => {
    const folder = temporaryFolder();
    const store = await invoices(folder);
    appendUnchecked(folder, "invoice", 2, {});
    await store.configure({ review: "always" });
    const calls = [
      authorCall("receipt", object({ shop: text })),
      answerCall("receipt", { shop: "Corner shop" }),
    ];
    await runScript(store, [reply(...calls)], { record: true }).result;

    const { page, read } = await open(store);

    expect(await read(".findings a")).toEqual([
      "invoice v2 does not accept 1 record",
      "receipt v1 awaits review, with 1 held answer",
      "1 document gave no record",
    ]);
    expect(await read("#pending-receipt .command")).toEqual([
      "gedanken activate receipt 1 --store /data/store",
      "gedanken reject receipt 1 --store /data/store",
    ]);
    expect(await read("#held-receipt figure")).toEqual([expect.stringContaining("Corner shop")]);
    for (const link of await page.locator("a").all()) {
      await link.click();
      const target = () => page.evaluate(() => `#${document.querySelector(":target")?.id}`);
      await expect.poll(target).toBe(await link.getAttribute("href"));
    }
  });

  test("a draft that was overtaken is folded away", async () => {
    const store = openStore(temporaryFolder());
    await store.author("note", object({ late: text }), { reason: "Too slow" });
    await goLive(store, "note", object({ early: text }));

    const { read } = await open(store);

    expect((await read(".timeline > li"))[1]).toBe(
      "v1 overtaken draft from scratch Another version went live first",
    );
  });

  test("broken and missing modules are shown as such, and the store is left as it was", async () => {
    const folder = temporaryFolder();
    const store = await invoices(folder);
    rmSync(join(folder, "invoice.v1.ts"));
    writeFileSync(join(folder, "invoice.v2.ts"), "export default z.object({");
    const manifest = readFileSync(join(folder, "manifest.json"), "utf8");

    const { read } = await open(store);

    expect(await read(".timeline .notice")).toEqual([
      expect.stringContaining("invoice.v2.ts:1"),
      expect.stringContaining("invoice.v1.ts is missing"),
    ]);
    expect(await read("h2")).toContain("invoice active v2 · 4 records");
    expect(readFileSync(join(folder, "manifest.json"), "utf8")).toBe(manifest);
  });

  test("a type of 300 fields and 30 versions takes a few screens of a phone, with the most filled fields first", async () => {
    const store = await grown(30, 10);
    await store.addRecord("note", { field_299: "x" });
    const { page, read } = await open(store, { viewport: { width: 390, height: 800 } });

    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(4 * 800);
    expect((await read(".fields tbody tr"))[0]).toBe("field_299 string 100% 1 0 0");
  });

  test("an empty store gives a page that says what to do", async () => {
    const { read } = await open(openStore(temporaryFolder()));

    expect(await read("main")).toEqual([expect.stringContaining("gedanken extract FOLDER")]);
  });
});
