import {
  type DataPath,
  EVERY_ITEM,
  formatIssues,
  GedankenError,
  invalidOption,
  isList,
  isObject,
  isSameJson,
  isSamePath,
  type Issue,
  type JsonValue,
  parsePointer,
  putValue,
  startsWith,
  toPointer,
  valueAt,
} from "../../base/index.js";
import { Outline } from "../../evolution/index.js";
import type { CorrectedValue, CorrectionEntry } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { schemaOf } from "../modules/migration-between.js";
import { currentPerson } from "../versions/actor.js";
import { stampOf } from "../versions/stamps.js";
import { timeAfter } from "../versions/status-changes.js";
import { label } from "../versions/versions.js";
import { asStored } from "./check-record.js";
import { isAddition, isRemoval, type Placed } from "./compose-record.js";
import { editRecord, type RecordEdit } from "./edit-record.js";
import { type JournalRecord, newId } from "./journal-records.js";
import { slotsIn, slotsOf } from "./list-slots.js";
import { inForce } from "./locate-correction.js";
import { RecordReader } from "./record-reader.js";
import { describeCorrection, orphanedIn, placedIn, type RecordView } from "./record-view.js";
import { readTexts } from "./texts.js";
import { statesItem } from "./uphold-corrections.js";

/** The author of the corrections that an agent makes. They are no person's word. */
export const AGENT_AUTHOR = "agent";

/**
 * Keeps a person's values beside the model's. Every pointer names a place in the record as it is before the call.
 * `undefined` removes a value. With `insert`, an index names the item to add a value before. Throws unless the record
 * stays valid.
 */
export async function correctRecord(
  core: StoreCore,
  id: string,
  values: Readonly<Record<string, unknown>>,
  { insert = false, ...edit }: RecordEdit & { readonly insert?: boolean } = {},
): Promise<RecordView> {
  const pointers = Object.keys(isObject(values) ? values : {});
  if (pointers.length === 0 || !pointers.every((path) => path.startsWith("/")))
    throw invalidOption('Give the corrections by JSON Pointer, as in { "/total": 42 }.');
  const given = Object.entries(values).map(([path, value]) => ({
    path,
    value: value === undefined ? undefined : (asStored(value) as JsonValue),
  }));
  return editRecord(core, id, edit, async (record, reader) => {
    const fit = await reader.fit(record);
    const model = await reader.migrators.glance(reader.stateOf(record.written), reader.target.version);
    const outline = new Outline(await schemaOf(reader.migrators.snapshot, reader.target));
    const placed = placedIn(record, fit);
    const { id: document, document: { hash = "" } = {} } = record.outcome;
    let texts: Map<string, string> | undefined;
    const keptText = async () =>
      (texts ??= await readTexts(reader.migrators.snapshot, hash ? [{ id: document, hash }] : [])).get(hash);
    const changes: CorrectedValue[] = [];
    const unchanged: CorrectedValue[] = [];
    const withdrawn: Placed[] = [];
    for (const { path, value } of given) {
      const change = changeAt(fit.data ?? model, { path, value, insert }, { outline, placed });
      if (change === undefined) throw refusal(reader, [noPlace({ path })]);
      const slots = parsePointer(change.at);
      const replaced = isAddition(change) ? [] : placed.filter((other) => isReplaced(other, change, slots));
      const addition = replaced.find((other) => isAddition(other.change) && isSamePath(other.slots, slots));
      const within = placed.findLast(
        (other) =>
          other.state === "applied" &&
          !replaced.includes(other) &&
          other.change.value !== undefined &&
          startsWith(slots, other.slots ?? [""]) &&
          other.slots?.length !== (isAddition(change) ? slots.length : -1),
      )?.change.id;
      withdrawn.push(...replaced);
      // Neither the removal of an item that a person added, nor the model's own value, is a correction.
      const isModels = change.shifts
        ? addition && valueAt(model, slots) === undefined
        : within === undefined && isSameJson(valueAt(model, slots), value);
      if (!isModels)
        changes.push({
          ...change,
          within,
          wasStated: (!within && isAddition(change) && statesItem(await keptText(), change)) || undefined,
        });
      else if (!change.shifts) unchanged.push(change);
    }
    // A correction that a later migration needs stays, under the new one.
    const ids = new Set(withdrawn.map(({ change }) => change.id));
    const entries = record.fold.wordsOf(record.written.id).corrections;
    const without = entries.map((entry) => ({
      ...entry,
      changes: entry.changes.filter(({ id }) => !ids.has(id)),
    }));
    if (ids.size === 0 || (await reader.fit(record, without)).data !== undefined)
      return amend(record, reader, { ...edit, changes, withdrawn });
    const replaced = withdrawn.filter(
      ({ entry }) => reader.migrators.versionOf(entry.under) === reader.target.version,
    );
    return amend(record, reader, { ...edit, changes: [...changes, ...unchanged], withdrawn: replaced });
  });
}

