// checkCompatibility beside jsoncompat, on the corpus's pairs of versions. A pair's time covers both directions, from
// JSON text to verdicts, and the two take turns pair by pair. Each pair is timed once, with no warming up.
// jsoncompat reads only 2020-12, so it is given the schemas converted, outside its time; ours includes converting.
// It runs in a worker, which times it from inside and is replaced when a pair fails or passes the deadline;
// such a pair counts as failed and is left out of both sets of times. A verdict is refuted by the corpus's witness.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { median, quantile, readJsonLines, round } from "./measure.js";

const DEADLINE_MS = 5000;
const WITNESS_KEYS = ["witnessOldNotNew", "witnessNewNotOld"];

export default async function measure({ corpus }) {
  if (corpus === undefined) return { skipped: "This benchmark needs the corpus's folder." };
  const { checkCompatibility } = await import("gedanken");
  const { toDraft2020 } = await import(
    new URL("schema/dialects/convert-document.js", import.meta.resolve("gedanken"))
  );
  const pairs = readJsonLines(join(corpus, "evolution/pairs.jsonl"));
  const runs = [];
  let worker;
  for (const pair of pairs) {
    const texts = [JSON.stringify(pair.old), JSON.stringify(pair.new)];
    const gedanken = attempt(() => {
      const { backward, forward } = checkCompatibility(...texts.map((text) => JSON.parse(text)));
      return [backward, forward].map(({ verdict }) => verdict === "compatible");
    });
    worker ??= await startWorker();
    worker.postMessage([pair.old, pair.new].map((schema) => JSON.stringify(toDraft2020(schema))));
    const [jsoncompat] = await once(worker, "message", { signal: AbortSignal.timeout(DEADLINE_MS) }).catch(
      () => [],
    );
    if (jsoncompat === undefined) {
      await worker.terminate();
      worker = undefined;
    }
    runs.push({ pair, gedanken, jsoncompat });
  }
  await worker?.terminate();

  const [gedanken, jsoncompat] = ["gedanken", "jsoncompat"].map((name) => summarize(runs, name));
  return {
    pairs: pairs.length,
    gedanken,
    jsoncompat,
    timesFasterAtMedian: round(jsoncompat.medianMs / gedanken.medianMs),
  };
}

function summarize(runs, name) {
  const times = runs.filter((run) => run.gedanken && run.jsoncompat).map((run) => run[name].ms);
  const claims = runs.flatMap((run) =>
    WITNESS_KEYS.filter((_, index) => run[name]?.compatible[index]).map((key) => key in run.pair),
  );
  return {
    provedCompatible: claims.filter((isRefuted) => !isRefuted).length,
    refuted: claims.filter(Boolean).length,
    threwOrHung: runs.filter((run) => run[name] === undefined).length,
    medianMs: round(median(times)),
    p99Ms: round(quantile(times, 0.99)),
  };
}

function attempt(check) {
  const start = performance.now();
  try {
    return { compatible: check(), ms: performance.now() - start };
  } catch {
    return undefined;
  }
}

async function startWorker() {
  const worker = new Worker(new URL(import.meta.url), { execArgv: [] });
  await once(worker, "message");
  return worker;
}

if (!isMainThread) {
  const { check_compat, initSync } = await import("jsoncompat");
  initSync({ module: readFileSync(new URL("jsoncompat_wasm_bg.wasm", import.meta.resolve("jsoncompat"))) });
  // As "serializer" it asks whether its first schema accepts all that its second does.
  parentPort.on("message", ([older, newer]) =>
    parentPort.postMessage(
      attempt(() => [check_compat(newer, older, "serializer"), check_compat(older, newer, "serializer")]),
    ),
  );
  parentPort.postMessage("ready");
}
