import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** BENCH_CLI points the benchmarks of commands at another build. */
export const CLI =
  process.env.BENCH_CLI ?? fileURLToPath(new URL("cli/main.js", import.meta.resolve("gedanken")));

/** Milliseconds that `work` takes. */
export function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export async function timeAsync(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => quantile(values, 0.5);

/** Three significant digits, which is more than a timing holds. */
export const round = (value) => Number(value.toPrecision(3));

export function readJsonLines(file) {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The median of each side of the pairs, under the two names, and their ratio. */
export function ratioOf(pairs, [name, baseline]) {
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return { [name]: round(ours), [baseline]: round(theirs), ratio: round(ours / theirs) };
}
