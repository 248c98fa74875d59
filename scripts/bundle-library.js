// Bundles what runs in Node. Node takes longer to find, read and link a small module than to run it, so what loads at
// start-up ships as a few chunks. The entry points share every chunk, and so each class exists once.
import { cpSync } from "node:fs";
import { basename, isAbsolute, resolve } from "node:path";
import { rolldown } from "rolldown";

const ENTRY_POINTS = ["index", "testing", "ai-sdk", "anthropic", "mcp", "cli/main"];
/**
 * What conformance runs, benchmarks and the tests' child processes import from dist/. Users cannot. List no index.ts:
 * it would draw its whole folder into what every program loads.
 */
const INTERNALS = [
  "dataset/doubts/doubt-finder",
  "dataset/with-texts",
  "documents/read-input",
  "schema/dialects/convert-document",
  "schema/edits/carry-edits",
  "schema/model/pattern",
  "search/retriever",
  "search/tuning",
  "store/core",
  "store/records/read-records",
  "store/records/save-outcome",
  "store/records/texts",
  "store/upkeep/compact-store",
  "store/upkeep/repair-store",
];
/** The development dependencies that are shipped. Every other package is imported from the user's node_modules. */
const BUNDLED = /^(commander|hono|@hono\/node-server)(\/|$)/;
/** Slow to load, and not needed to read a manifest. */
const ON_FIRST_CALL = new Set(["node:crypto", "node:child_process"]);

/** Two files stand beside the chunks: one must stay CommonJS, and bundle-apart.js builds the other. */
const leaveBeside = {
  name: "leave-beside",
  resolveId: (id) =>
    /\/(lazy-packages\.cjs|compiler\.js)$/.test(id) ? { id: `./${basename(id)}`, external: true } : null,
};

/**
 * To `import` one of its own modules, Node reads every export, and so loads what the module had put off, such as
 * WebCrypto. Each import keeps its line, so the source map holds.
 */
const skipBuiltinFacades = {
  name: "skip-builtin-facades",
  renderChunk: (code, chunk) => ({
    code: code.replaceAll(/^import (\w+|\{.*\}) from "(node:[\w/]+)";$/gm, (_, names, id) => {
      const module = `process.getBuiltinModule("${id}")`;
      if (chunk.name !== "base" || !ON_FIRST_CALL.has(id))
        return `const ${names.replaceAll(" as ", ": ")} = ${module};`;
      return names
        .slice(1, -1)
        .split(",")
        .map((binding) => {
          const [name, local = name] = binding.trim().split(" as ");
          if (!/^[a-z]/.test(name) || typeof process.getBuiltinModule(id)[name] !== "function")
            throw new Error(`${name} of ${id} is no plain function, and so cannot load on its first call.`);
          return `const ${local} = (...args) => ${module}.${name}(...args);`;
        })
        .join(" ");
    }),
    map: null,
  }),
};

/** Gives the files that went into the bundle. */
export async function bundleLibrary() {
  const bundle = await rolldown({
    input: Object.fromEntries([...ENTRY_POINTS, ...INTERNALS].map((name) => [name, source(name)])),
    platform: "node",
    external: (id) => !id.startsWith(".") && !isAbsolute(id) && !BUNDLED.test(id),
    plugins: [leaveBeside, skipBuiltinFacades],
    preserveEntrySignatures: "allow-extension",
    // A folder's index.ts then costs only the modules that are used through it.
    treeshake: { moduleSideEffects: false },
    checks: { ineffectiveDynamicImport: false },
    experimental: { attachDebugInfo: "none" },
  });

  // Left to itself, the bundler makes a chunk for each set of importers. A trial shows which modules load together.
  const { output: trial } = await bundle.generate();
  const library = modulesLoadedBy(trial, ["index"]);
  const extraction = modulesLoadedBy(trial, ["extract/extraction"]);
  const cli = modulesLoadedBy(trial, ["cli/main", "cli/commands/list"]);
  const { output } = await bundle.write({
    dir: "dist",
    chunkFileNames: "chunks/[name].js",
    sourcemap: true,
    comments: false,
    charset: "ascii",
    minifyInternalExports: false,
    // Commander requires only Node's own modules. The usual stand-in needs `import.meta`, which a user's CommonJS bundle lacks.
    polyfillRequire: false,
    intro: ({ name }) => (name === "cli" ? "const require = process.getBuiltinModule;" : ""),
    codeSplitting: {
      includeDependenciesRecursively: false,
      groups: [
        { name: "base", test: (id) => library.has(id) && cli.has(id) },
        { name: "library", test: (id) => library.has(id) },
        { name: "extraction", test: (id) => extraction.has(id) },
        { name: "cli", test: (id) => cli.has(id) && id !== source("cli/main") },
      ],
    },
  });
  cpSync("src/schema/lazy-packages.cjs", "dist/chunks/lazy-packages.cjs");
  return output.flatMap(({ moduleIds = [] }) => moduleIds);
}

function source(name) {
  return resolve("src", `${name}.ts`);
}

function modulesLoadedBy(chunks, names) {
  const files = names.map(source);
  const loaded = new Set(chunks.filter(({ facadeModuleId }) => files.includes(facadeModuleId)));
  for (const { imports } of loaded) {
    for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  }
  return new Set([...loaded].flatMap(({ moduleIds }) => moduleIds));
}
