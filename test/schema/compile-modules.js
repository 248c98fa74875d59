import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const packageFolder = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

/**
 * Runs `tsc --strict` over sources, by name, in a folder where only zod can be imported. Each becomes NAME.js there.
 * Gives the compiler's complaints, a line each.
 */
export function compileModules(folder, sources, options = {}) {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFolder("zod"), join(folder, "node_modules/zod"), "junction");
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2022",
    skipLibCheck: true,
    types: [],
    ...options,
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  for (const [name, source] of Object.entries(sources)) writeFileSync(join(folder, `${name}.ts`), source);

  const tsc = join(packageFolder("typescript"), "bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "--pretty", "false"], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const complaints = stdout.split("\n").filter((line) => line.includes("error TS"));
  if (status !== 0 && complaints.length === 0) throw new Error(`tsc did not finish: ${stdout}${stderr}`);
  return complaints;
}
