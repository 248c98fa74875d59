// The finder of doubts on the review app's data sets. Times are CPU milliseconds, and `read` is the
// yardstick: the same pass over the records and their texts, with no finder. DOUBTS_SIZES=ROWSxFIELDS,… picks other sizes.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "gedanken";
import { median, round } from "./measure.js";
import { fill } from "./ui.bench.js";

const inPackage = (file) => import(new URL(file, import.meta.resolve("gedanken")).href);
const { coreOf } = await inPackage("store/core.js");
const { readRecords, findRecord } = await inPackage("store/records/read-records.js");
const { readText } = await inPackage("store/records/texts.js");
const { DoubtFinder } = await inPackage("dataset/doubts/doubt-finder.js");
const { withTexts } = await inPackage("dataset/with-texts.js");

export default async function measure() {
  const figures = {};
  for (const size of (process.env.DOUBTS_SIZES ?? "100000x10,100000x300").split(",")) {
    const folder = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
    try {
      await fill(folder, ...size.split("x").map(Number));
      figures[size] = await measureFinder(openStore(folder));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  return figures;
}

async function measureFinder(store) {
  const core = coreOf(store);
  const finder = new DoubtFinder((await store.activeOutputType("row")).jsonSchema);
  const pass = async (take) => {
    for await (const { record, text } of withTexts(core, readRecords(core, "row"))) take(record, text);
  };
  const regrade = () => [...finder.takeChanged()].filter((id) => finder.doubtsOf(id).length > 0);
  const read = await cpuMs(() => pass(() => {}));
  const heapBefore = liveMegabytes();
  let doubted;
  const allDoubts = await cpuMs(async () => {
    await pass((record, text) => finder.put(record, text));
    doubted = regrade();
  });
  const finderMegabytes = round(liveMegabytes() - heapBefore);
  const changes = [];
  for (const id of doubted.slice(0, 5)) {
    await store.correctRecord(id, { "/field_1": 1000 });
    const record = await findRecord(core, id);
    const text = await readText(core, record.document);
    changes.push(await cpuMs(() => (finder.put(record, text), regrade())));
  }
  await store.close();
  return { read, allDoubts, doubted: doubted.length, finderMegabytes, oneChange: median(changes) };
}

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return round((user + system) / 1000);
}

function liveMegabytes() {
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}
