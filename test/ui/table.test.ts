import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extract } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { coreOf, excludeRecord, noteFailures, readRuns } from "../../src/store/index.js";
import { describeChromium } from "../support/chromium.js";
import { ROOT } from "../support/cli.js";
import { describePostgres, sql, useCluster } from "../support/postgres.js";
import {
  addField,
  answerCall,
  changeCall,
  publish,
  reply,
  runScript,
  saveDocument,
  storeAt,
} from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { object, text } from "./support.js";
import { usePages } from "./use-pages.js";

const FIELDS = { status: text, amount: text, weight: { type: "number" }, "Due Date": text };
const ORDERS = [
  ["paid", "$1,250.50", 12.5, "4 March 2026"],
  ["unpaid", "$45.10", 3, "20 January 2026"],
  ["paid", "$300.00", 0.125, "1 February 2026"],
  ["", "n/a", 1500, ""],
].map((cells) => Object.fromEntries(Object.keys(FIELDS).map((key, index) => [key, cells[index]])));

const hashOf = (number) => String(number).padStart(64, "0");
const saveOrders = async (store, orders, first = 0) =>
  (
    await Promise.all(
      orders.map((order, step) =>
        saveDocument(store, `in/order-${first + step}.txt`, hashOf(first + step), "order", [order]),
      ),
    )
  ).flat();
const many = (count) =>
  Array.from({ length: count }, (_, weight) => ({ status: weight % 2 ? "paid" : "open", weight }));

