// Compares each entry point's public surface with its report in api/. With --update, it rewrites the reports.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entryPoints = Object.values(exports).flatMap(({ types }) =>
  types && !types.includes("*") ? types : [],
);

for (const types of entryPoints) {
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: resolve(types),
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          compilerOptions: { strict: true, module: "nodenext", skipLibCheck: true, types: ["node"] },
          files: [types],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: basename(types, ".d.ts"),
        reportFolder: resolve("api"),
        reportTempFolder: resolve("node_modules/.cache/api"),
        // A type that a signature uses is part of the surface, whether or not it has a public name.
        includeForgottenExports: true,
      },
    },
  });
  const { apiReportChanged, errorCount } = Extractor.invoke(config, {
    localBuild: process.argv.includes("--update"),
    messageCallback: (message) => (message.handled = message.logLevel !== "error"),
  });
  if (errorCount > 0 || (apiReportChanged && !process.argv.includes("--update"))) {
    console.error(`${types} differs from its report in api/. If that is meant, run: npm run api -- --update`);
    process.exitCode = 1;
  }
}

const namesIn = (types, pattern) =>
  [...readFileSync(`api/${basename(types, ".d.ts")}.api.md`, "utf8").matchAll(pattern)].map(
    ([, name]) => name,
  );
const exported = new Set(namesIn(exports["."].types, /^export (?:abstract )?\w+ (\w+)/gm));
for (const [, aliased] of readFileSync(exports["."].types, "utf8").matchAll(/(\w+) as \w+/g))
  exported.add(aliased);
for (const types of entryPoints) {
  const unnamed = namesIn(types, /^(?:interface|type|class) (\w+)/gm).filter((name) => !exported.has(name));
  if (unnamed.length === 0) continue;
  console.error(`A public signature of ${types} uses types that are not exported: ${unnamed.join(", ")}.`);
  process.exitCode = 1;
}
