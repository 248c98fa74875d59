import { invalidOption, isList, refuseUnknownOptions } from "../../base/index.js";
import { DEFAULT_LOCATION } from "../../store/backends/index.js";
import {
  answerWithKey,
  coreOf,
  lend,
  loadForShowing,
  openStore,
  requireWritable,
  type Store,
  type StoreCore,
  takeSnapshot,
} from "../../store/index.js";
import { stampedVersion } from "../../store/versions/index.js";
import type { Answer, Capability, CapabilityRun, RunInfo } from "../engine/capability.js";
import { refuseRivalAnswers } from "../tools/final-result.js";
import type { Context } from "../tools/tool-contract.js";
import { isVerifier, type Verifier } from "../verifiers/verifier.js";
import { describeAccepted } from "./describe-types.js";
import { conclude } from "./lifecycle.js";
import { type OutputPolicy, OutputRun, type OutputSettings } from "./output-run.js";
import { resumeDraft } from "./resume-draft.js";
import { DYNAMIC_OUTPUT, startRun } from "./start-run.js";

const OPTIONS = ["directory", "store", "verifiers", "maxRetries", "allowText", "record", "guidance"];

export interface DynamicOutputOptions {
  /** The store's folder; `output_models` unless this or `store` is given. */
  readonly directory?: string | undefined;
  /** A function chooses the store of each run, such as a tenant's. */
  readonly store?: Store | ((run: { readonly context: Context }) => Store | Promise<Store>) | undefined;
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

const soleStores = new WeakMap<Capability, Store>();

/** The store of a `DynamicOutput` that has one for all its runs. */
export function soleStoreOf(capability: Capability): Store | undefined {
  return soleStores.get(capability);
}

/** Lets an agent write its own output type, and improve it version by version. One serves any number of runs. */
export class DynamicOutput implements Capability {
  readonly name: string = DYNAMIC_OUTPUT;
  readonly #store: NonNullable<DynamicOutputOptions["store"]>;
  readonly #settings: OutputSettings;
  readonly #options: DynamicOutputOptions;

  constructor(options: DynamicOutputOptions = {}) {
    refuseUnknownOptions(options, OPTIONS, "DynamicOutput");
    const { directory, store, verifiers = [], maxRetries = 3, allowText = false } = options;
    if (directory !== undefined && store !== undefined)
      throw invalidOption("Give `directory` or `store`, not both.");
    if (!Number.isInteger(maxRetries) || maxRetries < 0)
      throw invalidOption(`maxRetries is ${maxRetries}. Give a whole number, 0 or more.`);
    if (!isList(verifiers) || !verifiers.every(isVerifier))
      throw invalidOption("Give `verifiers` as a list of { name, check, appliesTo? }.");
    this.#store = store ?? openStore(directory ?? DEFAULT_LOCATION);
    if (typeof this.#store !== "function" && coreOf(this.#store)) soleStores.set(this, this.#store);
    this.#settings = { verifiers, maxRetries, allowText };
    this.#options = options;
  }

  /** Throws where each run has its own. */
  get store(): Store {
    if (typeof this.#store !== "function") return this.#store;
    throw invalidOption("This DynamicOutput has a store for each run, so it has no one `store`.");
  }

  async start(info: RunInfo): Promise<CapabilityRun> {
    const isChosen = typeof this.#store === "function";
    const core = coreOf(
      typeof this.#store === "function" ? await this.#store({ context: info.context }) : this.#store,
    );
    const { record = info.record ?? false, guidance } = this.#options;
    if (this.#options.record && core.isReadOnly) await requireWritable(core);
    const run = new OutputRun(core, this.#settings, oneAnswer({ record, guidance, ...this.#settings }));
    if (record && info.key !== undefined) run.answer = await firstAnswer(core, info.key);
    return startRun(run, info, { summary: guidance, boundTo: isChosen ? core.location : undefined });
  }
}

function oneAnswer({
  record,
  guidance,
  allowText,
}: DynamicOutputOptions & { record: boolean }): OutputPolicy {
  const ending = allowText
    ? "Call final_result when there is data to give. Otherwise you may reply in text."
    : "Finish by calling final_result.";
  return {
    guidance: [ending, guidance].filter(Boolean).join("\n\n"),
    keepsExtras: record,
    async takeAnswer(run, given) {
      refuseRivalAnswers(run.reply.calls);
      if (given.name !== undefined) await resumeDraft(run, given.name, given.data);
      const [refused] = (await conclude(run, { answers: [given] })).values();
      if (refused !== undefined) throw refused;
      return describeAccepted(run.answer);
    },
    ...(record && {
      outcome: ({ actor, model, key }, { answers }) => ({
        records: answers,
        source: actor.source,
        model,
        key: key === undefined ? undefined : { value: key },
      }),
    }),
    async answer({ core, key }, { types: [type], answers: [answer], recordIds: [recordId], ...committed }) {
      const first = committed.isRepeat && key !== undefined && (await firstAnswer(core, key));
      const doubts = [...(answer?.doubts ?? []), ...committed.raised];
      return (
        first || {
          output: answer?.output,
          outputType: type && lend(type),
          awaitingReview: committed.awaitingReview.length > 0,
          ...(recordId !== undefined && { recordId }),
          ...(doubts.length > 0 && { doubts }),
          ...(committed.erased && { erased: true }),
        }
      );
    },
  };
}

/** What the first run with this key answered, if there was one. */
async function firstAnswer(core: StoreCore, key: string): Promise<Answer | undefined> {
  const found = await answerWithKey(await takeSnapshot(core), key);
  if (found === undefined) return undefined;
  const { id: recordId, written } = found;
  const repeat = { recordId, repeat: true, awaitingReview: false } as const;
  if (written === undefined) return { ...repeat, output: undefined, outputType: undefined, erased: true };
  // Read anew, since the first run may have made its version only just now.
  const snapshot = await takeSnapshot(core);
  const version = stampedVersion(snapshot.manifest, written);
  const type = version && (await loadForShowing(core, snapshot, version)).outputType;
  const verdict = type?.validate(structuredClone(written.data));
  return {
    ...repeat,
    output: verdict?.ok ? verdict.value : structuredClone(written.data),
    outputType: type && lend(type),
    awaitingReview: version?.status === "draft",
    ...(written.doubts && { doubts: written.doubts }),
  };
}
