import { expect, test } from "vitest";
import { coreOf } from "../../src/store/index.js";
import { project } from "../extract/support.js";
import { gedanken } from "../support/cli.js";
import { number, objectOf, text } from "../support/schemas.js";
import { publish, saveDocument, saveOutcome } from "../support/store.js";

const ORDER = objectOf({ code: text, total: number, note: text }, ["code"]);

test("a record is listed, corrected, shown, withdrawn and erased", async () => {
  const { folder: cwd, store, activate } = project();
  await activate("order", ORDER);
  const [id] = await saveDocument(store, "in/a.txt", "a", "order", [{ code: "A", total: 1, note: "x" }]);
  const [other] = await saveDocument(store, "in/ba.txt", "b", "order", [{ code: "B", total: 2 }]);
  const records = (...args) => gedanken(["records", ...args], { cwd });
  const listed = async (...args) =>
    JSON.parse((await records("list", "order", "--json", ...args)).stdout).map((record) => record.id);

  expect(await listed("--source", "a.txt")).toEqual([id]);
  expect(
    await records("correct", id, "/code=007", "total=1.250,50", "--unset", "/note", "--reason", "Typo"),
  ).toMatchObject({ status: 0 });
  expect((await store.record(id)).data).toEqual({ code: "007", total: 1250.5 });
  expect(await listed("--where", "/code=b", "--where", "/total=2")).toEqual([other]);
  expect((await records("show", id)).stdout).toMatch(/Corrected \/total: 1 → 1250.5 \(.*: Typo\)/);
  expect(await records("correct", id, "/total=many")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/\/total.*\[invalid_record\]/s),
  });
  expect(JSON.parse((await records("withdraw", id, "/code", "--json")).stdout).data).toEqual({
    code: "A",
    total: 1250.5,
  });
  expect(await records("erase", id)).toMatchObject({ status: 0 });
  expect(await records("show", id)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("[unknown_record]"),
  });
});

test("every kind of doubt is ranked by list, and shown beside the values' lines", async () => {
  const { folder: cwd, store, activate } = project();
  await activate("order", ORDER);
  const type = await store.activeOutputType("order");
  const save = async (file, text, data, doubts?) => {
    const document = { file, hash: text, reader: 1, text };
    return (await saveOutcome(coreOf(store), { records: [{ type, data, doubts }], document }))[0];
  };
  const plain = (file, total, doubts?) => save(file, `${file}: A ${total}`, { code: "A", total }, doubts);
  for (let total = 100; total < 112; total++) await plain(`${total}.txt`, total);
  await plain("outlier.txt", 9_000_000);
  await plain("model.txt", 120, [{ kind: "model", path: "/code", message: "Smudged." }]);
  await plain("parts.txt", 121, [
    { kind: "disagreement", path: "/total", message: "Parts differ.", alternatives: [12] },
  ]);
  const misread = await save("misread.pdf", "--- Page 1 ---\n\n--- Page 2 ---\nCode:   A\nSum 118.25", {
    code: "A",
    total: 118.26,
  });
  await store.correctRecord(await save("lost.txt", "A 130", { code: "A", total: 130, note: "A" }), {
    "/note": "B",
  });
  await publish(store, "order", objectOf({ code: text, total: number }, ["code"]), {
    migration: [{ op: "remove", path: "/note" }],
  });
  const records = async (...args) => (await gedanken(["records", ...args], { cwd })).stdout;

  const ranked = JSON.parse(await records("list", "order", "--doubts", "--json"));
  expect(ranked.map(({ source, doubts }) => `${source} ${doubts.map(({ kind }) => kind)}`)).toEqual([
    "lost.txt unplaced_correction",
    "parts.txt disagreement",
    "misread.pdf not_found",
    "model.txt model",
    "outlier.txt outlier",
  ]);
  expect(await records("list", "order", "--doubts", "--source", "parts.txt")).toMatch(
    /^\w+ {2}parts.txt\n {2}\/total = 121 {2}Doubt: Parts differ. It could be 12.\n$/,
  );
  expect((await records("show", misread)).split("\n").slice(2)).toEqual([
    '/code   "A"     page 2: Code: «A»',
    "/total  118.26",
    "        Doubt: It is not in the document, but a similar value is. It could be 118.25.",
    "",
  ]);
});

test("reject drops a pending draft's answers, and check --compact their lines", async () => {
  const { folder: cwd, store, run } = project({ "order.json": '{"id":"o1"}' });
  await store.configure({ review: "always" });
  const [{ name }] = (await run()).types;

  expect((await gedanken(["reject", name], { cwd })).stdout).toMatch(
    /^Rejected \w+ v1\. That drops 1 held answer/,
  );
  expect(JSON.parse((await gedanken(["check", "--compact", "--json"], { cwd })).stdout)).toMatchObject({
    findings: [],
    hidden: [],
    compacted: { lines: 2, drafts: [] },
  });
});
