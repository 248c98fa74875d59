import { GedankenError, isList, isObject, messageOf } from "../../base/index.js";
import { nameIssue } from "../../schema/model/index.js";
import { FORMAT_VERSION, type Manifest, type ListedVersion } from "./manifest.js";
import { isKey, settingsFault } from "./settings.js";
import { fromListed } from "./version-state.js";

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isNumbered: Check = (value) => typeof value === "number" && Number.isSafeInteger(value) && value > 0;
const isSteps: Check = (value) => isList(value) && value.every(isObject);
const optionalListOf =
  (check: (item: Readonly<Record<string, unknown>>) => boolean): Check =>
  (value) =>
    value === undefined || (isList(value) && value.every((item) => isObject(item) && check(item)));
const orNull =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);

// Checked by hand rather than with Zod, whose import alone would double the time of `gedanken list`.
const FIELDS = Object.entries({
  name: (value) => nameIssue(value) === undefined,
  version: isNumbered,
  status: (value) => value === "draft" || value === "active" || value === "inactive",
  reason: isText,
  base: orNull(isNumbered),
  migration: isSteps,
  createdAt: isText,
  updatedAt: isText,
  activatedAt: orNull(isText),
  lastError: orNull(isText),
  hash: isText,
  key: (value) => value === undefined || isKey(value),
  formerly: optionalListOf(({ name, version }) => isText(name) && isNumbered(version)),
  merges: optionalListOf(({ version, migration }) => isNumbered(version) && isSteps(migration)),
} satisfies Partial<Record<keyof ListedVersion, Check>>);

const FOLDER_REMEDY = "Restore it from version control, or run `gedanken check --repair`.";

/** In errors, `where` names the manifest and `remedy` says how to mend a damaged one. */
export function parseManifest(text: string, where: string, remedy = FOLDER_REMEDY): Manifest {
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch (error) {
    throw damagedManifest(where, `it is not JSON (${messageOf(error)})`, remedy);
  }
  if (
    isObject(manifest) &&
    typeof manifest.formatVersion === "number" &&
    manifest.formatVersion > FORMAT_VERSION
  ) {
    throw new GedankenError(
      "newer_format",
      `${where} has format version ${manifest.formatVersion}, which is newer than this gedanken reads (${FORMAT_VERSION}). Upgrade gedanken.`,
    );
  }
  const fault = manifestFault(manifest);
  if (fault !== undefined) throw damagedManifest(where, fault, remedy);
  const stored = manifest as Omit<Manifest, "versions"> & { versions: readonly ListedVersion[] };
  return { ...stored, versions: stored.versions.map(fromListed) };
}

export function damagedManifest(where: string, fault: string, remedy = FOLDER_REMEDY): GedankenError {
  return new GedankenError("manifest_damaged", `${where} is damaged: ${fault}. ${remedy}`);
}

function manifestFault(manifest: unknown): string | undefined {
  if (!isObject(manifest) || !isNumbered(manifest.formatVersion)) return "it has no valid formatVersion";
  const { versions, settings } = manifest;
  if (!isList(versions)) return "it has no list of versions";
  if (!isObject(settings) || !isObject(settings.byName)) return "it has no settings";
  return (
    firstFault([settings.all, ...Object.values(settings.byName)], settingsFault) ??
    firstFault(versions, versionFault) ??
    lineageFault(versions as readonly ListedVersion[])
  );
}

function versionFault(version: unknown, index: number): string | undefined {
  if (!isObject(version)) return `/versions/${index} is not an object`;
  const [field] = FIELDS.find(([key, check]) => !check(version[key])) ?? [];
  if (field !== undefined) return `/versions/${index}/${field} is missing or not valid`;
  const file = `${String(version.name)}.v${String(version.version)}.ts`;
  return version.file === file ? undefined : `/versions/${index}/file is not ${file}`;
}

/** What a merge of two branches can leave behind. */
function lineageFault(versions: readonly ListedVersion[]): string | undefined {
  const files = new Set<string>();
  const active = new Set<string>();
  for (const { name, version, file, status } of versions) {
    if (files.has(file)) return `it lists ${name} v${version} twice`;
    if (status === "active" && active.has(name)) return `${name} has two active versions`;
    files.add(file);
    if (status === "active") active.add(name);
  }
  return firstFault(versions, ({ name, version, base }) =>
    base === null || (base < version && files.has(`${name}.v${base}.ts`))
      ? undefined
      : `the base of ${name} v${version} is not an earlier version`,
  );
}

function firstFault<T>(
  items: readonly T[],
  faultOf: (item: T, index: number) => string | undefined,
): string | undefined {
  return items.map(faultOf).find((fault) => fault !== undefined);
}
