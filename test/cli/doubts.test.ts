import { expect, test } from "vitest";
import { findDoubts } from "../../src/index.js";
import { project } from "../extract/support.js";
import { gedanken } from "../support/cli.js";

const VERIFIER = `export const limit = {
  name: "limit",
  appliesTo: ["invoice"],
  check: ({ output, prompt }) => ({
    passed: output.net < 900,
    message: "Too large.",
    doubts: prompt.includes("COPY") ? [{ path: "/net", message: "It is stamped as a copy." }] : [],
  }),
};`;

/** Ten invoices, of which 3 has a wrong total, 9 is large, 5 is stamped, and 0 came twice. */
async function extracted(more = {}) {
  const invoice = (index) => {
    const [net, tax] = [index === 9 ? 1250.4 : 100.37 + 71.13 * index, 20.11 + 3.07 * index * index];
    const total = net + tax + (index === 3 ? 800 : 0);
    return `Invoice number: INV-10${index}\nStamp: ${index === 5 ? "COPY" : "none"}\nNet: ${net.toFixed(2)}\nTax: ${tax.toFixed(2)}\nTotal: ${total.toFixed(2)}\n`;
  };
  const files = Array.from({ length: 10 }, (_, index) => [`invoices/${index}.txt`, invoice(index)]);
  const { folder: cwd, store } = project({
    ...Object.fromEntries(files),
    "invoices/copy.txt": invoice(0),
    "limit.js": VERIFIER,
    ...more,
  });
  const run = (...args) => gedanken(args, { cwd });
  const listed = async (...args) =>
    JSON.parse((await run("records", "list", "invoice", "--json", ...args)).stdout).map(
      ({ source, doubts }) => `${source.split("/").at(-1)} ${doubts.map(({ kind, path }) => kind + path)}`,
    );
  return { run, store, listed, summary: await run("extract", "invoices", "--concurrency", "1") };
}

test("extract counts duplicates, show lists what was learned, and a correction ends a doubt only if it adds up", async () => {
  const { run, store, summary } = await extracted();
  expect(summary.stdout + summary.stderr).toMatch(
    /Duplicates.*: 2 records\. To see them: .*records list invoice --doubts/,
  );
  expect((await run("show", "invoice")).stdout).toContain("//   /total = /net + /tax  (10 of 11)");
  expect(JSON.parse((await run("show", "invoice", "--json")).stdout).relations).toEqual([
    { formula: "/total = /net + /tax", holds: 10, breaks: 1 },
  ]);

  const [{ id }] = await findDoubts(store, "invoice");
  expect((await run("records", "show", id)).stdout).toContain(
    "Doubt: net 313.76 + tax 47.74 makes 361.50, and total is 1161.50.",
  );
  await store.correctRecord(id, { "/total": 316.5 });
  expect((await findDoubts(store, "invoice"))[0]).toMatchObject({
    id,
    doubts: [{ relation: { stated: { value: 316.5 } } }],
  });
  await store.correctRecord(id, { "/total": 361.5 });
  expect((await findDoubts(store, "invoice")).map((each) => each.id)).not.toContain(id);
});

test("verifiers run over stored records, with the kept text as their prompt, and nothing is stored", async () => {
  const { listed, store } = await extracted();
  const before = await listed("--doubts");

  expect(await listed("--doubts", "--verifier", "limit.js")).toEqual([
    ...before,
    "5.txt verifier/net",
    "9.txt verifier",
  ]);
  expect(await listed("--doubts")).toEqual(before);
  const check = () => ({ passed: true, doubts: [{ path: "net", message: "No pointer." }] });
  await expect(findDoubts(store, "invoice", { verifiers: [{ name: "odd", check }] })).rejects.toMatchObject({
    code: "verifier_threw",
  });
});

test("a verifier of the config file passes an answer and raises its doubt", async () => {
  const config = `import { limit } from "./limit.js"; export default { verifiers: [limit] };`;
  const { listed, run } = await extracted({ "gedanken.config.mjs": config });

  expect(await listed("--doubts", "--source", "5.txt")).toEqual(["5.txt verifier/net"]);
  expect((await run("records", "list", "invoice")).stdout.trim().split("\n")).toHaveLength(10);
});
