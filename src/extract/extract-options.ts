import { invalidOption, isList, refuseUnknownOptions } from "../base/index.js";
import { isVerifier, type Verifier } from "../capabilities/index.js";
import { checkReadOptions, type DateOrder, type ReadOptions } from "../documents/index.js";
import { checkModelSettings, type Model, type ModelSettings } from "../models/index.js";
import type { Store } from "../store/index.js";
import type { ExtractEvent } from "./extract-result.js";

export const DEFAULT_CONCURRENCY = 8;
export const DATE_ORDERS = ["dmy", "mdy"] as const satisfies readonly DateOrder[];

export interface ExtractOptions extends ReadOptions {
  /** A store, or the folder or Postgres URL of one. Default `output_models`. */
  readonly store?: Store | string | undefined;
  /** A list is in fallback order. Default `"offline"`. */
  readonly model?: Model | readonly Model[] | undefined;
  readonly settings?: ModelSettings | undefined;
  /** What you are after, in a sentence or two. It guides which fields the model writes. */
  readonly goal?: string | undefined;
  /** Extract into this type's active version only, and change no type. */
  readonly type?: string | undefined;
  readonly verifiers?: readonly Verifier[] | undefined;
  /** Whether day or month comes first in dates such as 04/03/2026, where their column does not show it. */
  readonly dateOrder?: "dmy" | "mdy" | undefined;
  /** Ask a language model about each row of a table, and use no mapping. */
  readonly rowByRow?: boolean | undefined;
  /** How many documents are worked on at once. Default 8. */
  readonly concurrency?: number | undefined;
  /** For the whole run. It is never passed. */
  readonly maxRequests?: number | undefined;
  /** Input and output together. No request starts once they are spent. */
  readonly maxTokens?: number | undefined;
  /** In US dollars. No request starts once they are spent. It is refused for a model whose price is not known. */
  readonly maxCost?: number | undefined;
  /** Ask recorded documents for the fields that were added since, and change no other value. */
  readonly refresh?: boolean | undefined;
  /** Extract every document given again, even if it is recorded. Ids and corrections stay. */
  readonly redo?: boolean | undefined;
  /** Retire the records of files that are no longer in the folders given. */
  readonly prune?: boolean | undefined;
  /** Stops the run. Answers that are on their way get 5 seconds to be stored, since they are paid for. */
  readonly signal?: AbortSignal | undefined;
  /** If it throws, the run ends. */
  readonly onEvent?: ((event: ExtractEvent) => void) | undefined;
}

const OPTIONS = Object.keys({
  store: true,
  model: true,
  settings: true,
  goal: true,
  type: true,
  verifiers: true,
  format: true,
  encoding: true,
  items: true,
  header: true,
  vision: true,
  dateOrder: true,
  rowByRow: true,
  concurrency: true,
  maxRequests: true,
  maxTokens: true,
  maxCost: true,
  refresh: true,
  redo: true,
  prune: true,
  signal: true,
  onEvent: true,
} satisfies Record<keyof ExtractOptions, true>);

export function readOptionsOf({ format, encoding, items, header, vision }: ReadOptions): ReadOptions {
  return { format, encoding, items, header, vision };
}

export function checkExtractOptions(paths: readonly unknown[], options: ExtractOptions): void {
  refuseUnknownOptions(options, OPTIONS, "extract()");
  const { maxCost, dateOrder, settings = {}, verifiers = [] } = options;
  if (paths.length === 0 || !paths.every((path) => typeof path === "string" && path !== ""))
    throw invalidOption('Name at least one file or folder to extract, or "-" for standard input.');
  for (const name of ["concurrency", "maxRequests", "maxTokens"] as const) {
    const value = options[name];
    if (value !== undefined && (!Number.isInteger(value) || value < 1))
      throw invalidOption(`${name} is ${value}. Give a whole number, 1 or more.`);
  }
  if (maxCost !== undefined && !(typeof maxCost === "number" && maxCost > 0))
    throw invalidOption(`maxCost is ${maxCost}. Give a number of US dollars, above 0.`);
  checkModelSettings(settings);
  checkReadOptions(options);
  if (dateOrder !== undefined && !DATE_ORDERS.includes(dateOrder))
    throw invalidOption(`dateOrder is "${dateOrder}". Give dmy for day first, or mdy for month first.`);
  if (!isList(verifiers) || !verifiers.every(isVerifier))
    throw invalidOption("Give `verifiers` as a list of { name, check, appliesTo? }.");
}
