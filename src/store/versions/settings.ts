import { isList, isObject } from "../../base/index.js";
import {
  COMPATIBILITY_RULES,
  type GateSettings,
  type Manifest,
  REVIEW_RULES,
  type StoredSettings,
  type Version,
} from "./manifest.js";
import { isOvertaken, latestActivated } from "./versions.js";

const DEFAULTS: GateSettings = { compatibility: "none", review: "lossy", frozen: false };

/** For each setting: what it takes, in words, and the test of that. */
const CHECKS = new Map<string, readonly [takes: string, isValid: (value: unknown) => boolean]>([
  ["compatibility", oneOf(COMPATIBILITY_RULES)],
  ["review", oneOf(REVIEW_RULES)],
  ["frozen", oneOf([true, false])],
  ["keepText", oneOf([true, false])],
  [
    "promoteAfter",
    ["a whole number, 0 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 0],
  ],
  ["key", ['a list of JSON Pointers, as in ["/order_id"]', isKey]],
]);

export function isKey(value: unknown): value is readonly string[] {
  return isList(value) && value.every((pointer) => typeof pointer === "string" && pointer.startsWith("/"));
}

function oneOf(choices: readonly unknown[]): [string, (value: unknown) => boolean] {
  return [`one of ${choices.join(", ")}`, (value) => choices.includes(value)];
}

/** The settings in force: a name's own, then the store's, then the defaults. `keyOf` gives the key. */
export function settingsFor({ settings }: Manifest, name?: string): GateSettings {
  const { key, keyUnder, ...own } = ownSettings(settings, name) ?? {};
  return { ...DEFAULTS, ...settings.all, ...own };
}

/**
 * Whether agents build on a draft that awaits review. Under `lossy` they do not: each such draft waits by itself, or one
 * prompt could keep a field out of every later answer.
 */
export function sharesDrafts(manifest: Manifest, name: string): boolean {
  const { review } = settingsFor(manifest, name);
  return review === "breaking" || review === "always";
}

/** One that waits by itself may be overtaken meanwhile, and is rebased when it is activated. */
export function awaitsReview(manifest: Manifest, version: Version): boolean {
  return (
    version.stage === "pending" && !(sharesDrafts(manifest, version.name) && isOvertaken(manifest, version))
  );
}

export function withSettings(manifest: Manifest, given: Partial<GateSettings>, name?: string): Manifest {
  const { settings } = manifest;
  const changes = given.key
    ? { ...given, keyUnder: latestActivated(manifest, name ?? "")?.createdAt }
    : given;
  return {
    ...manifest,
    settings:
      name === undefined
        ? { ...settings, all: { ...settings.all, ...changes } }
        : {
            ...settings,
            byName: { ...settings.byName, [name]: { ...ownSettings(settings, name), ...changes } },
          },
  };
}

export function settingsFault(settings: unknown): string | undefined {
  if (!isObject(settings)) return "the settings are not an object";
  for (const [key, value] of Object.entries(settings)) {
    if (key === "keyUnder" && typeof value === "string") continue;
    const [takes, isValid] = CHECKS.get(key) ?? [];
    if (isValid === undefined) return `there is no setting "${key}", only ${[...CHECKS.keys()].join(", ")}`;
    if (!isValid(value)) return `${key} is ${takes}, not ${JSON.stringify(value)}`;
  }
  return undefined;
}

export function ownSettings(
  { byName }: Manifest["settings"],
  name: string | undefined,
): StoredSettings | undefined {
  return name !== undefined && Object.hasOwn(byName, name) ? byName[name] : undefined;
}
