import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VERSION } from "../../src/base/index.js";
import { CLI, node, ROOT } from "../support/cli.js";
import { userProject } from "../support/user-project.js";

const SPY = `
import { createRequire, register } from "node:module";
register("data:text/javascript," + encodeURIComponent(\`
  import { writeSync } from "node:fs";
  export const load = (url, context, next) => (writeSync(2, url + "\\\\n"), next(url, context));
\`));
process.on("exit", () => console.error(Object.keys(createRequire(import.meta.url).cache).join("\\n")));
`;

/** The packages that a program has loaded by its end, by import or by require. */
async function packagesLoadedBy(...args) {
  const cwd = userProject();
  writeFileSync(join(cwd, "spy.js"), SPY);
  const { status, stderr } = await node(["--import", "./spy.js", ...args], { cwd });
  expect(status, stderr).toBe(0);
  return [...new Set(stderr.match(/(?<=node_modules[\\/])(@[\w-]+[\\/])?[\w.-]+/g))].sort();
}

test("importing gedanken loads no provider, database or document library", async () => {
  expect(await packagesLoadedBy("--input-type=module", "-e", 'import "gedanken"')).toEqual([
    "ajv-formats",
    "stemmer",
    "zod",
  ]);
});

test("gedanken list loads no package", async () => {
  expect(await packagesLoadedBy(CLI, "list")).toEqual([]);
});

test("the version in the code is that of package.json", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync(`${ROOT}package.json`, "utf8")).version);
});
