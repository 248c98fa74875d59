// Tool search beside two baselines: a count of shared words, and MiniSearch with the same text analysis and with
// field weights tuned on the corpus. Rates are percentages. Sizes are bytes of JSON, not tokens.
// - frozen: 24 fixed cases on 12 tools, padded with distractors. A case's latency is its median of 25 runs.
// - corpus: recall@5 and rejection under each gate. The index was tuned on these queries: search/tune.js gives the
//   figures for held-out ones.
// - speed: the corpus's tools (without a corpus, the frozen ones), copied under new names up to 10,000. The two
//   indexes take turns, and each figure is the median of five rounds.
// - outputTypes: the first request of a DynamicOutput run, for four documents, at 10 active types and at 1,000.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, DynamicOutput, openStore, ToolIndex } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { median, round, time } from "./measure.js";
import { sharedWords, tunedMiniSearch } from "./search/baselines.js";
import { isRight, percent, readSearchCorpus, scoreQueries } from "./search/corpus.js";
import { CASES, frozenCatalog, SIZES } from "./search/frozen-catalog.js";
import { DOCUMENTS, manyTypes } from "./search/many-types.js";

const LARGE_CATALOG = 10_000;
const BASELINES = { sharedWords, miniSearch: tunedMiniSearch };

const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));
const mean = (values) => round(values.reduce((sum, value) => sum + value, 0) / values.length);

export default async function measure({ corpus }) {
  const data = corpus && readSearchCorpus(corpus);
  return {
    frozen: SIZES.map(measureFrozen),
    corpus: data && measureCorpus(data),
    speed: measureSpeed(data ?? { catalog: frozenCatalog(SIZES.at(-1)), queries: CASES }),
    outputTypes: await measureTypes(),
  };
}

function searchOf(index) {
  return (query) =>
    index
      .search(query)
      .candidates.filter(({ signal }) => signal !== null)
      .slice(0, 5);
}

function measureFrozen(size) {
  const tools = frozenCatalog(size);
  const schemas = tools.map(({ inputSchema }) => JSON.stringify(inputSchema));
  const index = new ToolIndex(tools);
  const searches = [
    ["gedanken", searchOf(index)],
    ...Object.entries(BASELINES).map(([name, build]) => [name, build(tools)]),
  ];
  return {
    catalogSize: tools.length,
    fullSchemaBytes: bytesOf(tools.map(definitionOf)),
    ...Object.fromEntries(searches.map(([name, search]) => [name, measureCases(search, index)])),
    schemasPreserved: tools.every(
      ({ name }, at) => JSON.stringify(index.get(name).inputSchema) === schemas[at],
    ),
  };
}

function measureCases(search, index) {
  const cases = CASES.map(({ query, tool }) => {
    const hits = search(query);
    const names = hits.map(({ name }) => name);
    return {
      query,
      expected: tool ?? null,
      right: isRight({ tools: tool ? [tool] : [] }, names),
      names,
      scores: hits.map(({ score }) => round(score)),
      signal: hits[0]?.signal ?? null,
      latencyMs: round(median(Array.from({ length: 25 }, () => time(() => search(query))))),
    };
  });
  const supported = cases.filter(({ expected }) => expected !== null);
  const rateOf = (some) => percent(some, ({ right }) => right);
  return {
    recall: rateOf(supported),
    rejection: rateOf(cases.filter(({ expected }) => expected === null)),
    successRate: rateOf(cases),
    meanShortlistSize: mean(supported.map(({ names }) => names.length)),
    meanRevealedSchemaBytes: mean(
      supported.map(({ names }) => bytesOf(names.map((name) => definitionOf(index.get(name))))),
    ),
    meanLatencyMs: mean(cases.map(({ latencyMs }) => latencyMs)),
    maxLatencyMs: Math.max(...cases.map(({ latencyMs }) => latencyMs)),
    cases,
  };
}

function definitionOf({ name, description, inputSchema }) {
  return { name, description, inputSchema };
}

function measureCorpus({ catalog, queries }) {
  const score = (search) => scoreQueries(queries, (query) => search(query).map(({ name }) => name));
  const gates = ["off", "default", "strict"].map((gate) => [
    gate,
    score(searchOf(new ToolIndex(catalog, { gate }))),
  ]);
  return {
    catalogSize: catalog.length,
    queries: queries.length,
    gedanken: Object.fromEntries(gates),
    ...Object.fromEntries(Object.entries(BASELINES).map(([name, build]) => [name, score(build(catalog))])),
  };
}

function measureSpeed({ catalog, queries }) {
  const tools = Array.from({ length: LARGE_CATALOG }, (_, at) => {
    const tool = catalog[at % catalog.length];
    return { ...tool, name: `${tool.name}_${Math.floor(at / catalog.length)}` };
  });
  const timeOne = (build) => {
    globalThis.gc?.();
    let search;
    const buildMs = time(() => (search = build(tools)));
    globalThis.gc?.();
    return { buildMs, searchMs: time(() => queries.forEach(({ query }) => search(query))) };
  };
  const rounds = Array.from({ length: 5 }, () =>
    [(all) => searchOf(new ToolIndex(all)), tunedMiniSearch].map(timeOne),
  );
  const [gedanken, miniSearch] = [0, 1].map((side) => ({
    buildMs: round(median(rounds.map((pair) => pair[side].buildMs))),
    queriesPerSecond: round((1000 * queries.length) / median(rounds.map((pair) => pair[side].searchMs))),
  }));
  return {
    catalogSize: tools.length,
    gedanken,
    miniSearch,
    queriesPerSecondRatio: round(gedanken.queriesPerSecond / miniSearch.queriesPerSecond),
    buildTimeRatio: round(gedanken.buildMs / miniSearch.buildMs),
  };
}

async function measureTypes() {
  const [few, many] = [await measureStore(10), await measureStore(1000)];
  return { few, many, requestBytesRatio: round(many.meanRequestBytes / few.meanRequestBytes) };
}

async function measureStore(count) {
  const folder = mkdtempSync(join(tmpdir(), "gedanken-"));
  const store = openStore(folder);
  try {
    const types = manyTypes(count);
    for (const { name, jsonSchema } of types) {
      const { version } = await store.author(name, jsonSchema, { reason: "Benchmark." });
      await store.activate(name, version);
    }
    const requests = [];
    for (const { type, text } of DOCUMENTS) {
      const model = scriptedModel([{ calls: [{ tool: "final_result", input: { name: type, data: {} } }] }]);
      await new Agent({ model, capabilities: [new DynamicOutput({ store })] }).run(text);
      const [{ system, messages, tools }] = model.requests;
      const offered =
        tools.find(({ name }) => name === "final_result").inputSchema.properties.name.examples ?? [];
      requests.push({ bytes: bytesOf({ system, messages, tools }), right: offered.includes(type) });
    }
    return {
      activeTypes: types.length,
      allSchemaBytes: bytesOf(types),
      meanRequestBytes: mean(requests.map(({ bytes }) => bytes)),
      rightTypeOffered: percent(requests, ({ right }) => right),
    };
  } finally {
    await store.close();
    rmSync(folder, { recursive: true });
  }
}
