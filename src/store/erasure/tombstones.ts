// How a record that was erased is known again, though nothing of it is kept but salted digests.
import {
  comparableText,
  fieldsOf,
  GedankenError,
  inferKey,
  isText,
  isUnique,
  memoized,
  parsePointer,
  scalarsOf,
  valueAt,
} from "../../base/index.js";
import { locateValues } from "../../documents/index.js";
import { Outline } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { digest } from "../backends/digest.js";
import type { Mark, TombstoneEntry, Values } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import type { ValuesUnder } from "../modules/migrators.js";
import { keyOf, tellsApart } from "../modules/type-key.js";
import { Fold } from "../records/fold.js";
import { appendEntries } from "../records/journal-records.js";
import { takeSnapshot, transact } from "../snapshot.js";
import { successorOf } from "../versions/former-ids.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { ownSettings } from "../versions/settings.js";
import { stampOf } from "../versions/stamps.js";

/** A shorter text, such as a currency, is shared by too many things to help tell one from another. */
const MIN_DISTINCTIVE_LENGTH = 5;
const MAX_DISTINCTIVE_FIELDS = 3;

/** Which marks a record leaves. Each state of it leaves its own digests. */
export type MarkPlan = Omit<Mark, "digest">;

/** The data of other records: some of the same file, and some of the whole type. */
interface Neighbours {
  readonly inFile: readonly unknown[];
  readonly inType: readonly unknown[];
}

/**
 * A type's key stops a record anywhere. An inferred one, and the record's content, may be another thing's elsewhere,
 * so they reach further only with something distinctive: a text that no other record has, and that is no listed choice.
 */
export function planMarks(
  { manifest, under, schema }: { manifest: Manifest; under: Version; schema: SchemaObject },
  data: unknown,
  { inFile, inType, isRow }: Neighbours & { readonly isRow: boolean },
): MarkPlan[] {
  const stamp = stampOf(under);
  const isChoice = (pointer: string) => Boolean(new Outline(schema).at(parsePointer(pointer))?.values.length);
  const given = keyOf(manifest, under);
  // A model may have taken a category for the key, and its mark would stop every record of that category.
  const isTrusted =
    ownSettings(manifest.settings, under.name)?.key !== undefined ||
    (given !== undefined && !given.every(isChoice) && tellsApart(given, [data, ...inType]));
  const content = (reach: Mark["reach"]): MarkPlan[] => [{ reach }, { reach, under: stamp }];
  if (isTrusted && given !== undefined)
    return [...content("documents"), { under: stamp, fields: given, reach: "everywhere" }];

  const { fields } = fieldsOf([data, ...inFile], [data, ...inFile]);
  const { ids, label } = inferKey(fields, under.name);
  const own = (ids.length > 0 ? ids : label && isUnique(label) ? [label] : []).map(({ pointer }) => pointer);
  const textAt = (record: unknown, pointer: string) => comparableText(valueAt(record, parsePointer(pointer)));
  const others = [...inFile, ...inType].filter(
    (other) =>
      ids.length === 0 || ids.some(({ pointer }) => textAt(other, pointer) !== textAt(data, pointer)),
  );
  const distinctive = fields
    .filter(isText)
    .filter(
      ({ pointer, before: [text = ""] }) =>
        text.length >= MIN_DISTINCTIVE_LENGTH &&
        !isChoice(pointer) &&
        others.every((other) => textAt(other, pointer) !== text),
    );
  const reach =
    ids.length > 0 || (distinctive.length > 0 && scalarsOf(data).length > 1) ? "documents" : "places";
  const partners = ids.length > 0 ? distinctive.filter(({ pointer }) => !own.includes(pointer)) : [];
  return [
    ...content(reach),
    ...(own.length > 0 ? [{ under: stamp, fields: own, reach: "places" } as const] : []),
    // Where nothing else identifies a record of a text, an address still does when the model spells a name another way.
    ...distinctive
      .filter(({ before: [text = ""] }) => !isRow && ids.length === 0 && /^\S+@\S+$/.test(text))
      .map(({ pointer }) => ({ under: stamp, fields: [pointer], reach: "places" }) as const),
    ...partners
      .slice(0, MAX_DISTINCTIVE_FIELDS)
      .map(({ pointer }) => ({ under: stamp, fields: [...own, pointer], reach }) as const),
  ];
}

/** Undefined if the data lacks one of the fields. The names of the fields make no difference. */
export function digestOfValues(
  salt: string,
  data: unknown,
  fields: readonly string[] | undefined,
): string | undefined {
  const textOf = (value: unknown) => scalarsOf(value).map(comparableText).filter(Boolean).sort().join("\n");
  const texts = (fields ?? [""]).map((pointer) => textOf(valueAt(data, parsePointer(pointer))));
  return texts.includes("") ? undefined : salted(salt, texts.join("\0"));
}

export function salted(salt: string, text: string): string {
  return digest(salt + text).slice(0, 32);
}

/** One salt serves the whole store, so that a new record is digested once and not for each tombstone. */
export function saltOf(fold: Fold): string | undefined {
  return [...fold.tombstones.values()].flat().find(({ salt }) => salt)?.salt;
}

/** Tombstones, indexed by their marks. */
export class Tombstones {
  readonly #groups = new Map<string, { plan: MarkPlan; salt: string; marked: Map<string, string[]> }>();
  readonly #places = new Set<string>();
  readonly #ids = new Set<unknown>();

