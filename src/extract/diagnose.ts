import { constants, existsSync } from "node:fs";
import { access } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { GedankenError, messageOf } from "../base/index.js";
import {
  checkModel,
  type Model,
  modelName,
  type ModelSettings,
  openModels,
  priceOf,
} from "../models/index.js";
import { openBackend } from "../store/backends/index.js";
import { allVersions } from "../store/versions/index.js";

export interface Diagnosis {
  readonly subject: "store" | "model";
  readonly ok: boolean;
  readonly message: string;
  /** The error that a run would end with. */
  readonly code?: string;
}

interface Setup {
  readonly store: string;
  readonly model: readonly Model[];
  readonly settings?: ModelSettings;
  /** Make one tiny request of each model. */
  readonly ask?: boolean;
}

/** Checks what an extraction needs, each part whatever the others give. It writes nothing. */
export function diagnose({ store, model, settings, ask = false }: Setup): Promise<Diagnosis[]> {
  return Promise.all([
    diagnosisOf("store", describeStore(store)),
    ...model.map((each) => diagnosisOf("model", describeModel(each, ask, settings))),
  ]);
}

async function diagnosisOf(subject: Diagnosis["subject"], check: Promise<string>): Promise<Diagnosis> {
  try {
    return { subject, ok: true, message: await check };
  } catch (error) {
    if (!(error instanceof GedankenError)) throw error;
    return { subject, ok: false, message: error.message, code: error.code };
  }
}

async function describeStore(location: string): Promise<string> {
  const backend = openBackend(location);
  const manifest = await backend.readManifest().finally(() => backend.close());
  if (backend.folder !== undefined) await checkWritable(resolve(backend.folder));
  const active = allVersions(manifest).filter(({ status }) => status === "active").length;
  return `${backend.location} has ${active === 0 ? "no" : active} active type${active === 1 ? "" : "s"}.`;
}

/** A store that does not exist yet will be made in the nearest folder that does. */
async function checkWritable(folder: string): Promise<void> {
  if (!existsSync(folder) && dirname(folder) !== folder) return checkWritable(dirname(folder));
  await access(folder, constants.W_OK).catch((error: unknown) => {
    throw new GedankenError(
      "store_unavailable",
      `${folder} cannot be written (${messageOf(error)}). Choose another store.`,
    );
  });
}

async function describeModel(
  model: Model,
  ask: boolean,
  settings: ModelSettings | undefined,
): Promise<string> {
  await checkModel(model, { ask, settings });
  const { code, names } = openModels(model);
  if (code === "all")
    return `${names.join()} needs no key, and reads only structured input. Choose a language model for prose.`;
  const name = typeof model === "string" ? model : modelName(model);
  const ready =
    typeof model === "string" ? "has its package, and its key if it needs one" : "is a model object";
  const state = ask ? "answered" : `${ready}. Add --ask to try it`;
  const price = await priceOf(name, { inputTokens: 0, outputTokens: 0 }, settings);
  return `${name} ${state}.${price === undefined ? " Its price is not known." : ""}`;
}
