import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "sucrase";
import { node, ROOT } from "./cli.js";
import { temporaryFolder } from "./temporary-folder.js";

/** An empty project in which the built gedanken, and everything that this checkout has, can be imported. */
export function userProject() {
  const folder = temporaryFolder();
  const modules = join(folder, "node_modules");
  mkdirSync(modules);
  symlinkSync(ROOT, join(modules, "gedanken"), "junction");
  for (const name of readdirSync(`${ROOT}node_modules`).filter((entry) => !entry.startsWith("."))) {
    symlinkSync(`${ROOT}node_modules/${name}`, join(modules, name), "junction");
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  return folder;
}

/** Runs a TypeScript program in a project of its own. */
export function runProgram(source) {
  const cwd = userProject();
  writeFileSync(
    join(cwd, "program.js"),
    transform(source, { transforms: ["typescript"], disableESTransforms: true }).code,
  );
  return node(["program.js"], { cwd });
}
