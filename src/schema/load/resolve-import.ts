import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { messageOf } from "../../base/index.js";
import { loadGetTsconfig } from "../lazy-packages.cjs";

const ENDINGS = ["", ".ts", ".tsx", ".js", ".mjs", "/index.ts", "/index.js"];

/**
 * The user's own file that an import names, in any of TypeScript's spellings: `./money.js` for `money.ts`, no ending, or
 * an alias of the nearest tsconfig.json or of one that it extends or refers to. Undefined for a package, and for what cannot be found.
 */
export function resolveImport(specifier: string, importer: string): string | undefined {
  if (isZodImport(specifier)) return undefined;
  if (isRelative(specifier)) return fileAt(resolve(dirname(importer), specifier));
  const file = nodeResolves(specifier, importer);
  const aliased = aliasedFile(specifier, importer, { isPackage: file !== undefined });
  // A `#name` of package.json, or a package of the same workspace, may lead to TypeScript that Node cannot load.
  const isOwnSource =
    file !== undefined && /\.[cm]?tsx?$/.test(file) && !file.includes(`${sep}node_modules${sep}`);
  return aliased ?? (isOwnSource ? file : undefined);
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(?:\/|$)/.test(specifier) || isAbsolute(specifier);
}

export function isZodImport(specifier: string): boolean {
  return specifier === "zod" || specifier === "zod/v4";
}

function fileAt(path: string): string | undefined {
  return [path.replace(/\.([cm]?)js$/, ".$1ts"), ...ENDINGS.map((ending) => path + ending)].find(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file that a tsconfig's `paths` or `baseUrl` gives. A config that cannot be read matters only if no package will do. */
function aliasedFile(
  specifier: string,
  importer: string,
  { isPackage }: { isPackage: boolean },
): string | undefined {
  const { createPathsMatcher, findTsconfig, parseTsconfig } = loadGetTsconfig();
  const [nearest] = ["tsconfig.json", "jsconfig.json"]
    .flatMap((name) => findTsconfig(dirname(importer), name) ?? [])
    .sort((a, b) => b.length - a.length);
  const configs = new Set(nearest === undefined ? [] : [nearest]);
  for (const path of configs) {
    try {
      const config = parseTsconfig(path);
      const file = createPathsMatcher({ path, config })?.(specifier).map(fileAt).find(Boolean);
      if (file !== undefined) return resolve(file);
      // Vite's and Nuxt's tsconfig.json only refers to the configs that have the aliases.
      for (const reference of config.references ?? []) {
        const target = resolve(dirname(path), reference.path);
        const referenced = [target, join(target, "tsconfig.json")].find(isFile);
        if (referenced !== undefined) configs.add(referenced);
      }
    } catch (error) {
      if (isPackage) return undefined;
      const remedy = "Mend it, or install what it extends.";
      throw new Error(
        `Cannot find ${JSON.stringify(specifier)}, since ${path} cannot be read (${messageOf(error)}). ${remedy}`,
        { cause: error },
      );
    }
  }
  return undefined;
}

function nodeResolves(specifier: string, importer: string): string | undefined {
  try {
    return createRequire(importer).resolve(specifier);
  } catch {
    return undefined;
  }
}
