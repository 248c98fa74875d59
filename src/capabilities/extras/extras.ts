// With `promoteAfter`, a new top-level fact is kept in a record's extras, and becomes a field once enough documents have it.
import { isObject, type JsonObject, parsePointer } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { headVersion, takeSnapshot } from "../../store/index.js";
import { type Manifest, settingsFor } from "../../store/versions/index.js";
import type { OutputPolicy } from "../dynamic-output/output-run.js";
import { OutputRun } from "../dynamic-output/output-run.js";
import type { FinalResult } from "../tools/final-result.js";
import { mendHabits } from "../tools/mend-habits.js";

export const EXTRAS_INPUT: SchemaObject = {
  type: "object",
  description: "Facts that matter and that the type has no field for, each under a snake_case key.",
};

export function takesExtras({ keepsExtras }: OutputPolicy, manifest: Manifest, name: string): boolean {
  return keepsExtras && Boolean(settingsFor(manifest, name).promoteAfter);
}

export function anyTakesExtras(
  { keepsExtras }: OutputPolicy,
  { settings: { all, byName } }: Manifest,
): boolean {
  return keepsExtras && [all, ...Object.values(byName)].some(({ promoteAfter }) => promoteAfter);
}

/** Sorts an answer's top-level keys, wherever the model put them: those that the type has no place for are extras. */
export function splitExtras(
  run: OutputRun,
  manifest: Manifest,
  type: OutputType,
  given: FinalResult,
): { data: unknown; extras?: JsonObject } {
  const asObject = (value: unknown) =>
    typeof value === "string" ? mendHabits(value, { type: "object" }).value : value;
  const [data, offered] = [asObject(given.data), asObject(given.extras) ?? {}];
  if (!run.policy.keepsExtras || !isObject(data)) return { data: given.data };
  const loose = isObject(offered) ? offered : { extras: offered };
  const isOn = takesExtras(run.policy, manifest, type.name);
  if (!isOn && Object.keys(loose).length === 0) return { data: given.data };
  const { properties = {} } = type.jsonSchema;
  const undeclared = Object.keys(data).some((key) => !Object.hasOwn(properties, key));
  const verdict = isOn && undeclared ? type.validate(data) : undefined;
  const refused = new Set(
    verdict?.ok === false
      ? verdict.issues.flatMap(({ code, path }) => (code === "unknown_field" ? (topKey(path) ?? []) : []))
      : [],
  );
  // Validation lists only so many issues.
  const isClosed =
    isOn && type.jsonSchema.additionalProperties === false && !("patternProperties" in type.jsonSchema);
  const deferred = run.deferredFields.get(type.name);
  const isExtra = (key: string) =>
    !Object.hasOwn(properties, key) && (isClosed || refused.has(key) || deferred?.has(key));
  const isField = (key: string) => Object.hasOwn(properties, key) && !Object.hasOwn(data, key);
  const pick = (from: object, keep: (key: string) => unknown) =>
    Object.entries(from).filter(([key]) => keep(key));
  const extras = [...pick(loose, (key) => !isField(key)), ...pick(data, isExtra)].filter(
    ([, value]) => value !== null,
  );
  return {
    data: Object.fromEntries([...pick(data, (key) => !isExtra(key)), ...pick(loose, isField)]),
    extras: extras.length > 0 ? (Object.fromEntries(extras) as JsonObject) : undefined,
  };
}

/** The changes, less those that add a top-level field that must first earn its place. */
export async function deferAddedFields(
  run: OutputRun,
  name: string,
  changes: readonly unknown[],
): Promise<unknown[]> {
  const defer = await deferrer(run, name);
  return changes.filter((change) => {
    if (!isObject(change) || change.op !== "add" || typeof change.path !== "string") return true;
    const key = topKey(change.path);
    return key === undefined || !defer?.(key, change.schema);
  });
}

/** The same for a whole schema. */
export async function deferNewProperties(run: OutputRun, name: string, schema: unknown): Promise<unknown> {
  const defer = await deferrer(run, name);
  if (defer === undefined || !isObject(schema) || !isObject(schema.properties)) return schema;
  const kept = Object.entries(schema.properties).filter(([key, field]) => !defer(key, field));
  const { required } = schema;
  const isKept = (key: unknown) => !run.deferredFields.get(name)?.has(String(key));
  return {
    ...schema,
    properties: Object.fromEntries(kept),
    ...(Array.isArray(required) && { required: required.filter(isKept) }),
  };
}

export function describeDeferred({ deferredFields }: OutputRun, name: string): string {
  const keys = [...(deferredFields.get(name)?.keys() ?? [])];
  if (keys.length === 0) return "";
  return `Not added to ${name} yet: ${keys.join(", ")}. Give them in \`extras\`. Each becomes a field once enough documents have it.`;
}

/** Gives a function that holds a field back and says whether it did. Undefined where fields are added at once. */
async function deferrer(
  run: OutputRun,
  name: string,
): Promise<((key: string, schema: unknown) => boolean) | undefined> {
  const snapshot = await takeSnapshot(run.core);
  const head = headVersion(snapshot.manifest, name);
  if (!takesExtras(run.policy, snapshot.manifest, name)) return undefined;
  const { promoteAfter = 0 } = settingsFor(snapshot.manifest, name);
  const { properties = {} } = head ? (await snapshot.load(head)).outputType.jsonSchema : {};
  const { sightings } = run.policy;
  return (key, schema) => {
    const count = sightings?.having(key);
    // A type's first version has every field, except those that the input shows to be rare.
    const isFounding = head === undefined && (count === undefined || count === sightings?.inputs);
    if (Object.hasOwn(properties, key) || isFounding || (count ?? 0) >= promoteAfter) return false;
    run.deferredFields.set(
      name,
      (run.deferredFields.get(name) ?? new Map<string, unknown>()).set(key, schema),
    );
    return true;
  };
}

function topKey(pointer: string): string | undefined {
  return /^\/[^/]*$/.test(pointer) ? parsePointer(pointer)[0] : undefined;
}
