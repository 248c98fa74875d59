// Measures the packed package and prints one JSON document: npm run bench -- [CORPUS] [--only NAME,NAME]
// Each NAME.bench.js here exports a function that takes { corpus } and gives its figures. It runs in a process of its
// own, beside an unpacked tarball, so that `import "gedanken"` finds what a user installs and never the source.
import "../test/support/clear-environment.js";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const SUFFIX = ".bench.js";
const root = resolve(import.meta.dirname, "..");
const stage = join(root, ".bench");
const { values, positionals } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
const corpus = positionals[0] === undefined ? undefined : resolve(positionals[0]);
if (corpus !== undefined && !existsSync(corpus)) {
  console.error(`There is no corpus at ${corpus}.`);
  process.exit(2);
}

install();
const names =
  values.only?.split(",") ??
  readdirSync(import.meta.dirname)
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => file.slice(0, -SUFFIX.length));
const machine = { node: process.version, cpu: cpus()[0]?.model, cores: cpus().length };
console.log(JSON.stringify({ machine, ...Object.fromEntries(names.map(measure)) }, null, 2));

function install() {
  const installed = join(stage, "node_modules/gedanken");
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(installed, { recursive: true });
  execFileSync("npm", ["pack", "--silent", "--pack-destination", stage], {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
  execFileSync("tar", [
    "-xzf",
    join(
      stage,
      readdirSync(stage).find((file) => file.endsWith(".tgz")),
    ),
    "-C",
    installed,
    "--strip-components=1",
  ]);
  cpSync(import.meta.dirname, join(stage, "bench"), { recursive: true });
  writeFileSync(join(stage, "package.json"), JSON.stringify({ private: true, type: "module" }));
}

function measure(name) {
  console.error(`Measuring ${name}`);
  execFileSync(
    process.execPath,
    ["--expose-gc", "bench/measure-one.js", `./${name}${SUFFIX}`, "figures.json", corpus ?? ""],
    {
      cwd: stage,
      stdio: ["ignore", 2, 2],
    },
  );
  return [name, JSON.parse(readFileSync(join(stage, "figures.json"), "utf8"))];
}
