import { invalidOption, isObject, refuseUnknownOptions } from "../../base/index.js";
import type { ModelSettings } from "./model-client.js";

const COUNT = [
  "a whole number, 1 or more",
  (value: unknown) => Number.isInteger(value) && Number(value) > 0,
] as const;
const DURATION = ["a number above 0", (value: unknown) => typeof value === "number" && value > 0] as const;

const SETTINGS = {
  maxOutputTokens: COUNT,
  contextTokens: COUNT,
  temperature: ["a number", Number.isFinite],
  topP: ["a number", Number.isFinite],
  seed: ["a whole number", Number.isInteger],
  timeoutMs: DURATION,
  silenceMs: DURATION,
  price: ["{ input, output, cachedInput?, cacheWrite? }, each in US dollars per million tokens", isPrice],
  headers: ["an object", isObject],
  providerOptions: ["an object", isObject],
} as const satisfies Record<keyof ModelSettings, unknown>;

function isPrice(price: unknown): boolean {
  refuseUnknownOptions(price, ["input", "output", "cachedInput", "cacheWrite"], "`settings.price`");
  const { input, output, cachedInput = input, cacheWrite = input } = price as Record<string, unknown>;
  return [input, output, cachedInput, cacheWrite].every((each) => Number.isFinite(each) && Number(each) >= 0);
}

export function checkModelSettings(settings: ModelSettings): void {
  refuseUnknownOptions(settings, Object.keys(SETTINGS), "`settings`");
  for (const [key, [wanted, fits]] of Object.entries(SETTINGS)) {
    const value = settings[key as keyof ModelSettings];
    if (value !== undefined && !fits(value)) throw invalidOption(`Give \`settings.${key}\` as ${wanted}.`);
  }
}