/** Brings back the model's value at these pointers or ids of corrections, or everywhere. The record must stay valid. */
export function withdrawCorrections(
  core: StoreCore,
  id: string,
  { paths, ...edit }: RecordEdit & { readonly paths?: readonly string[] } = {},
): Promise<RecordView> {
  return editRecord(core, id, edit, async (record, reader) => {
    const fit = await reader.fit(record);
    const all = [...orphanedIn(record), ...placedIn(record, fit)];
    const pathOf = (each: Placed) => describeCorrection(each, fit)?.path;
    const missing = (path?: string): never => {
      const pointers = all.flatMap((each) => pathOf(each) ?? []);
      throw new GedankenError(
        "unknown_correction",
        `The record ${id} has no correction${path ? ` at ${path}` : ""} to withdraw. ${pointers.length > 0 ? `It has them at ${pointers.join(", ")}.` : "It has none."}`,
      );
    };
    const named = (path: string): Placed[] => {
      const here = all.filter((each) => each.change.id === path || pathOf(each) === path);
      // An item that has taken a removed one's index can be removed in turn, but a removal can only be withdrawn.
      const removals = here.filter(({ change }) => isRemoval(change));
      const asTyped = all.filter(({ change }) => change.path === path).slice(-1);
      return [removals.slice(-1), here, asTyped].find(({ length }) => length > 0) ?? missing(path);
    };
    if (all.length === 0) missing();
    return amend(record, reader, { ...edit, changes: [], withdrawn: paths?.flatMap(named) ?? all });
  });
}

/** The change, with its list items named by their slots. Undefined if the record has no such place. */
function changeAt(
  data: unknown,
  { path, value, insert }: { path: string; value: JsonValue | undefined; insert: boolean },
  { outline, placed }: { outline: Outline; placed: readonly Placed[] },
): (CorrectedValue & { readonly at: string }) | undefined {
  const keys = parsePointer(path);
  const general: string[] = [];
  for (const [depth, key] of keys.entries()) {
    const list =
      valueAt(data, keys.slice(0, depth)) ?? (outline.at(general)?.types.includes("array") ? [] : undefined);
    general.push(isList(list) ? EVERY_ITEM : key);
    if (!isList(list)) continue;
    const index = key === "-" ? list.length : /^(?:0|[1-9]\d*)$/.test(key) ? Number(key) : Infinity;
    const isLast = depth === keys.length - 1;
    if (index < list.length && !(isLast && (insert || value === undefined))) continue;
    const parent = slotsOf(data, keys.slice(0, depth)) ?? [];
    const slots = slotsIn(list).slice(index);
    if (value === undefined)
      return slots.length > 0
        ? { id: newId(), path, at: toPointer([...parent, String(slots[0])]), shifts: true }
        : undefined;
    const item = { value: isLast ? value : {} };
    if (index > list.length || !(isLast || putValue(item.value, keys.slice(depth + 1), value)))
      return undefined;
    const before = slots
      .slice(0, MAX_ANCHORS)
      .map(
        (slot) =>
          placed.find(
            (other) => isAddition(other.change) && isSamePath(other.slots, [...parent, String(slot)]),
          )?.change.id ?? slot,
      );
    const pointer = toPointer([...keys.slice(0, depth), String(index)]);
    return { id: newId(), path: pointer, at: toPointer([...parent, "0"]), ...item, shifts: true, before };
  }
  // A misspelt field would otherwise be added to an open object without a word.
  if (valueAt(data, keys) === undefined && outline.at(general) === undefined) return undefined;
  return { id: newId(), path, at: toPointer(slotsOf(data, keys) ?? keys), value };
}

