import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import type { transform } from "sucrase";
import * as zod from "zod";

let sucrase: { readonly transform: typeof transform } | undefined;

/** Runs a module's source with the host's own `zod`, and gives its exports. Lines keep their numbers. */
export function evaluateModule(source: string, file: string): Record<string, unknown> {
  sucrase ??= createRequire(import.meta.url)("sucrase") as { transform: typeof transform };
  const { code } = sucrase.transform(source, {
    transforms: ["typescript", "imports"],
    disableESTransforms: true,
    keepUnusedImports: true,
  });
  const exports = {};
  // Sucrase's preamble reads `Object`, which is the module's own constant if the type is named "object".
  const run = compileFunction(
    code.replace("Object.defineProperty(exports", "globalThis.$&"),
    ["exports", "require"],
    { filename: file },
  );
  run.call(undefined, exports, requireZod);
  return exports;
}

function requireZod(specifier: string): unknown {
  if (specifier === "zod" || specifier === "zod/v4") return zod;
  throw new Error(
    `A module may import only "zod", not ${JSON.stringify(specifier)}. Move that code into the module, or into a verifier.`,
  );
}
