import { join } from "node:path";
import { readJsonLines } from "../measure.js";

export function readSearchCorpus(folder) {
  const [catalog, queries] = ["catalog", "queries"].map((name) =>
    readJsonLines(join(folder, "tool-search", `${name}.jsonl`)),
  );
  return { catalog, queries };
}

export const isSupported = ({ tools }) => tools.length > 0;
export const isOffDomain = ({ slice }) => slice === "noroute-domain";

/** A supported query is answered by any of its tools, and any other query by no hit at all. */
export function isRight({ tools }, names) {
  return tools.length > 0 ? names.some((name) => tools.includes(name)) : names.length === 0;
}

export function percent(items, holds) {
  return Number(((100 * items.filter(holds).length) / items.length).toFixed(1));
}

/** `search` gives the names of up to 5 hits. */
export function scoreQueries(queries, search) {
  const judged = queries.map((query) => ({ ...query, right: isRight(query, search(query.query)) }));
  const rateOf = (belongs) => percent(judged.filter(belongs), ({ right }) => right);
  const slices = [...new Set(queries.filter(isSupported).map(({ slice }) => slice))];
  return {
    recallAt5: rateOf(isSupported),
    domainRejected: rateOf(isOffDomain),
    operationRejected: rateOf(({ slice }) => slice === "noroute-operation"),
    recallBySlice: Object.fromEntries(slices.map((name) => [name, rateOf(({ slice }) => slice === name)])),
  };
}
