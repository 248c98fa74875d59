import { InvalidArgumentError, Option } from "commander";
import type { Verifier } from "../capabilities/index.js";
import type { Model, ModelSettings } from "../models/index.js";
import { DEFAULT_LOCATION } from "../store/backends/index.js";

/** What the options of every command that works on a store give. */
export interface StoreOptions {
  readonly store: string;
  readonly json?: true;
}

export function storeOption(): Option {
  return new Option("--store <location>", "a folder or a postgres:// URL").default(
    defaultStore(),
    // The variable's value stays out of the help, since it may hold a password.
    `$GEDANKEN_STORE, or ${DEFAULT_LOCATION}`,
  );
}

let configuredStore = DEFAULT_LOCATION;

/** The store of a command that is given no --store. */
export function defaultStore(): string {
  return process.env.GEDANKEN_STORE || configuredStore;
}

export function noteConfiguredStore(location: string): void {
  configuredStore = location;
}

/** What the options of every command that asks a model give, once the config file is applied. */
export interface ModelOptions {
  readonly model: readonly Model[];
  readonly settings?: ModelSettings;
  readonly verifier: readonly (string | Verifier)[];
}

/** Gives a list in fallback order. */
export function modelOption(): Option {
  const fallback = splitModels(process.env.GEDANKEN_MODEL || "offline");
  return new Option("--model <provider:id>", "the model; give several to fall back in that order")
    .default(fallback, "$GEDANKEN_MODEL, or offline")
    .argParser((value, earlier: string[]) => [
      ...(earlier === fallback ? [] : earlier),
      ...splitModels(value),
    ]);
}

export function silenceOption(): Option {
  const help =
    "give up on a model that sends nothing for this long (default: 180, and 600 for Ollama, Bedrock, Gemini and xAI)";
  return new Option("--silence <seconds>", help).argParser(positiveNumber);
}

export function maxCostOption(): Option {
  return new Option("--max-cost <dollars>", "stop once this many US dollars are spent").argParser(
    positiveNumber,
  );
}

function positiveNumber(value: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(value) && Number(value) > 0) return Number(value);
  throw new InvalidArgumentError("Give a number above 0, such as 2.5.");
}

export function verifierOption(): Option {
  return new Option("--verifier <path>", "a file or a folder of verifiers; may be repeated")
    .default([], "none")
    .argParser((value, earlier: string[]) => [...earlier, value]);
}

export function jsonOption(): Option {
  return new Option("--json", "print one JSON document");
}

export function reasonOption(): Option {
  return new Option("--reason <text>", "why, for the log");
}

export function positiveInteger(value: string): number {
  if (/^0*[1-9]\d{0,14}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a whole number, 1 or more.");
}

export function isVersionNumber(value: string): boolean {
  return /^v?[1-9]\d{0,8}$/i.test(value);
}

export function versionNumber(value: string): number {
  if (isVersionNumber(value)) return Number(value.replace(/^v/i, ""));
  throw new InvalidArgumentError("Give a version's number, such as 2 or v2.");
}

function splitModels(value: string): string[] {
  return value.split(",").map((model) => model.trim());
}