describeChromium("the table in a browser", () => {
  const openPage = usePages();

  async function open(store, path) {
    const { page, noise, shows, press, url } = await openPage(store, path);
    onTestFinished(() => expect(noise).toEqual([]));
    const app = { url, origin: new URL(url).origin };
    const exported = async (label) => {
      await page.getByRole("button", { name: "Export" }).click();
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("link", { name: label }).click(),
      ]);
      return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
    };
    const column = (number) => shows(`.row td:nth-child(${number + 2})`);
    return { app, page, shows, press, column, exported };
  }

  /** `expire` makes the note of a killed run as old as it will be. */
  function onEveryBackend(newLocation, expire) {
    async function orders(records = ORDERS) {
      const location = await newLocation();
      const store = storeAt(location);
      await publish(store, "order", object(FIELDS));
      return { location, store, ids: await saveOrders(store, records) };
    }

    test("the paid orders are picked from a heading, and exported in the table's order", async () => {
      const { page, shows, press, column, exported } = await open((await orders()).store, "/data/order");
      await page.getByRole("link", { name: "amount" }).click();
      await column(2).toEqual(["$45.10", "$300.00", "$1,250.50", "n/a"]);

      await page.getByRole("button", { name: "Filter status" }).click();
      await shows(".options label").toEqual(["(Empty) 1", "paid 2", "unpaid 1"]);
      await page.getByRole("checkbox", { name: /^paid/ }).check();
      await shows(".status").toEqual(["2 of 4 records · 4 fields"]);
      await press("Escape");
      await expect.poll(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe("Filter status");
      expect(await exported("TSV")).toEqual({
        name: "order.tsv",
        text: "status\tamount\tweight\tDue Date\npaid\t$300.00\t0.125\t1 February 2026\npaid\t$1,250.50\t12.5\t4 March 2026\n",
      });
      expect((await exported("Parquet")).text).toMatch(/^PAR1[^]*PAR1$/);

      await page.getByRole("button", { name: "Filter Due Date" }).click();
      await page.getByLabel("From").fill("2026-03-01");
      await page.getByRole("button", { name: "Done" }).click();
      await expect.poll(() => page.url()).toContain("2026-03-01");
      await page.reload();
      await shows(".chips li").toEqual(["status paid", "Due Date from 2026-03-01"]);
      await page.locator(".row th a").click();
      await shows(".pager").toEqual(["1 of 1"]);
      await page.goBack();
      await page.getByRole("link", { name: "Remove the filter on Due Date" }).click();
      await column(2).toEqual(["$300.00", "$1,250.50"]);
    });

    test("the table keeps its place and its open menu through new records, an erasure and a new version", async () => {
      const { location, store, ids } = await orders(many(300));
      const { page, shows } = await open(storeAt(location), "/data/order");
      await shows(".status").toEqual(["300 records · 4 fields"]);
      await page.locator(".grid").evaluate((grid) => grid.scrollTo(0, 5000));
      await page.getByRole("button", { name: "Export" }).click();
      await page.evaluate(() => {
        globalThis.footers = new Set();
        new MutationObserver(() => footers.add(document.querySelector(".status span")?.textContent)).observe(
          document.body,
          { subtree: true, childList: true, characterData: true },
        );
      });

      await saveOrders(store, many(11), 300);
      await shows(".status").toEqual(["311 records · 4 fields"]);
      await store.eraseRecord(ids[0]);
      await excludeRecord(coreOf(store), ids[1]);
      const answer = answerCall("order", { seal: "S" });
      await runScript(store, [reply(changeCall("order", addField("seal")), answer)], { record: true }).result;

      await shows(".status").toEqual(["310 records · 5 fields"]);
      await shows(".filters a:has-text('Excluded')").toEqual(["Excluded 1"]);
      await shows(":popover-open .note").toEqual([expect.stringContaining("All 310 records")]);
      expect(await page.locator(".grid").evaluate((grid) => grid.scrollTop)).toBe(5000);
      for (const footer of await page.evaluate(() => [...footers])) expect(footer).toMatch(/^3\d\d records/);
    });

    test("a run shows with its progress until it ends, or is killed", async () => {
      const { location, store } = await orders();
      const folder = temporaryFolder();
      for (const name of ["a", "b", "c"])
        writeFileSync(join(folder, `${name}.txt`), `Order ${name} is paid.`);
      const { shows } = await open(store, "/data/order");
      let release;
      const released = new Promise((resolve) => (release = resolve));
      const answer = reply(answerCall("order", { status: "paid" }));
      const model = scriptedModel([answer, () => released.then(() => answer), answer]);

      const run = extract(folder, {
        store: storeAt(location),
        model,
        type: "order",
        concurrency: 1,
        onEvent() {},
      });
      await shows(".runs").toEqual(["A run is going 1 of 3 documents"]);
      release();
      await run;
      expect(await readRuns(coreOf(store))).toEqual([]);
      await shows(".runs").toEqual([]);

      const program = `import { extract } from "gedanken"; import { scriptedModel } from "gedanken/testing";
        const model = scriptedModel([() => new Promise((resolve) => setTimeout(resolve, 60_000))]);
        await extract(process.argv[1], { store: process.argv[2], model, type: "order", redo: true, concurrency: 1 });`;
      const child = spawn(process.execPath, ["--input-type=module", "-e", program, folder, location], {
        cwd: ROOT,
      });
      onTestFinished(() => child.kill());
      await shows(".runs").toEqual(["A run is going 0 documents done"]);
      child.kill("SIGKILL");
      await once(child, "exit");
      await expire(location);
      await shows(".runs").toEqual([]);
    });

    test("failed documents come in pages, and one that has an older record leads to it", async () => {
      const { store } = await orders();
      const sources = ["in/order-1.txt", ...many(150).map(({ weight }) => `scan-${weight}.pdf`)];
      await noteFailures(
        coreOf(store),
        sources.map((source) => ({ source, file: source, reason: "It holds no text." })),
      );
      const { page, shows, column } = await open(store, "/documents/failed");

      await shows("[aria-label=Pages]").toEqual(["151 documents · page 1 of 2"]);
      await page.getByRole("link", { name: "Next page" }).click();
      await shows("dt >> nth=-1").toEqual(["scan-149.pdf"]);
      expect(await page.locator("dt").count()).toBe(51);
      await page.goBack();
      await shows("dt:has(a)").toEqual(["in/order-1.txt Still in the dataset: 1 older record"]);
      await page.locator("dt a").click();
      await column(1).toEqual(["unpaid"]);
      await saveDocument(store, "scan-0.pdf", hashOf(99), "order", [{}]);
      await shows(".filters a:has-text('Failed')").toEqual(["Failed 150"]);
    });

    test("a record that is erased elsewhere leaves its open page", async () => {
      const { store, ids } = await orders();
      const { page, shows } = await open(store, `/records/${ids[0]}`);
      await shows("main").toEqual([expect.stringContaining("$1,250.50")]);

      await store.eraseRecord(ids[0]);

      await expect.poll(() => page.content()).not.toContain("$1,250.50");
    });
    return orders;
  }

  describePostgres("on Postgres", () => {
    const cluster = useCluster();
    onEveryBackend(
      () => cluster.createDatabase(),
      (url) => sql(url, "update gedanken.runs set noted_at = noted_at - interval '10 seconds'"),
    );
  });

  describe("on a folder", () => {
    const orders = onEveryBackend(
      () => join(temporaryFolder(), "store"),
      (folder) => {
        const past = new Date(Date.now() - 10_000);
        for (const file of readdirSync(folder).filter((name) => name.startsWith(".lock-run-")))
          utimesSync(join(folder, file), past, past);
      },
    );

    test("decimal marks stand in a line, and long names can be told apart", async () => {
      const { store } = await orders();
      const stem = "Quarterly statement of account for the northern region and its depots";
      for (const [index, file] of [`in/2025/${stem} 1.txt`, `in/2026/${stem} 2.txt`].entries())
        await saveDocument(store, file, hashOf(50 + index), "order", [{}]);
      const { page, column } = await open(store, "/data/order");
      await column(3).toEqual(["12.5", "3", "0.125", "1500", "", ""]);
      await page.evaluate(() => document.fonts.ready);

      const unitsEnds = await page.locator(".row td:nth-child(5):not(:empty)").evaluateAll((cells) =>
        cells.map(({ firstChild, textContent }) => {
          const range = new Range();
          range.setStart(firstChild, 0);
          range.setEnd(firstChild, textContent.split(".")[0].length);
          return Math.round(range.getBoundingClientRect().right);
        }),
      );
      expect(new Set(unitsEnds).size).toBe(1);
      const cell = page.locator(".row th").last();
      const tail = cell.getByText(/ 2\.txt$/).last();
      const [outer, inner] = [await cell.boundingBox(), await tail.boundingBox()];
      expect(await cell.textContent()).toBe(`2026/${stem} 2.txt`);
      expect(inner.width).toBeLessThan(150);
      expect(inner.x + inner.width).toBeLessThan(outer.x + outer.width);
    });

    test("an export that fails says so, and saves no file", async () => {
      const { location, store } = await orders();
      const { page, shows } = await open(store, "/data/order");
      const downloads = [];
      page.on("download", (download) => downloads.push(download));
      await shows(".status").toEqual(["4 records · 4 fields"]);
      writeFileSync(join(location, "order.v1.ts"), "export default z.object({");

      await page.getByRole("button", { name: "Export" }).click();
      await page.getByRole("link", { name: "JSON Lines" }).click();

      await shows(".toast").toEqual([expect.stringMatching(/^Nothing was exported\. .*order\.v1\.ts/)]);
      expect(downloads).toEqual([]);
    });

    test("a saved address works after a restart, once the key is opened or pasted", async () => {
      const { app, page, column, shows, press } = await open((await orders()).store, "/");
      const saved = `${app.origin}/data/order?search=unpaid`;
      const comeBack = async () => {
        await page.evaluate(() => localStorage.setItem("gedanken-key", "of the last start"));
        await page.goto(saved);
        await shows("h2").toEqual(["This page needs its key"]);
      };
      await shows("h1").toEqual(["Overview"]);

      await comeBack();
      await page.goto(app.url);
      await column(1).toEqual(["unpaid"]);
      await comeBack();
      await page.getByRole("textbox").fill("wrong");
      await press("Enter");
      await shows("[role=alert]").toEqual([expect.stringContaining("not the key")]);
      await page.getByRole("textbox").fill(app.url);
      await press("Enter");
      await column(1).toEqual(["unpaid"]);
      await page.goto(`${saved}&key=old`);
      await column(1).toEqual(["unpaid"]);
      await expect.poll(() => page.url()).toBe(saved);
    });

    test("a bad address gives a page that says so", async () => {
      const { app, page, shows } = await open((await orders()).store, "/");
      await shows("h1").toEqual(["Overview"]);

      for (const [path, title] of [
        ["/nothing", "There is no such page"],
        ["/data", "There is no such page"],
        ["/data/order/more", "There is no such page"],
        ["/documents/other", "There is no such page"],
        ["/api/types", "There is no such page"],
        ["/data/invoice", "There is no type named invoice"],
        ["/data/%E0%A4%A", expect.stringContaining("There is no type named")],
        ["/data/order?where=%7B", "Cannot show the records"],
        ["/records/%", expect.stringContaining("record")],
      ]) {
        await page.goto(app.origin + path);
        await shows(".blank h2").toEqual([title]);
        expect(await page.locator("main").innerText(), path).not.toContain("`");
      }
    });
  });
});
