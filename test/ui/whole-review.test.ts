import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeChromium } from "../support/chromium.js";
import { describePostgres, useCluster } from "../support/postgres.js";
import { invoice, invoices, printed } from "./invoices.js";
import { usePages } from "./use-pages.js";

const COUNT = 24;
const INVENTED = { item: "Handling", quantity: 1, price: 15, amount: 15 };

describeChromium("a whole review, by the words on the page and with no JSON", () => {
  const open = usePages();

  async function expectCleanExport(location?) {
    const { store, add } = await invoices({
      location,
      count: COUNT,
      misread: {
        2: ({ lines }) => ({ lines: [lines[0], lines[2], INVENTED] }),
        4: ({ total }) => ({ total: Number((total + 100).toFixed(2)) }),
      },
    });
    await add("reminder.txt", `Reminder\n${printed(invoice(7))}`, invoice(7));
    const { page, noise, shows, idle, type, click } = await open(store, "/");
    const openRow = (name) => page.locator(".row th").getByRole("link", { name }).click();
    const backToTable = async () => {
      await idle();
      await page.locator(".crumbs").getByRole("link", { name: "invoice" }).click();
    };

    await page.getByRole("link", { name: "invoice has 4 records with doubts" }).click();
    await openRow("INV-1044.txt");
    await shows(".figures .result li").toEqual([expect.anything(), expect.anything(), "Difference 100.00"]);
    await click(/^Correct$/, page.locator(".field.selected"));
    await type(`${invoice(4).total}\n`);
    await shows(".figures").toEqual([]);
    await backToTable();

    await openRow("INV-1042.txt");
    await click("Remove row #3");
    await shows(".figures .warn").toEqual([`Difference ${invoice(2).lines[1].amount.toFixed(2)}`]);
    await click("Insert a row above #2");
    for (const [key, value] of Object.entries(invoice(2).lines[1]))
      await page.getByLabel(`Value of lines[#2].${key}`).fill(String(value));
    await click("Save");
    await shows(".crumbs .badge").toEqual([]);
    await backToTable();

    await openRow("reminder.txt");
    await click("Exclude this one");
    await shows(".toast p").toEqual([expect.stringMatching(/^Excluded \S*reminder\.txt/)]);

    await idle();
    await page.locator(".sidebar").getByRole("link", { name: "invoice" }).click();
    await click("Filter status");
    await page.getByRole("checkbox", { name: /^paid/ }).check();
    await click("Done");
    await click("Export");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("JSON Lines").click(),
    ]);
    const lines = readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n");
    const truth = Array.from({ length: COUNT }, (_, index) => invoice(index));
    expect(lines.map((line) => JSON.parse(line))).toEqual(truth.filter(({ status }) => status === "paid"));
    expect(noise).toEqual([]);
  }

  test("a wrong total, a missed line, an invented one and a duplicate are mended, and the paid invoices exported", () =>
    expectCleanExport());

  describePostgres("over Postgres", () => {
    const cluster = useCluster();
    test("the same review gives the same export", async () =>
      expectCleanExport(await cluster.createDatabase()));
  });
});
