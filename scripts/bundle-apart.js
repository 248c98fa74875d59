// Bundles the review app's pages and the compiler of plain types, which share no module with the library at run time.
// The libraries that only they use go in, and so are no part of a user's install.
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const WEB = "src/ui/web";
const ASSETS = "dist/ui/assets";

/** The server hands the browser the PDF.js that is installed. What base/ needs of Node is unused there, and dropped. */
const leaveToServer = {
  name: "leave-to-server",
  setup(builder) {
    builder.onResolve({ filter: /^unpdf\/pdfjs$/ }, () => ({ path: "/assets/pdfjs.js", external: true }));
    builder.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false }));
  },
};

/** Prettier with the one language that is formatted. */
const PRETTIER = `
import * as estree from "prettier/plugins/estree";
import * as typescript from "prettier/plugins/typescript";
import * as prettier from "prettier/standalone";
export const format = (code, options) => prettier.format(code, { ...options, plugins: [estree, typescript] });`;

const trimPrettier = {
  name: "trim-prettier",
  setup(builder) {
    builder.onResolve({ filter: /^prettier$/ }, ({ resolveDir }) => ({
      path: resolveDir,
      namespace: "prettier",
    }));
    builder.onLoad({ filter: /./, namespace: "prettier" }, ({ path }) => ({
      contents: PRETTIER,
      resolveDir: path,
    }));
  },
};

/** Gives the files that went into the bundles. */
export async function bundleApart() {
  const common = { bundle: true, format: "esm", metafile: true, logLevel: "warning" };
  const results = await Promise.all([
    build({
      ...common,
      entryPoints: [
        { in: `${WEB}/app/main.tsx`, out: "app" },
        { in: `${WEB}/styles/app.css`, out: "app" },
        { in: `${WEB}/report/render-report.tsx`, out: "report" },
        { in: `${WEB}/styles/report.css`, out: "report" },
      ],
      outdir: ASSETS,
      minify: true,
      loader: { ".woff2": "file" },
      assetNames: "[name]",
      plugins: [leaveToServer],
    }),
    build({
      ...common,
      entryPoints: ["src/cli/plain-types/compiler.ts"],
      outdir: "dist/chunks",
      platform: "node",
      minify: true,
      banner: {
        js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);',
      },
      plugins: [trimPrettier],
    }),
  ]);
  for (const file of ["index.html", "icon.svg"]) cpSync(`${WEB}/${file}`, `${ASSETS}/${file}`);
  return results
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .filter((file) => !file.includes(":"))
    .map((file) => resolve(file));
}