  constructor(entries: Iterable<TombstoneEntry>) {
    for (const { record, salt = "", marks = [], places = [] } of entries) {
      this.#ids.add(record);
      for (const place of places) this.#places.add(`${record} ${place}`);
      for (const { digest: own, ...plan } of marks) {
        const { marked } = memoized(this.#groups, JSON.stringify([plan, salt]), () => ({
          plan,
          salt,
          marked: new Map<string, string[]>(),
        }));
        memoized(marked, own, () => []).push(record);
      }
    }
  }

  get isEmpty(): boolean {
    return this.#groups.size === 0;
  }

  /** The id of the erased record that these values are a state of. `places` are their file and hash, if they have any. */
  async match(values: Values, places: readonly string[], under: ValuesUnder): Promise<string | undefined> {
    // An export with sources has more than the record's values, and so other digests, but it names the record.
    const named = [values.data, values.extras]
      .flatMap((each) => [valueAt(each, ["id"]), valueAt(each, ["_id"])])
      .find((id) => this.#ids.has(id));
    if (typeof named === "string" && places.length > 0) return named;
    for (const { plan, salt, marked } of this.#groups.values()) {
      if (plan.reach !== "everywhere" && places.length === 0) continue;
      const data = plan.under ? await under(plan.under, values) : values.data;
      const record = marked
        .get(digestOfValues(salt, data, plan.fields) ?? "")
        ?.find(
          (id) =>
            plan.reach !== "places" ||
            places.some((place) => this.#places.has(`${id} ${salted(salt, place)}`)),
        );
      if (record !== undefined) return record;
    }
    return undefined;
  }
}

const indexes = new WeakMap<Fold, { erasures: number; index: Tombstones }>();

export function tombstonesOf(fold: Fold): Tombstones {
  if (indexes.get(fold)?.erasures !== fold.erasures)
    indexes.set(fold, {
      erasures: fold.erasures,
      index: new Tombstones([...fold.tombstones.values()].flat()),
    });
  return indexes.get(fold)!.index;
}

/** An entry that adds to the tombstone of `record`. */
export function addedToTombstone(fold: Fold, record: string, added: Partial<TombstoneEntry>): TombstoneEntry {
  const { name = "", salt } = fold.tombstones.get(record)?.[0] ?? {};
  return {
    kind: "tombstone",
    record,
    name,
    salt,
    createdAt: new Date().toISOString(),
    documents: [],
    ...added,
  };
}

/** An entry that adds a file or a content to the places in which an erased record has been seen. */
export function addedPlace(fold: Fold, record: string, place: string): TombstoneEntry {
  const { salt = "" } = fold.tombstones.get(record)?.[0] ?? {};
  return addedToTombstone(fold, record, { places: [salted(salt, place)] });
}

/** The erased records whose tombstones stand, oldest first. */
export async function listTombstones(
  core: StoreCore,
): Promise<{ id: string; name: string; createdAt: string }[]> {
  const snapshot = await takeSnapshot(core);
  return [...(await snapshot.fold("all")).tombstones].map(([id, [first]]) => ({
    id,
    name: successorOf(snapshot.manifest, first!.name) ?? first!.name,
    createdAt: first!.createdAt,
  }));
}

/** Lets what these records were made from be extracted again. Their values, corrections and ids do not come back. */
export function liftTombstones(core: StoreCore, ids: readonly string[]): Promise<void> {
  return transact(core, async (transaction) => {
    const fold = await transaction.fold("all");
    const unknown = ids.find((id) => !fold.tombstones.has(id));
    if (unknown !== undefined)
      throw new GedankenError(
        "unknown_record",
        `No erased record has the id ${JSON.stringify(unknown)}. \`gedanken records list NAME --erased\` shows their ids.`,
      );
    const salt = saltOf(fold) ?? "";
    const barred = new Map(Array.from(fold.erased.keys(), (hash) => [salted(salt, hash), { hash }]));
    // A copy was erased with its original, and its tombstone would go on stopping both.
    const signsOf = (id: string): string[] => {
      const { marks: [content] = [], places = [] } = fold.tombstones.get(id)?.[0] ?? {};
      return content ? places.map((place) => `${content.digest} ${place}`) : [];
    };
    const signs = new Set(ids.flatMap(signsOf));
    const copies = [...fold.tombstones.keys()].filter((id) => signsOf(id).some((sign) => signs.has(sign)));
    const entries = [...new Set([...ids, ...copies])].map((id) => {
      // A document is barred whole by the last of its records to be erased. That one's marks still stop it.
      const places = fold.tombstones.get(id)?.flatMap((each) => each.places ?? []) ?? [];
      const documents = places.flatMap((place) => barred.get(place) ?? []);
      return addedToTombstone(fold, id, { isLifted: true, documents });
    });
    await appendEntries(transaction, entries);
  });
}

/** Of a document with an erased record: only the stretches of its text that state the values of its other records. */
export function textWithOnly(text: string, records: readonly unknown[]): string {
  const spans = locateValues(records, text).flatMap((value) => value.spans);
  return [
    ...new Set(spans.sort((a, b) => a.start - b.start).map(({ start, end }) => text.slice(start, end))),
  ].join("\n");
}
