import { invalidOption, isList, refuseUnknownOptions } from "../../base/index.js";
import { DEFAULT_LOCATION } from "../../store/backends/index.js";
import { coreOf, openStore, type Store } from "../../store/index.js";
import type { Capability, CapabilityRun, RunInfo } from "../engine/capability.js";
import type { OutputSettings } from "./output-run.js";
import { startOutputRun } from "./start-run.js";
import { isVerifier, type Verifier } from "./verifier.js";

const NAME = "dynamic_output";
const OPTIONS = ["directory", "store", "verifiers", "maxRetries", "allowText", "record", "guidance"];

export interface DynamicOutputOptions {
  /** The store's folder; `output_models` unless this or `store` is given. */
  readonly directory?: string | undefined;
  readonly store?: Store | undefined;
  readonly verifiers?: readonly Verifier[] | undefined;
  /** How often an answer that the verifiers or the gate refused may be tried again. Default 3. */
  readonly maxRetries?: number | undefined;
  /** Let a run end in text. Its last draft is then verified and activated without an answer. */
  readonly allowText?: boolean | undefined;
  /** Store each accepted answer as a record. Default false, but true over MCP. */
  readonly record?: boolean | undefined;
  /** Added to the model's instructions: what you are after, and your conventions. */
  readonly guidance?: string | undefined;
}

/** Lets an agent write its own output type, and improve it version by version. One serves any number of runs. */
export class DynamicOutput implements Capability {
  readonly name: string = NAME;
  readonly store: Store;
  readonly #capability: Capability;

  constructor(options: DynamicOutputOptions = {}) {
    refuseUnknownOptions(options, OPTIONS, "DynamicOutput");
    const { directory, store, ...settings } = options;
    if (directory !== undefined && store !== undefined)
      throw invalidOption("Give `directory` or `store`, not both.");
    this.store = store ?? openStore(directory ?? DEFAULT_LOCATION);
    this.#capability = dynamicOutput({ ...settings, store: this.store });
  }

  start(run: RunInfo): CapabilityRun | Promise<CapabilityRun> {
    return this.#capability.start(run);
  }
}

/** The capability with the settings that only `extract` uses. */
export function dynamicOutput({
  store,
  ...given
}: Partial<OutputSettings> & { readonly store: Store }): Capability {
  const { verifiers = [], maxRetries = 3, allowText = false } = given;
  if (!Number.isInteger(maxRetries) || maxRetries < 0)
    throw invalidOption(`maxRetries is ${maxRetries}. Give a whole number, 0 or more.`);
  if (!isList(verifiers) || !verifiers.every(isVerifier))
    throw invalidOption("Give `verifiers` as a list of { name, check, appliesTo? }.");
  const core = coreOf(store);
  const settings = { ...given, verifiers, maxRetries, allowText };
  return {
    name: NAME,
    start: (info) =>
      startOutputRun(core, { ...settings, record: given.record ?? info.record ?? false }, info),
  };
}
