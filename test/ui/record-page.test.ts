import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeChromium } from "../support/chromium.js";
import { describePostgres, useCluster } from "../support/postgres.js";
import { publish, recordsOf } from "../support/store.js";
import { invoice, invoices, printed } from "./invoices.js";
import { deliveries, object, recordFile, text } from "./support.js";
import { usePages } from "./use-pages.js";

const edit = (page, label) =>
  page.locator(".line", { has: page.locator(`.label:text-is("${label}")`) }).dblclick();
const typedIn = (page) => page.locator("textarea").inputValue();
const confirmedIn = async (store) =>
  (await recordsOf(store, "invoice")).map(({ confirmed }) => confirmed !== undefined);

describeChromium("a record in a browser", () => {
  const open = usePages();

  async function expectLinesToBeEditable(location?) {
    const { store, ids } = await invoices({ location });
    const { lines } = invoice(0);
    const { page, noise, shows, idle, press, type, click } = await open(store, `/records/${ids[0]}`);
    const items = () => shows(".item td:nth-child(2)");
    const stored = async () => (await store.record(ids[0])).data.lines;

    await page.locator(".item .line", { hasText: "Strapping" }).dblclick();
    await type("Steel strapping\n");
    await shows(".under").toEqual([expect.stringContaining("item: Was Strapping")]);
    await click("Insert a row above #2");
    await type("Deposit");
    await press("Tab", "Tab", "Tab");
    await type("1.250,50\n");
    await items().toEqual(["Paper tape", "Deposit", "Steel strapping", "Corner guards"]);
    await page.getByRole("button", { name: "Remove row #1" }).dblclick();
    await shows(".items tbody > :first-child").toEqual([
      expect.stringMatching(/^Paper tape .* Undo removal$/),
    ]);
    await click("Add a row to lines");
    await type("Freight\n");
    await shows(".editor [role=alert]").toEqual([expect.stringMatching(/^lines\[#4\]\.amount: /)]);
    await page.locator("[aria-label='Value of lines[#4].amount']:focus").waitFor();
    await type("9\n");
    await shows(".item th").toHaveLength(4);
    const mended = [
      { item: "Deposit", amount: 1250.5 },
      { ...lines[1], item: "Steel strapping" },
      lines[2],
      { item: "Freight", amount: 9 },
    ];
    expect(await stored()).toEqual(mended);

    await press("Delete");
    await shows(".toast").toEqual([expect.stringContaining("Removed lines[#4]")]);
    await press("z");
    await shows(".item th").toHaveLength(4);
    expect(await stored()).toEqual(mended);

    for (const note of ["Row #1: Added", "Was Strapping", "Row #3: Added"]) {
      await click("Undo", page.locator(".under", { hasText: note }));
      await shows(".under").not.toContainEqual(expect.stringContaining(note));
    }
    await click("Undo removal");
    await idle();
    await items().toEqual(lines.map(({ item }) => item));
    expect((await store.record(ids[0])).corrections).toBeUndefined();
    await shows(".line:focus").toHaveLength(1);
    expect(noise).toEqual([]);
  }

  test("a cell is changed, rows are inserted and removed, and each is undone", () =>
    expectLinesToBeEditable());

  describePostgres("over Postgres", () => {
    const cluster = useCluster();
    test("lines are edited and undone", async () => expectLinesToBeEditable(await cluster.createDatabase()));
  });

  test("empty lists, lists of words, nested rows and missing objects are filled without JSON", async () => {
    const { store } = await deliveries();
    const nullable = (schema) => ({ anyOf: [schema, { type: "null" }] });
    const parcel = object({ code: text, seal: nullable(text), marks: { type: "array", items: text } }, [
      "code",
      "seal",
      "marks",
    ]);
    const empty = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`extra_${index}`, text]));
    const fields = {
      parcels: nullable({ type: "array", items: parcel }),
      buyer: object({ name: text, city: text }, ["name", "city"]),
      ...empty,
    };
    await publish(store, "load", object(fields, ["parcels"]));
    await store.addRecord("load", { parcels: null });
    const [{ id }] = await recordsOf(store, "load");
    const { page, shows, type, click } = await open(store, `/records/${id}`);
    const save = async (keys, notice) => {
      await type(`${keys}\n`);
      await shows(".toast").toEqual([notice]);
    };

    await edit(page, "parcels");
    await save("P-1", "Added parcels[#1].");
    await click("Add a row to parcels[#1].marks");
    await save("fragile", "Added parcels[#1].marks[#1].");
    await page.getByLabel("Add a missing field").selectOption("buyer.city");
    await page.getByLabel("Value of buyer.name").fill("Deli");
    await page.getByLabel("Value of buyer.city").focus();
    await save("Cork", "Corrected buyer.");
    await page.getByLabel("Add a missing field").selectOption("extra_17");
    await save("Gate 4", "Corrected extra_17.");

    expect((await store.record(id)).data).toEqual({
      parcels: [{ code: "P-1", seal: null, marks: ["fragile"] }],
      buyer: { name: "Deli", city: "Cork" },
      extra_17: "Gate 4",
    });
  });

  test("a double click or a held key confirms one record, and that can be undone", async () => {
    const { store, ids } = await invoices({ count: 5 });
    const { page, shows, press, click } = await open(store, `/records/${ids[0]}`);
    const title = (number) => shows(".crumbs > .name").toEqual([`INV-${number}.txt`]);
    const confirm = page.getByRole("button", { name: "Confirm", exact: true });

    await confirm.click();
    await title(1041);
    await confirm.hover();
    await shows(".primary[aria-disabled=false]").toHaveLength(1);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.keyboard.down("c");
    await title(1042);
    await shows(".primary[aria-disabled=false]").toHaveLength(1);
    await page.keyboard.down("c");
    await page.keyboard.up("c");
    // A second tap, at the moment when the next record appears.
    await page.evaluate(() => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(".crumbs")?.textContent.includes("1043")) return;
        observer.disconnect();
        dispatchEvent(new KeyboardEvent("keydown", { key: "c" }));
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    await press("c");
    await title(1043);
    await shows(".primary[aria-disabled=false]").toHaveLength(1);
    expect(await confirmedIn(store)).toEqual([true, true, true, false, false]);

    await click("Undo", page.locator(".toast"));
    await title(1042);
    await press("[");
    await title(1041);
    await shows(".crumbs .badge").toEqual(["confirmed"]);
    await click("Undo confirmation");
    await shows(".crumbs .badge").toEqual([]);
    expect(await confirmedIn(store)).toEqual([true, false, false, false, false]);
  });

  test("keys that move about are kept while a view loads, and a key that confirms is not", async () => {
    const { store, ids } = await invoices({ count: 4 });
    const { page, shows } = await open(store, `/records/${ids[0]}`);
    await shows(".field.selected .label").toEqual(["number"]);
    const pressWhileLoading = async (requests, keys) => {
      let release;
      const released = new Promise((resolve) => (release = resolve));
      await page.route(requests, (route) => released.then(() => route.continue()));
      for (const key of keys) await page.keyboard.press(key);
      release();
    };

    await pressWhileLoading(/api\/records/, ["]", "c", "]", "]", "[", "j", "j"]);
    await shows(".crumbs > .name, .field.selected .label").toEqual(["INV-1042.txt", "issued"]);
    await pressWhileLoading(/records\?/, ["Escape", "k"]);
    await shows(".row a:focus").toEqual(["INV-1041.txt"]);
    expect(await confirmedIn(store)).toEqual([false, false, false, false]);
  });

  test("a record that changed after its confirmation says how, and is not reviewed", async () => {
    const { store, ids } = await invoices({ count: 2 });
    for (const id of ids) await store.confirmRecord(id);
    await store.correctRecord(ids[0], { "/lines/0": { item: "Deposit", amount: 5 } }, { insert: true });
    await store.correctRecord(ids[0], { "/vendor": "Harbour Ltd" });
    const { page, shows } = await open(store, `/records/${ids[0]}`);

    await shows(".since li").toEqual([
      "vendor was Harbour Supply, and is now Harbour Ltd",
      "lines[#1] was added: Deposit · 5",
    ]);
    await page.goto(new URL("/data/invoice?filter=unreviewed", page.url()).href);
    await shows(".row th").toEqual(["INV-1040.txt"]);
    expect(await confirmedIn(store)).toEqual([false, true]);
  });

  test("what is typed is stored as meant: a doubtful number is asked about, and an emptied field has no value", async () => {
    const { store, ids } = await invoices({ count: 1 });
    const { page, shows, idle, press, click } = await open(store, `/records/${ids[0]}`);
    const enter = async (label, typed) => {
      await edit(page, label);
      await page.locator("textarea").fill(typed);
      await press("Enter");
    };
    const corrections = async () => {
      await shows(".editor").toEqual([]);
      return (await store.record(ids[0])).corrections?.map(({ path, value }) => [path, value]);
    };

    await enter("total", "1.250");
    await shows(".editor [role=alert] button").toEqual([
      "1.25 (under a thousand)",
      "1250 (in the thousands)",
    ]);
    await press("Enter");
    await idle();
    expect((await store.record(ids[0])).corrections).toBeUndefined();
    await click(/^1250/);
    expect(await corrections()).toEqual([["/total", 1250]]);
    await enter("total", String(invoice(0).total));
    expect(await corrections()).toBeUndefined();

    await enter("issued", "04/03/2026");
    await click("4 March 2026");
    await corrections();
    await enter("vendor", " ");
    expect(await corrections()).toEqual([
      ["/issued", "2026-03-04"],
      ["/vendor", undefined],
    ]);
  });

  test("typing outlasts Esc and a look elsewhere, and holds up a reload", async () => {
    const { store, ids } = await invoices({ count: 2 });
    const { page, shows, press, type } = await open(store, `/records/${ids[0]}`);
    await edit(page, "note");
    await type("Half a thought");
    await page.locator(".desk").click();
    await press("Escape");
    await shows(".editor").toEqual([]);
    await press("z");
    await expect.poll(() => typedIn(page)).toBe("Half a thought");

    await page.getByRole("link", { name: "Next record" }).click();
    await shows(".toast p").toEqual(["What you typed in INV-1040.txt is not saved yet."]);
    const prompted = page.waitForEvent("dialog");
    await page.evaluate(() => void setTimeout(() => location.reload()));
    await (await prompted).dismiss();
    await page.locator(".toast a").click();
    await expect.poll(() => typedIn(page)).toBe("Half a thought");
    await shows(".toast p").toEqual([]);

    await press("Escape", "Escape");
    await shows(".row th").toHaveLength(2);
    await press("z");
    await expect.poll(() => typedIn(page)).toBe("Half a thought");
  });

  test("a selection has no invisible character, Persian keeps its spelling, and prose is not a boolean", async () => {
    const { folder, store } = await invoices({ count: 0 });
    await publish(store, "letter", object({ sender: text, signed: { type: "boolean" } }));
    const persian = "می\u200cخواهم بروم";
    appendFileSync(
      join(folder, "l.txt"),
      `Nord\u00adhang\n${persian}\nIt is true that we wrote, and that is true.\nSigned: true`,
    );
    const id = await recordFile(
      store,
      join(folder, "l.txt"),
      { sender: "N", signed: true },
      { name: "letter" },
    );
    const { page, shows, press } = await open(store, `/records/${id}`);

    await shows(".sheet .invisible").toEqual(["U+00AD"]);
    await press("j");
    await shows(".document [role=status]").toEqual(["signed: in one place"]);
    await press("k");
    await shows(".field.selected .label").toEqual(["sender"]);
    await page.locator(".sheet pre").evaluate((pre) => {
      const rest = pre.querySelector(".invisible").nextSibling;
      getSelection().setBaseAndExtent(pre.firstChild, 0, rest, rest.data.indexOf("It is"));
    });
    await shows(".field.selected button").toEqual(["Use selection e"]);
    await press("e");
    await expect.poll(() => typedIn(page)).toBe(`Nordhang ${persian}`);
  });

  test("a duplicate stands beside its twin, and either can be excluded and brought back", async () => {
    const { store, ids, add } = await invoices();
    await store.configure({ key: ["/number"] }, "invoice");
    const reminder = { ...invoice(1), status: "unpaid" };
    const twin = await add("reminder.txt", printed(reminder), reminder);
    const { page, shows, click } = await open(store, `/records/${ids[1]}`);

    await shows(".twin tr >> nth=0").toEqual(["INV-1041.txt reminder.txt"]);
    await shows(".twin .differs").toEqual(["status paid unpaid"]);
    expect(await page.locator("main").innerText()).not.toContain(twin);
    await click("Exclude the other");
    await shows(".twin").toEqual([]);
    expect((await store.record(twin)).excluded).toMatchObject({ reason: "A duplicate" });

    await page.goto(new URL(`/records/${twin}`, page.url()).href);
    await shows(".crumbs .badge").toEqual(["excluded"]);
    await click("Include again");
    await shows(".twin .differs").toEqual(["status unpaid paid"]);
  });

  test("an erased record leaves a second tab, and what is left to do stays on screen", async () => {
    const { store, ids } = await invoices();
    await publish(store, "invoice", {
      ...(await store.activeOutputType("invoice")).jsonSchema,
      description: "As from Harbour Supply",
    });
    const { page, shows, click, agree } = await open(store, `/records/${ids[0]}`);
    await shows(".item").toHaveLength(3);
    const second = await page.context().newPage();
    await second.goto(page.url());
    await second.locator(".item").first().waitFor();
    await page.clock.install();

    await click("Erase");
    await agree("Erase");
    await shows(".toast p").toEqual([expect.stringMatching(/still quoted in .*invoice\.v2\.ts/)]);
    await second.getByText("This record is not in the store").waitFor();
    expect(await second.locator("body").innerText()).not.toMatch(new RegExp(`INV-1040|${ids[0]}|\``));
    await page.clock.fastForward(60_000);
    await page.locator(".row th a").first().click();
    await click("Confirm");
    await shows(".toast p").toHaveLength(2);
    await click("Dismiss");
    await shows(".toast p").toEqual(["Confirmed INV-1041.txt."]);
  });

  test("pages are numbered, and a text file that changed or left says so", async () => {
    const { folder, store, ids } = await deliveries();
    appendFileSync(join(folder, "b.txt"), "\nWeighed again: 13 kg");
    rmSync(join(folder, "c.txt"));
    const { page, shows, press } = await open(store, `/records/${ids[0]}`);

    expect(await page.locator(".page").evaluate((sheet) => getComputedStyle(sheet, "::after").content)).toBe(
      '"Page 1 of 1"',
    );
    await shows(".document .banner").toEqual([]);
    await press("]");
    await shows(".document .banner").toEqual([expect.stringContaining("The file has changed")]);
    await press("]");
    await shows(".document .banner").toEqual([expect.stringContaining("no longer where it was read")]);
  });
});
