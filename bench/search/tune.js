// Fits the cutoff's thresholds in src/search/tuning.ts, and estimates how they do on unseen queries:
//   npm run build && node bench/search/tune.js CORPUS
// The queries are cut into five folds, with all those of one tool in the same fold. Each fold is scored with thresholds
// fitted to the other four, and the mean of the five fits is what goes into tuning.ts.
import { createHash } from "node:crypto";
import { Retriever } from "../../dist/search/retriever.js";
import { CUTOFFS } from "../../dist/search/tuning.js";
import { round } from "../measure.js";
import { isOffDomain, isRight, isSupported, percent, readSearchCorpus } from "./corpus.js";

const FOLDS = [0, 1, 2, 3, 4];
const THRESHOLDS = Array.from({ length: 121 }, (_, step) => 0.3 + step * 0.01);
/** The share of off-domain queries to reject, in percent. The default leaves its slack to recall, which drops more on unseen queries. */
const REJECTION = { default: 80, strict: 92 };
const SMALL_SIZES = [12, 50, 250];
/** In a smaller catalog, the threshold is the one that does best when a wrong "yes" costs this much of a wrong "no". */
const COST_OF_YES = 0.35;

const { catalog, queries } = readSearchCorpus(process.argv[2]);
const cases = queries
  .filter((query) => isSupported(query) || isOffDomain(query))
  .map((query) => ({ ...query, fold: hash(query.tools[0] ?? query.id) % FOLDS.length }));
const retriever = new Retriever(catalog);

const fits = FOLDS.map((fold) => {
  const [training, heldOut] = [false, true].map((held) =>
    cases.filter((each) => (each.fold === fold) === held),
  );
  const evidence = mapValues(REJECTION, (wanted, gate) =>
    THRESHOLDS.find((bar) => percent(training.filter(isOffDomain), passes(retriever, gate, bar)) >= wanted),
  );
  const outcomes = heldOut.map((each) => ({
    ...each,
    off: isRight(each, topFive(each)),
    ...mapValues(evidence, (bar, gate) => passes(retriever, gate, bar)(each)),
  }));
  return { evidence, outcomes };
});

const outcomes = fits.flatMap((fit) => fit.outcomes);
const growth = fitGrowth();
const report = {
  heldOut: Object.fromEntries(
    ["off", "default", "strict"].map((gate) => [
      gate,
      mapValues({ recallAt5: isSupported, domainRejected: isOffDomain }, (belongs) =>
        percent(outcomes.filter(belongs), (each) => each[gate]),
      ),
    ]),
  ),
  growth,
  evidence: mapValues(meanOf(fits.map((fit) => fit.evidence)), (bar) =>
    round(bar / (catalog.length / 1000) ** growth),
  ),
};
console.log(JSON.stringify(report, null, 2));

function topFive({ query }) {
  const { candidates } = retriever.search(query, { limit: 5, level: CUTOFFS.default });
  return candidates.slice(0, 5).map(({ name }) => name);
}

function passes(retriever, gate, evidence) {
  const level = { ...CUTOFFS[gate], evidence, growth: 0 };
  return (each) =>
    isRight(
      each,
      retriever.search(each.query, { limit: 5, level }).hits.map(({ name }) => name),
    );
}

/** Deals the catalog into smaller ones, finds the best threshold at each size, and fits a power law through those. */
function fitGrowth() {
  const shuffled = catalog.toSorted((a, b) => hash(a.name) - hash(b.name));
  const points = [...SMALL_SIZES, catalog.length].map((size) => {
    const trials = Array.from({ length: Math.floor(catalog.length / size) }, (_, part) => {
      const tools = shuffled.slice(part * size, (part + 1) * size);
      const retriever = new Retriever(tools);
      const isAsked = (each) => isOffDomain(each) || tools.some(({ name }) => each.tools.includes(name));
      return cases.filter(isAsked).map((each) => ({ ...each, retriever }));
    }).flat();
    const worth = THRESHOLDS.map((bar) => {
      const rate = (belongs) =>
        percent(trials.filter(belongs), (each) => passes(each.retriever, "default", bar)(each));
      return rate(isSupported) + COST_OF_YES * rate(isOffDomain);
    });
    return { x: Math.log(size), y: Math.log(THRESHOLDS[worth.indexOf(Math.max(...worth))]) };
  });
  const { x: meanX, y: meanY } = meanOf(points);
  return round(
    sum(points.map(({ x, y }) => (x - meanX) * (y - meanY))) / sum(points.map(({ x }) => (x - meanX) ** 2)),
  );
}

function hash(text) {
  return createHash("sha256").update(text).digest().readUInt32BE();
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function meanOf(objects) {
  return mapValues(objects[0], (_, key) => round(sum(objects.map((object) => object[key])) / objects.length));
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
