import { invalidOption, isList, refuseUnknownOptions } from "../../base/index.js";
import { isVerifier, type Verifier } from "../../capabilities/index.js";
import { coreOf, type Store, type StoreRecord, toStoreRecord } from "../../store/index.js";
import type { Doubt } from "./doubt.js";
import { rankByDoubts } from "./survey-doubts.js";

export interface FindDoubtsOptions {
  /** Run over each stored record, with its kept text as the prompt. One that fails a record raises a doubt. */
  readonly verifiers?: readonly Verifier[] | undefined;
}

/** A record with all its doubts, the weightiest first. */
export interface DoubtedRecord extends Omit<StoreRecord, "doubts"> {
  readonly doubts: readonly Doubt[];
}

/** The records of a type that have a value to look at, the most doubtful first. It asks no model, and stores nothing. */
export async function findDoubts(
  store: Store,
  name: string,
  options: FindDoubtsOptions = {},
): Promise<DoubtedRecord[]> {
  refuseUnknownOptions(options, ["verifiers"], "findDoubts()");
  const { verifiers = [] } = options;
  if (!isList(verifiers) || !verifiers.every(isVerifier))
    throw invalidOption("`verifiers` is a list of { name, check }.");
  const ranked = await rankByDoubts(coreOf(store), name, undefined, verifiers);
  return ranked.map(({ record, doubts }) => ({ ...toStoreRecord(record), doubts }));
}
