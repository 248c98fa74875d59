import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Command } from "commander";
import { GedankenError, invalidOption } from "../base/index.js";
import type { GedankenConfig } from "../extract/index.js";
import { defaultStore, noteConfiguredStore } from "./options.js";

const NAMES = ["ts", "mts", "js", "mjs"].map((extension) => `gedanken.config.${extension}`);

/** The config file in the working folder or the nearest above it, up to the root of a git repository. */
export function findConfigFile(folder = process.cwd()): string | undefined {
  const [file, rival] = NAMES.map((name) => join(folder, name)).filter((path) => existsSync(path));
  if (rival !== undefined) throw invalidOption(`There are two config files, ${file} and ${rival}. Keep one.`);
  if (file !== undefined || existsSync(join(folder, ".git")) || dirname(folder) === folder) return file;
  return findConfigFile(dirname(folder));
}

/** Fills in the options that neither a flag nor a variable gave, and gathers the model's into `settings`. */
export async function applyConfig(command: Command): Promise<void> {
  const takes = (key: string): boolean => command.options.some((option) => option.attributeName() === key);
  const file = takes("store") ? findConfigFile() : undefined;
  const { store, model, settings, verifiers, goal, concurrency } =
    file === undefined ? {} : await loadConfig(file);
  if (store !== undefined) noteConfiguredStore(store);
  const values = {
    store: defaultStore(),
    model: model === undefined || process.env.GEDANKEN_MODEL ? undefined : [model].flat(),
    verifier: verifiers,
    goal,
    concurrency,
  };
  for (const [key, value] of Object.entries(values)) {
    if (value !== undefined && takes(key) && command.getOptionValueSource(key) !== "cli")
      command.setOptionValueWithSource(key, value, "config");
  }
  if (!takes("silence")) return;
  const { silence } = command.opts<{ silence?: number }>();
  command.setOptionValue(
    "settings",
    silence === undefined ? settings : { ...settings, silenceMs: silence * 1000 },
  );
  command.setOptionValueWithSource(
    "silence",
    undefined,
    command.getOptionValueSource("silence") ?? "default",
  );
}

async function loadConfig(file: string): Promise<GedankenConfig> {
  const [{ importUserFile }, { defineConfig }] = await Promise.all([
    import("./user-file.js"),
    import("../index.js"),
  ]);
  try {
    const exported = await importUserFile(file).catch((error: unknown) => {
      // `defineConfig` throws while the file loads.
      const isMistake = error instanceof Error && error.cause instanceof GedankenError;
      throw isMistake ? error.cause : error;
    });
    if (exported.default === undefined)
      throw invalidOption("It has no default export. Write: export default defineConfig({ … })");
    const { store, ...config } = defineConfig(exported.default as GedankenConfig);
    const isFolder = store !== undefined && !/^(\w+:\/\/|:memory:$)/.test(store);
    return { ...config, store: isFolder ? relative("", resolve(dirname(file), store)) || "." : store };
  } catch (error) {
    if (!(error instanceof GedankenError) || error.code !== "invalid_option") throw error;
    throw invalidOption(`${relative("", file)}: ${error.message}`);
  }
}
