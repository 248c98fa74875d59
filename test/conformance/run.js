// Scores the built package on a corpus: npm run conformance -- FOLDER [NAME...]
// Each NAME.conformance.js here exports a function that takes the folder and gives { measure, result, target, met } rows.
import "../support/clear-environment.js";
import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";

const [folder, ...chosen] = process.argv.slice(2);
if (folder === undefined || !existsSync(folder)) {
  console.error("Name the corpus's folder: npm run conformance -- FOLDER [NAME...]");
  process.exit(2);
}

const SUFFIX = ".conformance.js";
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

for (const name of chosen.length > 0 ? chosen : names) {
  const { default: score } = await import(`./${name}${SUFFIX}`);
  console.log(`\n${name}`);
  for (const { measure, result, target, met } of await score(resolve(folder))) {
    console.log(`  ${met ? "ok  " : "MISS"}  ${measure}: ${result} (target: ${target})`);
    if (!met) process.exitCode = 1;
  }
}
