import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { coreOf, saveMapping } from "../../src/store/index.js";
import { currentPerson } from "../../src/store/versions/index.js";
import { describeChromium } from "../support/chromium.js";
import { CLI } from "../support/cli.js";
import { describePostgres, useCluster } from "../support/postgres.js";
import {
  addField,
  answerCall,
  changeCall,
  dataOf,
  editFile,
  publish,
  reply,
  runScript,
  statusesOf,
  storeAt,
} from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { deliveries, holdAnswer, object, recordFile, text } from "./support.js";
import { usePages } from "./use-pages.js";

const FIELDS = { haulier: text, weight: { type: "number", minimum: 0 }, note: text };
const delivery = (more) => object({ ...FIELDS, ...more }, ["haulier"]);

/** An agent changes the type, and answers. */
const propose = (store, change, data) =>
  runScript(store, [reply(changeCall("delivery", change), answerCall("delivery", data))], { record: true })
    .result;

describeChromium("a type in a browser", () => {
  const openPage = usePages();
  async function open(store, options?) {
    const opened = await openPage(store, "/types/delivery", options);
    return { ...opened, dialog: opened.page.getByRole("dialog") };
  }

  test("a rollback names the columns that it takes away, and the draft that it overtakes", async () => {
    const { store } = await deliveries();
    await publish(store, "delivery", delivery({ dock: object({ gate: text }) }));
    await store.addRecord("delivery", { haulier: "Quay", dock: { gate: "4" } });
    await holdAnswer(store);
    const { page, noise, shows, press, click, agree } = await open(store);

    await click("Roll back to v1");
    await shows(".explanation li").toEqual(["dock, filled in 1 record"]);
    await shows(".explanation .warn").toEqual([expect.stringMatching(/overtakes v3.*no longer be accepted/)]);
    await press("Escape");
    await shows(":focus").toEqual(["Roll back to v1"]);
    await click("Roll back to v1");
    await agree("Restore v1");

    await shows(".review h2").toEqual(["v3 still holds answers"]);
    await shows(".review .command").toEqual([
      expect.stringMatching(/^gedanken extract \/\S+a\.pdf \/\S+ \/\S+c\.txt --store /),
    ]);
    await expect.poll(() => page.evaluate(() => document.activeElement.tagName)).not.toBe("BODY");
    await click("Reject");
    await agree("Reject");
    await shows(".review").toEqual([]);
    expect(noise).toEqual([]);
  });

  async function expectRejectionToBeTakenBack(location?) {
    const { store } = await deliveries(location);
    await holdAnswer(store);
    await propose(store, addField("dock"), { haulier: "Quay", dock: "4" });
    const { shows, click, agree, page } = await open(store);

    await shows(".review h2").toEqual(["v3 awaits your review"]);
    await click("Reject");
    await shows(".explanation").toEqual([expect.stringMatching(/also rejects v2.*drops 2 held answers/)]);
    await agree("Reject");
    await shows(".timeline h4 .badge").toEqual(["rejected", "rejected", "active"]);
    await shows(".timeline > li:first-child .events li >> nth=-1").toEqual([
      expect.stringContaining("Rejected by"),
    ]);

    await click("Take back the rejection", page.locator(".timeline > li").first());
    await agree("Take it back");
    await click("Accept");
    await shows(".explanation").toEqual([expect.stringContaining("2 held answers will join the dataset.")]);
    await agree("Activate");
    expect(await dataOf(store, "delivery")).toHaveLength(5);
  }

  test("a rejection counts the answers that go with it, and is taken back", () =>
    expectRejectionToBeTakenBack());

  describePostgres("over Postgres", () => {
    const cluster = useCluster();
    test("a rejection is taken back", async () =>
      expectRejectionToBeTakenBack(await cluster.createDatabase()));
  });

  test("lossy drafts wait side by side, and one goes on top of a later version unless that has moved values", async () => {
    const { store } = await deliveries();
    await store.addRecord("delivery", { haulier: "Quay", note: "Late" });
    await propose(store, { op: "remove", path: "/note" }, { haulier: "One" });
    await propose(store, { op: "remove", path: "/weight" }, { haulier: "Two" });
    const { page, shows, click, agree } = await open(store);

    await shows(".review a[href^='/data']").toEqual(["1 held answer", "1 held answer"]);
    await click("Reject", page.locator(".review").first());
    await shows(".explanation").toEqual([expect.stringMatching(/^It drops 1 held answer/)]);
    await click("Cancel");
    await propose(store, addField("seal"), { haulier: "Three", seal: "S-3" });
    // A version is a draft before it goes live.
    await shows(".timeline h4 .badge").toEqual(["active", "awaits review", "awaits review", "inactive"]);
    await click("Accept", page.locator(".review").first());
    await shows(".explanation").toEqual([
      expect.stringMatching(/weight, filled in 3 records.*on top of v4.*overtakes v2.*no longer be accepted/),
    ]);
    await agree("Activate");
    await shows(".toast").toEqual(["delivery v5 is active."]);
    expect(await dataOf(store, "delivery")).not.toContainEqual(expect.objectContaining({ weight: 3 }));

    await shows(".review h2").toEqual(["v2 awaits your review"]);
    await click("Accept");
    await shows(".explanation").toEqual([expect.stringContaining("v2 can no longer be accepted")]);
    await expect(store.activate("delivery", 2)).rejects.toMatchObject({ code: "version_conflict" });
  });

  test("a hand edit that the page has not shown is not accepted", async () => {
    const { folder, store } = await deliveries();
    await holdAnswer(store);
    const { shows, click, agree, dialog } = await open(store);

    await click("Accept");
    await shows(".explanation").toEqual([expect.stringContaining("1 held answer will join")]);
    editFile(join(folder, "store"), "delivery.v2.ts", /seal:/, "route: z.string().optional(),\n  seal:");
    await click("Activate", dialog);
    await shows("dialog [role=alert]").toEqual([expect.stringContaining("edited by hand since you looked")]);
    expect(await statusesOf(store)).toEqual(["delivery v1 active", "delivery v2 draft"]);

    await click("Cancel");
    await shows(".review").toEqual([expect.stringMatching(/edited by hand.*Added route/)]);
    await click("Accept");
    await agree("Activate");
    expect(await statusesOf(store)).toEqual(["delivery v1 inactive", "delivery v2 active"]);
  });

  test("the gate's refusal is whole, the refused draft is rejected, and the active version stays in sight", async () => {
    const { store } = await deliveries();
    for (let index = 0; index < 9; index++)
      await store.author("delivery", delivery({ [`extra_${index}`]: text }));
    await store.author("delivery", object(FIELDS, ["haulier", "note"]));
    const { page, shows, click, agree, dialog } = await open(store);

    await shows(".card > .timeline > li:last-child h4 .badge").toEqual(["active"]);
    await click("Activate v11");
    await click("Activate", dialog);
    await shows("dialog [role=alert]").toEqual([
      expect.stringMatching(
        /would break 3 of 3 stored records.*note.*give a migration.*a\.pdf, b\.txt, c\.txt$/,
      ),
    ]);
    await click("Cancel");
    await click("Reject v11");
    await agree("Reject");
    await shows(".timeline h4 .badge >> nth=0").toEqual(["rejected"]);
    expect(await page.locator("main").innerText()).not.toContain("`");
  });

  test("the command that fills a new field runs as it is pasted, from any folder", async () => {
    const folder = temporaryFolder();
    const [inbox, location] = [join(folder, "Ann's notes"), join(folder, "store")];
    const store = storeAt(location);
    await publish(store, "delivery", object({ haulier: text }));
    mkdirSync(inbox);
    for (const name of ["a", "b", "c", "d"]) {
      writeFileSync(join(inbox, `${name}.txt`), `Haulier: Quay ${name}\nSeal: S-${name}`);
      await recordFile(store, join(inbox, `${name}.txt`), { haulier: `Quay ${name}` });
    }
    await publish(store, "delivery", object({ haulier: text, seal: text }));
    const { page } = await open(store, { app: { storeArgument: location } });

    const command = await page.locator(".command").innerText();
    const script = `gedanken() { "${process.execPath}" "${CLI}" "$@" --model offline; }; ${command}`;
    await promisify(execFile)("sh", ["-c", script], { cwd: temporaryFolder() });

    expect(
      (await dataOf(store, "delivery")).map(({ seal }) => seal).sort((a, b) => a.localeCompare(b)),
    ).toEqual(["S-a", "S-b", "S-c", "S-d"]);
  });

  test("fields are searched and sorted, beside the key and a table's columns", async () => {
    const { store } = await deliveries();
    await store.configure({ key: ["/haulier", "/weight"] }, "delivery");
    const steps = [
      { op: "move", from: "/Carrier", to: "/haulier" },
      { op: "remove", path: "/Batch" },
    ];
    const ask = [{ fields: ["/note"], columns: ["Goods"] }];
    const columns = ["Carrier", "weight", "Batch", "Goods", "Bay"];
    await saveMapping(coreOf(store), { type: "delivery", version: 1, columns, steps, ask }, currentPerson());
    const { haulier, ...others } = FIELDS;
    await publish(store, "delivery", object({ carrier_name: haulier, ...others }), {
      migration: [{ op: "move", from: "/haulier", to: "/carrier_name" }],
    });
    const { page, shows, click } = await open(store);
    const names = () => shows(".card:not(.mapping) > .fields .field-name");

    await shows(".type-key").toEqual([expect.stringContaining("Key: carrier_name with weight.")]);
    await shows(".mapping tbody tr").toEqual([
      "Carrier carrier_name",
      "weight weight",
      "Batch dropped",
      "Goods a model reads it for note",
      "Bay kept among the extras",
    ]);
    await click("By name");
    await names().toEqual(["carrier_name", "note", "weight"]);
    await page.getByRole("searchbox").fill("Carrier name");
    await names().toEqual(["carrier_name"]);
  });
});
