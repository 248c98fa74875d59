import { invalidOption, isList, messageOf, refuseUnknownOptions } from "../base/index.js";
import { isVerifier, type Verifier } from "../capabilities/index.js";
import { checkModelSettings, type Model, type ModelSettings, openModels } from "../models/index.js";

/** What `gedanken.config.ts` exports as its default. These are options of `extract()` too. */
export interface GedankenConfig {
  /** A folder, from the config file's own, or a `postgres://` URL. */
  readonly store?: string | undefined;
  /** A list is in fallback order. */
  readonly model?: Model | readonly Model[] | undefined;
  readonly settings?: ModelSettings | undefined;
  readonly verifiers?: readonly Verifier[] | undefined;
  /** What you are after, in a sentence or two. It guides which fields the model writes. */
  readonly goal?: string | undefined;
  /** How many documents are worked on at once. */
  readonly concurrency?: number | undefined;
}

/** Gives a config its type, and throws for a mistake in it, naming the key. */
export function defineConfig(config: GedankenConfig): GedankenConfig {
  refuseUnknownOptions(
    config,
    ["store", "model", "settings", "verifiers", "goal", "concurrency"],
    "A config",
  );
  const { store, model, settings = {}, verifiers = [], goal, concurrency = 1 } = config;
  if (store !== undefined && (typeof store !== "string" || store === ""))
    throw invalidOption("Give `store` as a folder or a postgres:// URL.");
  try {
    if (model !== undefined) openModels(model);
  } catch (error) {
    throw invalidOption(`\`model\` cannot be used. ${messageOf(error)}`);
  }
  checkModelSettings(settings);
  if (!isList(verifiers) || !verifiers.every(isVerifier))
    throw invalidOption("Give `verifiers` as a list of { name, check, appliesTo? }.");
  if (goal !== undefined && typeof goal !== "string") throw invalidOption("Give `goal` as a string.");
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw invalidOption("Give `concurrency` as a whole number, 1 or more.");
  return config;
}