/** How many of the items after it an added item remembers, in case the nearest leave. */
const MAX_ANCHORS = 8;

/** A removal keeps the corrections inside its item, which apply again if it is withdrawn. */
function isReplaced(
  { change: earlier, slots: own, state }: Placed,
  change: CorrectedValue,
  slots: DataPath,
): boolean {
  // One that has lost its list item has nothing to do with whichever item has that index now.
  const typed = parsePointer(earlier.path);
  if (own === undefined)
    return !typed.some((key) => /^\d+$/.test(key)) && startsWith(typed, parsePointer(change.path));
  if (isSamePath(own, slots) && earlier.shifts) return change.shifts === true || state === "outdated";
  return !change.shifts && startsWith(own, slots);
}

async function amend(
  record: JournalRecord,
  reader: RecordReader,
  {
    reason = "",
    author = currentPerson().name,
    changes,
    withdrawn,
  }: RecordEdit & { changes: readonly CorrectedValue[]; withdrawn: readonly Placed[] },
): Promise<CorrectionEntry[]> {
  const { written, outcome, fold } = record;
  const { corrections: earlier, confirmation } = fold.wordsOf(written.id);
  const ids = new Set(withdrawn.map(({ change }) => change.id));
  for (const { change } of inForce(earlier)) if (ids.has(change.within ?? "")) ids.add(change.id);
  if (changes.length + ids.size === 0) return [];

  const { name, version, authoredAt, data, extras } = reader.stateOf(written);
  const basis = {
    name,
    version,
    authoredAt,
    data,
    extras,
    answeredAt: outcome.answeredAt ?? outcome.createdAt,
  };
  const isKnown = changes.length === 0 || isSameJson(earlier.findLast((each) => each.basis)?.basis, basis);
  const entryFor = (id: string): CorrectionEntry => ({
    kind: "correction",
    record: id,
    createdAt: timeAfter([outcome.createdAt, confirmation?.createdAt ?? ""].sort()[1]),
    author,
    reason,
    hash: outcome.document?.hash,
    under: stampOf(reader.target),
    ...(id === written.id && !isKnown && { basis }),
    changes: id === written.id ? changes : [],
    withdraws: [...ids],
  });
  const { verdict, corrections = [] } = await reader.fit(record, [...earlier, entryFor(written.id)]);
  // A withdrawal may leave a record that did not fit before as it was.
  if (!verdict.ok && (changes.length > 0 || (await reader.fit(record)).verdict.ok))
    throw refusal(reader, verdict.issues);
  const unplaced = corrections.filter(
    ({ change, state }) => changes.includes(change) && state === "unplaced",
  );
  if (unplaced.length > 0)
    throw refusal(
      reader,
      unplaced.map(({ change }) => noPlace(change)),
    );
  return [...new Set([written.id, ...withdrawn.map(({ entry }) => entry.record)])].map(entryFor);
}

function noPlace({ path }: { path: string }): Issue {
  return { code: "unknown_field", path, message: "The record has no such field or item." };
}

function refusal({ target }: RecordReader, issues: readonly Issue[]): GedankenError {
  return new GedankenError(
    "invalid_record",
    `Nothing was changed, because the record would not fit ${label(target)}:\n${formatIssues(issues)}`,
    { issues },
  );
}
