// Builds dist/: the compiler checks the source and writes its declarations, and the bundlers write the code.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bundleApart } from "./bundle-apart.js";
import { bundleLibrary } from "./bundle-library.js";

rmSync("dist", { recursive: true, force: true });
const [, ...bundled] = await Promise.all([compile(), bundleLibrary(), bundleApart()]);
writeFileSync("dist/LICENSES.txt", licencesOf(bundled.flat()));
chmodSync("dist/cli/main.js", 0o755);

async function compile() {
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  // The verifiers come second, since they import the package's own types.
  for (const project of ["tsconfig.build.json", "tsconfig.verifiers.json"]) {
    const [status] = await once(spawn(process.execPath, [tsc, "-p", project], { stdio: "inherit" }), "exit");
    if (status !== 0) process.exitCode = 1;
  }
}

function licencesOf(files) {
  const packages = new Set(
    files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/")) ?? []),
  );
  const licences = [...packages]
    .sort((a, b) => a.localeCompare(b))
    .flatMap((folder) => {
      const names = readdirSync(folder).filter((name) => /^(licen[cs]e|third-party-notices)/i.test(name));
      if (names.length === 0) throw new Error(`${folder} has no licence to ship with its code.`);
      return names.map(
        (name) => `# ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`,
      );
    });
  return licences.join("\n");
}
