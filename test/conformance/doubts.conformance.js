// Puts typical mistakes into right records, and counts those that `findDoubts` catches and the right records that it doubts.
// In each trial one record in ten, and at least one, gets a mistake of one kind. What is usual is learned with them in.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findDoubts, openStore } from "gedanken";
import { coreOf } from "../../dist/store/core.js";
import { saveOutcomes } from "../../dist/store/records/save-outcome.js";
import { generateInvoices } from "./generate-invoices.js";
import { generateLedger, LEDGERS } from "./generate-ledgers.js";
import { seededRandom } from "./generate-receipts.js";
import { MISTAKES } from "./make-mistakes.js";

export default async function score(corpus) {
  const filings = ["adp", "nke"].map((company) => {
    const file = join(corpus, "documents/filings", `${company}_10q_fy2025q2`);
    return {
      text: execFileSync("pdftotext", ["-layout", `${file}.pdf`, "-"], { encoding: "utf8" }),
      data: JSON.parse(readFileSync(`${file}.gold.json`, "utf8")),
    };
  });
  const inTurn = (count) => (random, trial) => generateLedger(LEDGERS[trial % LEDGERS.length], count, random);
  return [
    ...(await scoreSet("8 invoices", 40, (random) => generateInvoices(8, random))),
    ...(await scoreSet("30 invoices", 15, (random) => generateInvoices(30, random))),
    ...(await scoreSet("300 invoices", 3, (random) => generateInvoices(300, random))),
    ...(await scoreSet("held out: 10 records", 4 * LEDGERS.length, inTurn(10))),
    ...(await scoreSet("held out: 100 records", LEDGERS.length, inTurn(100))),
    ...(await scoreSet("a filing's revenue tables", 10, () => revenueTables(filings[1].text))),
    ...(await scoreSet("two whole filings", 10, () => ({ related: /value$/, documents: filings }), {
      hasTarget: false,
    })),
  ];
}

/** A record for each column of the tables that split revenue by product, which has the filing's figures as they stand. */
function revenueTables(text) {
  const tables = [
    ...text.matchAll(/^ *Footwear {2,}\$.*\n *Apparel.*\n *Equipment.*\n *Other.*\n *TOTAL REVENUES.*/gm),
  ];
  const cellsOf = (line) =>
    line.match(/\(?\d[\d,]*\)?|—/g).map((cell) => Number(cell.replace("(", "-").replaceAll(/[,)—]/g, "")));
  const documents = tables.flatMap(([table]) => {
    const [footwear, apparel, equipment, other, total] = table.split("\n").map(cellsOf);
    // Other tables have these rows too, with percentages between their columns.
    if (table.includes("%")) return [];
    return total.map((_, at) => ({
      text: table,
      data: {
        footwear: footwear[at],
        apparel: apparel[at],
        equipment: equipment[at],
        other: other[at],
        total: total[at],
      },
    }));
  });
  return { related: /./, documents };
}

async function scoreSet(name, trials, generate, { hasTarget = true } = {}) {
  const random = seededRandom(1);
  const caught = Object.fromEntries(Object.keys(MISTAKES).map((kind) => [kind, []]));
  const alarms = [];
  for (let trial = 0; trial < trials; trial++) {
    const { related, documents } = generate(random, trial);
    const before = await doubtsOf(documents);
    for (const [kind, spoil] of Object.entries(MISTAKES)) {
      const spoilt = documents.map(({ data, text }) => ({ data: structuredClone(data), text }));
      const wrong = new Set();
      for (
        let tries = 0;
        tries < 5 * spoilt.length && wrong.size < Math.max(1, spoilt.length / 10);
        tries++
      ) {
        const at = random(spoilt.length);
        if (!wrong.has(at) && spoil(spoilt[at].data, related, random)) wrong.add(at);
      }
      if (wrong.size === 0) continue;
      for (const [at, doubts] of (await doubtsOf(spoilt)).entries()) {
        if (wrong.has(at)) caught[kind].push(doubts.length > before[at].length);
        else alarms.push(doubts.length > 0);
      }
    }
  }
  const share = (outcomes) => (100 * outcomes.filter(Boolean).length) / outcomes.length;
  const shown = (outcomes) => `${share(outcomes).toFixed(1)}% of ${outcomes.length}`;
  const kinds = Object.entries(caught).filter(([, outcomes]) => outcomes.length > 0);
  const all = Object.values(caught).flat();
  return [
    {
      measure: `${name}: mistakes caught`,
      result: `${shown(all)}; ${kinds.map(([kind, outcomes]) => `${kind} ${shown(outcomes)}`).join(", ")}`,
      target: hasTarget ? "90%; the run fails below 85%" : "none",
      met: !hasTarget || share(all) >= 85,
    },
    {
      measure: `${name}: right records doubted`,
      result: shown(alarms),
      target: hasTarget ? "at most 2%" : "none",
      met: !hasTarget || share(alarms) <= 2,
    },
  ];
}

/** The doubts of each document's record, under a type that declares nothing. */
async function doubtsOf(documents) {
  const store = openStore(":memory:");
  const type = await store.author("record", { type: "object" });
  await store.activate("record", type.version);
  const outcomes = documents.map(({ data, text }, at) => ({
    records: [{ type, data }],
    document: { file: String(at), hash: String(at).padStart(64, "0"), reader: 3, text },
  }));
  await Promise.all(outcomes.map((outcome) => saveOutcomes(coreOf(store), [outcome])));
  const doubted = new Map((await findDoubts(store, "record")).map(({ source, doubts }) => [source, doubts]));
  return documents.map((_, at) => doubted.get(String(at)) ?? []);
}
