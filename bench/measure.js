import { readFileSync } from "node:fs";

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
