import { ToolIndex } from "gedanken";
import { readSearchCorpus, scoreQueries } from "../../bench/search/corpus.js";

/** For each gate, the least that each figure may be, in percent. */
const TARGETS = {
  off: { recallAt5: 89 },
  default: { recallAt5: 83, domainRejected: 80 },
  strict: { domainRejected: 90 },
};

const LABELS = {
  recallAt5: "recall@5",
  domainRejected: "queries from an absent domain rejected",
};

export default function score(folder) {
  const { catalog, queries } = readSearchCorpus(folder);
  return Object.entries(TARGETS).flatMap(([gate, targets]) => {
    const index = new ToolIndex(catalog, { gate });
    const figures = scoreQueries(queries, (query) => index.search(query).hits.map(({ name }) => name));
    return Object.entries(targets).map(([figure, least]) => ({
      measure: `gate ${gate}, ${LABELS[figure]}`,
      result: `${figures[figure]}%`,
      target: `${least}%`,
      met: figures[figure] >= least,
    }));
  });
}
