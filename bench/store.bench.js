// The store's costs, each as a ratio of two things that are measured in turn.
// - versions: authoring and activating 100 versions of a type, against 10; medians of 7. Each version raises a limit, or
//   adds a field, in which case the type also grows from 6 fields to 105.
// - replay: the gate's replay of 100,000 records through a migration and the new module, against reading the same file
//   and parsing each line; medians of 7. Memory is the largest live heap during a replay, sampled after a collection every 20 ms.
// - addRecord: one acknowledged record at a time, at 1,000 stored records and at 100,000; medians of 300.
// - oneRecord: reading or correcting the last of 100,000 records in a store just opened, against reading all; medians of 5.
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "gedanken";
import { ratioOf, round, time, timeAsync } from "./measure.js";

const text = { type: "string" };
const closed = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const invoiceWith = (customerField) =>
  closed({
    number: text,
    [customerField]: text,
    issued: { type: "string", format: "date" },
    total: { type: "number", minimum: 0 },
    lines: { type: "array", items: closed({ item: text, quantity: { type: "integer" } }) },
  });
function invoiceAnd(optional) {
  const schema = invoiceWith("customer");
  return { ...schema, properties: { ...schema.properties, ...optional } };
}
const invoice = (index) => ({
  number: `INV-${index}`,
  customer: `Customer ${index % 997}`,
  issued: "2026-03-14",
  total: index / 4,
  lines: [1, 2].map((quantity) => ({ item: `Item ${(index + quantity) % 31}`, quantity })),
});

export default async function measure() {
  const root = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
  try {
    const [small, large] = [
      await filled(join(root, "small"), 1000),
      await filled(join(root, "large"), 100_000),
    ];
    return {
      replay: {
        ...(await measureReplay(large)),
        heapMb: { at1000: await liveHeapMb(small), at100000: await liveHeapMb(large) },
      },
      addRecord: await measureAdding(small, large),
      oneRecord: await measureOneRecord(large),
      // Last, since the modules that it loads would count in the heap above.
      versions: {
        raisingALimit: await measureVersions(root, (version) =>
          invoiceAnd({ pages: { type: "integer", maximum: version } }),
        ),
        addingAField: await measureVersions(root, (version) =>
          invoiceAnd(
            Object.fromEntries(Array.from({ length: version }, (_, index) => [`note_${index}`, text])),
          ),
        ),
      },
    };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** A store with `count` records under v1, and a draft v2 that renames a field. */
async function filled(folder, count) {
  const store = openStore(folder);
  await store.author("invoice", invoiceWith("customer"));
  await store.activate("invoice", 1);
  await store.author("invoice", invoiceWith("client"), {
    migration: [{ op: "move", from: "/customer", to: "/client" }],
  });
  for (let start = 0; start < count; start += 1000) {
    await Promise.all(
      Array.from({ length: 1000 }, (_, index) =>
        store.addRecord("invoice", invoice(start + index), { source: `invoices.csv:${start + index}` }),
      ),
    );
  }
  return folder;
}

async function onCopy(folder, work) {
  const copy = `${folder}-copy`;
  cpSync(folder, copy, { recursive: true });
  const result = await work(openStore(copy));
  rmSync(copy, { recursive: true });
  return result;
}

async function measureVersions(root, schemaAt) {
  const make = async (count) => {
    const store = openStore(mkdtempSync(join(root, "versions-")));
    for (let version = 1; version <= count; version++) {
      await store.author("invoice", schemaAt(version));
      await store.activate("invoice", version);
    }
  };
  const pairs = [];
  for (let turn = 0; turn < 7; turn++)
    pairs.push([await timeAsync(() => make(100)), await timeAsync(() => make(10))]);
  return ratioOf(pairs, ["hundredMs", "tenMs"]);
}

async function measureReplay(folder) {
  const pairs = [];
  for (let turn = 0; turn < 7; turn++) {
    globalThis.gc();
    const replayMs = await onCopy(folder, (store) => timeAsync(() => store.activate("invoice", 2)));
    globalThis.gc();
    const parseMs = time(() => {
      for (const line of readFileSync(join(folder, "records/_journal.jsonl"), "utf8").split("\n"))
        if (line) JSON.parse(line);
    });
    pairs.push([replayMs, parseMs]);
  }
  return ratioOf(pairs, ["replayMs", "readAndParseMs"]);
}

function liveHeapMb(folder) {
  return onCopy(folder, async (store) => {
    let largest = 0;
    const sample = () => {
      globalThis.gc();
      largest = Math.max(largest, process.memoryUsage().heapUsed);
    };
    const sampling = setInterval(sample, 20);
    await store.activate("invoice", 2);
    clearInterval(sampling);
    sample();
    return round(largest / 2 ** 20);
  });
}

async function measureAdding(small, large) {
  const stores = [openStore(large), openStore(small)];
  const pairs = [];
  for (let index = 0; index < 300; index++) {
    const pair = [];
    for (const store of stores) pair.push(await timeAsync(() => store.addRecord("invoice", invoice(index))));
    pairs.push(pair);
  }
  return ratioOf(pairs, ["at100000Ms", "at1000Ms"]);
}

/** Each from a store that was just opened, against reading all its records. */
async function measureOneRecord(folder) {
  let id;
  const readAll = async () => {
    for await (const record of openStore(folder).records("invoice")) id = record.id;
  };
  const [reads, corrections, again] = [[], [], []];
  for (let turn = 0; turn < 5; turn++) {
    const allMs = await timeAsync(readAll);
    const store = openStore(folder);
    reads.push([await timeAsync(() => store.record(id)), allMs]);
    again.push([await timeAsync(() => store.record(id)), allMs]);
    const correct = () => openStore(folder).correctRecord(id, { "/customer": `Customer ${turn}` });
    corrections.push([await timeAsync(correct), allMs]);
  }
  const against = (pairs) => ratioOf(pairs, ["oneMs", "allMs"]);
  return { read: against(reads), readAgain: against(again), correct: against(corrections) };
}
