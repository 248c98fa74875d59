import {
  childPointer,
  GedankenError,
  isList,
  isObject,
  type JsonValue,
  memoized,
  Mutex,
} from "../../base/index.js";
import type { ChangeStep } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { StoreCore } from "../core.js";
import { RecordFeed } from "../records/record-feed.js";
import { takeSnapshot } from "../snapshot.js";
import type { Activation } from "../store.js";
import { currentPerson } from "../versions/actor.js";
import { settingsFor } from "../versions/settings.js";
import { currentVersion, listNames, requireActive } from "../versions/versions.js";
import { activate } from "./activate.js";
import { authorDraft } from "./author.js";

const MAX_EXAMPLES = 3;

/** A key in the extras of a type's records that could become a field. */
export interface FieldCandidate {
  readonly key: string;
  /** How many documents have it. */
  readonly count: number;
  readonly examples: readonly JsonValue[];
}

/** By key, and then by the id of a record that has it: that record's document, and its value. */
type ExtrasByKey = Map<string, Map<string, { readonly document: string; readonly value: JsonValue }>>;

const followers = new WeakMap<
  StoreCore,
  Map<string, { feed: RecordFeed; updates: Mutex; extras: ExtrasByKey }>
>();

/** The commonest first. */
export async function listCandidates(core: StoreCore, name: string): Promise<FieldCandidate[]> {
  const snapshot = await takeSnapshot(core);
  if (settingsFor(snapshot.manifest, name).promoteAfter === undefined) return [];
  const { properties = {} } = (await snapshot.load(currentVersion(snapshot.manifest, name))).outputType
    .jsonSchema;
  return [...(await extrasOf(core, name))]
    .filter(([key, { size }]) => size > 0 && !Object.hasOwn(properties, key))
    .map(([key, records]) => {
      const values = new Map(Array.from(records.values(), ({ document, value }) => [document, value]));
      return { key, count: values.size, examples: [...values.values()].slice(0, MAX_EXAMPLES) };
    })
    .sort((a, b) => b.count - a.count || (a.key < b.key ? -1 : 1));
}

/** The extras of the records in the dataset. An extraction asks after each document, so only changes are read. */
function extrasOf(core: StoreCore, name: string): Promise<ExtrasByKey> {
  const byName = memoized(followers, core, () => new Map<string, never>());
  const { feed, updates, extras } = memoized(byName, name, () => ({
    feed: new RecordFeed(core, name),
    updates: new Mutex(),
    extras: new Map() as ExtrasByKey,
  }));
  return updates.run(async () => {
    const { isWhole, records } = await feed.changes();
    if (isWhole) extras.clear();
    for await (const { id, record } of records) {
      for (const having of isWhole ? [] : extras.values()) having.delete(id);
      for (const [key, value] of Object.entries(record?.excluded ? {} : (record?.extras ?? {})))
        memoized(extras, key, () => new Map<string, never>()).set(id, {
          document: record?.document?.id ?? id,
          value,
        });
    }
    return extras;
  });
}

/** As a person, makes a candidate an optional field. The records that have it get their values. */
export async function promoteCandidate(
  core: StoreCore,
  name: string,
  key: string,
  { reason }: { reason?: string } = {},
): Promise<Activation> {
  requireActive(await core.backend.readManifest(), name);
  const candidates = await listCandidates(core, name);
  const candidate = candidates.find((each) => each.key === key);
  if (candidate === undefined) {
    const others =
      candidates.length > 0
        ? `Choose one of: ${listNames(candidates.map((each) => each.key))}.`
        : "It has none.";
    throw new GedankenError(
      "unknown_candidate",
      `${JSON.stringify(key)} is no candidate for a field of ${name}. ${others}`,
    );
  }
  const changes = [await changeForCandidate(core, name, key)];
  const { version } = await authorDraft(core, {
    name,
    changes,
    reason: reason ?? reasonForAdding([candidate]),
    actor: currentPerson(),
  });
  return activate(core, name, version.version, {});
}

export function reasonForAdding(candidates: readonly FieldCandidate[]): string {
  const counted = candidates.map(({ key, count }) => `${key} (${count} document${count === 1 ? "" : "s"})`);
  return `Added from extras: ${counted.join(", ")}.`;
}

/** The change that adds the field: with the schema that `choose` gives for its values, or else one inferred from them. */
export async function changeForCandidate(
  core: StoreCore,
  name: string,
  key: string,
  choose: (values: readonly JsonValue[]) => SchemaObject | undefined = () => undefined,
): Promise<ChangeStep> {
  const values = Array.from((await extrasOf(core, name)).get(key)?.values() ?? [], ({ value }) => value);
  return { op: "add", path: childPointer("", key), schema: choose(values) ?? fieldFor(key, values) };
}

/** The description is made from the key alone: a value would stay in git after its record was erased. */
function fieldFor(key: string, values: readonly unknown[]): SchemaObject {
  return {
    ...schemaOfValues(values),
    description: `The ${key.replaceAll("_", " ")}, as the input states it.`,
  };
}

function schemaOfValues(values: readonly unknown[]): SchemaObject {
  const types = [
    ...new Set(values.map((value) => (value === null ? "null" : isList(value) ? "array" : typeof value))),
  ].sort();
  const items = values.filter(isList).flat();
  const objects = values.filter(isObject);
  const keys = [...new Set(objects.flatMap((object) => Object.keys(object)))].sort();
  const valuesOf = (key: string) =>
    objects.filter((object) => Object.hasOwn(object, key)).map((object) => object[key]);
  // Objects that share no key are maps, and any object stays open: a few values do not show all its keys.
  const shared = keys.filter((key) => valuesOf(key).length === objects.length);
  return {
    type: types.length === 1 ? types[0] : types,
    ...(items.length > 0 && { items: schemaOfValues(items) }),
    ...(shared.length > 0 && {
      properties: Object.fromEntries(shared.map((key) => [key, fieldFor(key, valuesOf(key))])),
    }),
  };
}
