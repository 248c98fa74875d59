import { join } from "node:path";
import { evaluateRecords } from "../../src/index.js";
import { expect, test } from "vitest";
import { parseGold } from "../../src/dataset/index.js";
import { confirmRecord, coreOf, openStore } from "../../src/store/index.js";
import { project } from "../extract/support.js";
import { toGold } from "../../src/dataset/scoring/parse-gold.js";
import { gedanken } from "../support/cli.js";
import { saveDocument } from "../support/store.js";

const INVOICE = {
  type: "object",
  properties: { to: { type: "string" }, total: { type: "number" }, note: { type: "string" } },
};
const GOLD = [
  { source: "a.pdf", data: { to: "ADA", total: "12.50" } },
  { source: "inbox/b.pdf", data: { to: "Bo", total: 8 } },
  { source: "inbox/lost.pdf", data: { to: "Cy" } },
];

async function filled(store, totalOfB: number) {
  await store.activate("invoice", (await store.author("invoice", INVOICE)).version);
  const save = async (file, data) => (await saveDocument(store, `inbox/${file}`, file, "invoice", [data]))[0];
  return [
    await save("a.pdf", { to: "Ada", total: 12.5, note: "x" }),
    await save("b.pdf", { to: "Bo", total: totalOfB }),
    await save("d.pdf", { to: "Di" }),
  ];
}

async function twoStores() {
  const { folder: cwd, store } = project({
    "gold.jsonl": `\ufeff${GOLD.map((line) => JSON.stringify(line)).join("\r\n\r\n")}`,
  });
  const ids = await filled(store, 80);
  await filled(openStore(join(cwd, "other")), 8);
  return { store, ids, evaluate: (...args: string[]) => gedanken(["eval", "invoice", ...args], { cwd }) };
}

test("eval shows the worst fields first, their mistakes, the other store, and what did not match", async () => {
  const { evaluate } = await twoStores();
  const { status, stdout, stderr } = await evaluate(
    "--gold",
    "gold.jsonl",
    "--compare",
    "other",
    "--min-f1",
    "0.7",
  );

  expect(status).toBe(1);
  expect(stdout + stderr).toMatchSnapshot();
});

test("--json scores the model's values, whatever was corrected since", async () => {
  const { evaluate, store, ids } = await twoStores();
  await store.correctRecord(ids[1], { "/total": 8 });
  const { status, stdout } = await evaluate("--gold", "gold.jsonl", "--json", "--min-f1", "0.6");

  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    precision: 3 / 4,
    recall: 3 / 5,
    f1: 2 / 3,
    fields: { "/total": { f1: 0.5 }, "/to": { f1: 0.8 } },
    unmatched: [{ source: "inbox/lost.pdf" }],
  });
});

test("without --gold, the gold is the confirmed records and the corrected values", async () => {
  const { evaluate, store, ids } = await twoStores();
  expect(await evaluate()).toMatchObject({ status: 1, stderr: expect.stringContaining("[no_gold]") });
  await confirmRecord(coreOf(store), ids[0]);
  await store.correctRecord(ids[1], { "/total": 8 });

  expect(JSON.parse((await evaluate("--json", "--compare", "other")).stdout)).toMatchObject({
    correct: 3,
    wrong: 1,
    withoutGold: 1,
    compared: { f1: 1, correct: 4 },
  });
});

test("a gold file may be one JSON list, give a document several records or none, and keep long numbers", () => {
  const text =
    '[\n{"source":"a","data":{"n":12345678901234567890}},{"source":"a","data":[{}]},{"source":"b","data":null}]';

  expect(Object.fromEntries(toGold(parseGold(text, "gold.json"), new Map()))).toEqual({
    a: [{ n: "12345678901234567890" }, {}],
    b: [],
  });
});

test.each([
  ['{"source":"a","data":{}}\n\n{"source":"b",}', "Line 3 of gold.jsonl is not valid JSON"],
  ['{"source":"a","total":1}', "Line 1 of gold.jsonl is no gold record"],
  [" \n", "gold.jsonl is empty"],
])("the gold %j is refused with its place", (text, message) => {
  expect(() => parseGold(text, "gold.jsonl")).toThrow(message);
});

test("gold that does not fit the type is refused, and a field that the type lacks is named", async () => {
  const { store } = await twoStores();
  const score = (data) => evaluateRecords(store, "invoice", { gold: [{ source: "a.pdf", data }] });

  for (const data of [{ invoice: { to: "Ada" } }, { to: { name: "Ada" }, Total: 12.5 }])
    await expect(score(data)).rejects.toMatchObject({
      code: "no_gold",
      message: expect.stringMatching(/does not fit invoice .* the type has \/to, \/total, \/note/),
    });
  expect(await score({ to: "Ada", iban: "DE12" })).toMatchObject({
    notInType: ["/iban"],
    correct: 1,
    missing: 1,
  });
  expect(await score({ total: 1 })).toMatchObject({ notInType: [], f1: 0 });
  await expect(score("Ada")).rejects.toMatchObject({ code: "invalid_option" });
});

test("a long mismatch is shown where it differs", async () => {
  const clause = (days) =>
    `The buyer shall pay each invoice in full, without any set-off, within ${days} days of its date.`;
  const gold = { source: "a.pdf", data: { note: clause(30).toUpperCase() } };
  const { folder: cwd, store } = project({ "gold.jsonl": JSON.stringify(gold) });
  await store.activate("invoice", (await store.author("invoice", INVOICE)).version);
  await saveDocument(store, "a.pdf", "", "invoice", [{ note: clause(60) }]);

  expect((await gedanken(["eval", "invoice", "--gold", "gold.jsonl"], { cwd })).stdout).toMatch(
    /expected "….* WITHIN 30 DAYS OF ITS DATE\.", got "….* within 60 days of its date\."/,
  );
});
