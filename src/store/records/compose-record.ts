// A record is its answer, read through its type's lineage, with a person's corrections. This is that one function.
import {
  comparableText,
  copyJson,
  type DataPath,
  isList,
  isObject,
  isSameJson,
  isSamePath,
  parsePointer,
  putValue,
  valueAt,
} from "../../base/index.js";
import { Outline } from "../../evolution/index.js";
import type { CorrectedValue, CorrectionEntry, Values, WrittenRecord } from "../backends/entries.js";
import { followPath, Migrators } from "../modules/migrators.js";
import { Journey, type Stop } from "../modules/route.js";
import { addItem, copyWithSlots, indexesOf, removeItem } from "./list-slots.js";
import { followSlots, type Sight, slotOfAdded, slotsOfFormat2, type Standing } from "./locate-correction.js";

/** What the model said, and of which content. */
export interface Answer extends Values, Pick<WrittenRecord, "upheld" | "overruled"> {
  readonly answeredAt: string;
  readonly hash: string | undefined;
}

/** What has become of a correction. */
export interface Placed extends Standing {
  /** `outdated`: the document itself now says something else. `moot`: its item is removed, or the model has dropped it. */
  readonly state: "applied" | "outdated" | "unplaced" | "moot";
  /** In the target version. */
  readonly slots?: DataPath;
  /** The model's value that the person saw, in the target version. */
  readonly original?: unknown;
  /** Of an outdated one: the person's value, in the target version. */
  readonly offered?: unknown;
}

interface Composed {
  readonly journey: Journey;
  readonly corrections: Placed[];
}

/** A correction on its way. Its `slots` are in the version `under` which it was made. */
interface Pending extends Standing {
  readonly under: number | undefined;
  /** The place that it names. A field that was united with another before this answer stands for that one. */
  readonly at: DataPath;
  state: Placed["state"];
  slots?: DataPath;
  /** It has put an item into a list, which the answer did not have. */
  hasAdded?: boolean;
}

/**
 * Takes an answer to `target`, and applies each correction on the way, as early as it has a place. Later steps then
 * convert a person's value as they would the model's. Throws `migration_failed`. It reads nothing but modules.
 */
export async function composeRecord(
  migrators: Migrators,
  { answer, corrections, target }: { answer: Answer; corrections: readonly Standing[]; target: number },
): Promise<Composed> {
  const { stops } = await migrators.route(answer.version, target, { isDetailed: true });
  const journey = new Journey(answer);
  const pending: Pending[] = [];
  for (const each of corrections) {
    const under = migrators.versionOf(each.entry.under);
    const named = parsePointer(each.change.at ?? each.change.path);
    const at = await migrators.unitedPath(named, under ?? answer.version, answer.version);
    pending.push({ ...each, under, at, state: "unplaced" });
  }
  const composition = { migrators, answer, journey, pending, sights: new Map() };
  const passed: number[] = [];
  for (const stop of stops) {
    journey.advance(stop);
    passed.push(stop.version);
    for (const each of pending) {
      const nearest =
        each.under &&
        migrators
          .stops(each.under, answer.version)
          .find((version) => stops.some((one) => one.version === version));
      if (each.state === "unplaced" && nearest && passed.includes(nearest))
        await place(composition, each, stop, stop.version === target);
    }
  }
  const placed: Placed[] = [];
  for (const each of pending) placed.push(await describe(composition, each, target));
  return { journey, corrections: placed };
}

interface Composition {
  readonly migrators: Migrators;
  readonly answer: Answer;
  readonly journey: Journey;
  readonly pending: readonly Pending[];
  readonly sights: Map<CorrectionEntry, Sight>;
}

/** Applies the correction in its own version, and brings what that changed to the stop's. */
async function place(composition: Composition, each: Pending, stop: Stop, isLast: boolean): Promise<void> {
  const { migrators, answer, journey } = composition;
  const { change, entry, under = 0 } = each;
  const [there, back] = [
    await migrators.between(stop.version, under),
    await migrators.between(under, stop.version),
  ];
  const isDirect = there.steps.length + back.steps.length === 0;
  const own = isDirect ? journey.own() : there.tolerate(copyWithSlots(journey.data));
  const edit = await locate(composition, each, own);
  const here = edit && followPath(edit.slots, back.steps);
  // A field that was rolled back or removed has no place until a later version declares it again, but for the extras.
  const isExtra =
    isLast &&
    here?.length === 1 &&
    (valueAt(journey.extras, here) ?? valueAt(journey.data, here)) !== undefined;
  const isDeclared =
    under === stop.version || isExtra || (here && new Outline(stop.type?.jsonSchema ?? {}).at(here));
  if (edit === undefined || here === undefined || !isDeclared || answer.overruled?.includes(change.id))
    return;

  const before = isDirect ? undefined : back.tolerate(copyJson(own));
  const sight = await sightOf(composition, each);
  const now = valueAt(sight.now, edit.slots);
  const was = change.at === undefined ? change.was : valueAt(sight.seen, each.at);
  const hasChanged =
    (entry.hash ?? answer.hash) !== answer.hash &&
    change.within === undefined &&
    edit.op !== "add" &&
    !answer.upheld?.includes(change.id);
  if (
    hasChanged &&
    ![was, change.value].some(
      (other) =>
        isSameJson(now, other) || (typeof now === "string" && comparableText(now) === comparableText(other)),
    )
  ) {
    Object.assign(each, { state: "outdated", slots: edit.slots });
    return;
  }
  const slots = perform(own, edit, copyJson(change.value));
  if (slots === undefined) return;
  Object.assign(each, { state: "applied", slots, hasAdded: edit.op === "add" });
  if (isDirect) return;

  // The way there and back may lose values, so only what the correction did is taken from it.
  const after = back.tolerate(own);
  const moved = followPath(slots, back.steps) ?? [];
  const path = indexesOf(after, moved);
  if (edit.op !== "set" && /^\d+$/.test(moved.at(-1) ?? "")) {
    perform(journey.own(), { ...edit, slots: here }, path && valueAt(after, path));
    return;
  }
  for (const changed of [...differences(before, after), ...(path ? [path] : [])])
    putValue(journey.own(), changed, valueAt(after, changed));
}

interface Edit {
  readonly op: "set" | "add" | "remove";
  /** For an item to add, the last is only a placeholder. */
  readonly slots: DataPath;
  readonly before?: readonly number[];
}

/** What the correction comes to in `data`, which is in its own version and has the earlier corrections. */
async function locate(composition: Composition, each: Pending, data: unknown): Promise<Edit | undefined> {
  const { migrators, answer, pending } = composition;
  const { change, entry, under = 0 } = each;
  const isAdded = isAddition(change);
  const sight = await sightOf(composition, each);
  const slotsOfOther = async (other: Pending | undefined) =>
    other?.state === "applied"
      ? followPath(other.slots ?? [], (await migrators.between(other.under ?? 0, under)).steps)
      : undefined;
  const given = each.at.slice(0, isAdded ? -1 : undefined);
  const holder = pending.find((other) => other.change.id === change.within);
  const start = await slotsOfOther(holder);
  const follow = (slots: DataPath) =>
    change.within ? start && [...start, ...slots.slice(start.length)] : followSlots(sight, slots);
  const slots =
    change.at === undefined
      ? slotsOfFormat2(change, data, entry.createdAt > answer.answeredAt)
      : follow(given);
  if (slots === undefined) return undefined;
  if (!isAdded) return { op: change.shifts ? "remove" : "set", slots };

  const siblings = new Map<string, number>();
  for (const other of pending.filter((one) => isAddition(one.change))) {
    const own = await slotsOfOther(other);
    if (isSamePath(own?.slice(0, -1), slots)) siblings.set(other.change.id, Number(own?.at(-1)));
  }
  const found = change.within
    ? undefined
    : slotOfAdded(sight, { seen: given, now: slots }, change.value, [...siblings.values()]);
  if (found !== undefined && indexesOf(data, [...slots, String(found)]))
    return { op: "set", slots: [...slots, String(found)] };
  // After a rollback, a later addition to the same place can be applied first.
  const later = pending
    .slice(pending.indexOf(each) + 1)
    .flatMap((other) =>
      other.hasAdded && isSameJson(other.change.before, change.before) ? other.change.id : [],
    );
  const before = [...later, ...(change.before ?? [])].map((next) =>
    typeof next === "string" ? siblings.get(next) : follow([...given, String(next)])?.at(-1),
  );
  return { op: "add", slots: [...slots, "0"], before: before.map(Number) };
}

/** Gives the slots of what it has set, added or removed. Undefined if the data has no such place. */
function perform(data: unknown, { op, slots, before = [] }: Edit, value: unknown): DataPath | undefined {
  const path = indexesOf(data, op === "set" ? slots : slots.slice(0, -1));
  if (path === undefined) return undefined;
  if (op === "set") return putValue(data, path, value) ? slots : undefined;
  if (op === "add" && (valueAt(data, path) ?? null) === null) putValue(data, path, []);
  const list = valueAt(data, path);
  if (!Array.isArray(list)) return undefined;
  if (op === "add") return slots.with(-1, String(addItem(list, value, before)));
  removeItem(list, Number(slots.at(-1)));
  return slots;
}

async function sightOf(
  { migrators, answer, pending, sights }: Composition,
  { entry, basis, under = 0 }: Pending,
): Promise<Sight> {
  const known = sights.get(entry);
  if (known !== undefined) return known;
  const now = await migrators.glance(answer, under);
  const isSameAnswer = basis ? basis.answeredAt === answer.answeredAt : entry.createdAt > answer.answeredAt;
  let sight: Sight = isSameAnswer ? { now } : { now, seen: {} };
  if (basis && migrators.versionOf(basis) && !isSameAnswer) {
    // By way of the answer's version, so that a lossy migration has done the same to both.
    const [there, back] = [
      await migrators.between(under, answer.version),
      await migrators.between(answer.version, under),
    ];
    const seen = back.tolerate(there.tolerate(await migrators.glance(basis, under)));
    const corrected = copyJson(seen);
    const removed: DataPath[] = [];
    for (const { change, ...other } of pending) {
      if (other.basis !== basis || other.under !== under || !change.at || change.within) continue;
      if (isRemoval(change)) removed.push(other.at);
      else if (!change.shifts) putValue(corrected, other.at, copyJson(change.value));
    }
    sight = { now, seen, corrected, removed };
  }
  sights.set(entry, sight);
  return sight;
}

async function describe(
  { migrators, answer, journey, pending }: Composition,
  each: Pending,
  target: number,
): Promise<Placed> {
  const { entry, change, basis, under } = each;
  const { steps } = await migrators.between(under ?? target, target);
  const slots = each.slots && followPath(each.slots, steps);
  const isInRemoved = pending.some(
    (other) =>
      other.basis === basis &&
      other.state !== "outdated" &&
      isRemoval(other.change) &&
      `${change.at}/`.startsWith(`${other.change.at}/`),
  );
  const holder = pending.find((other) => other.change.id === change.within);
  if (slots === undefined) {
    const isMoot = isInRemoved || isRemoval(change) || (holder !== undefined && holder.state !== "applied");
    return { entry, change, basis, state: isMoot ? "moot" : "unplaced" };
  }
  const isShown = indexesOf(journey.data, isRemoval(change) ? slots.slice(0, -1) : slots) !== undefined;
  const [seen, at] = basis ? [basis, followPath(parsePointer(change.at ?? ""), steps)] : [answer, slots];
  const isOwn = !isAddition(change) && change.within === undefined && at !== undefined;
  const original = isOwn ? valueAt(await migrators.glance(seen, target), at) : undefined;
  const placed = { entry, change, basis, state: isShown ? each.state : "moot", slots, original };
  if (each.state !== "outdated" || change.value === undefined) return placed;
  const data = await migrators.glance(answer, under ?? target);
  putValue(data, each.slots ?? [], copyJson(change.value));
  return { ...placed, offered: valueAt(await migrators.glance({ ...entry.under, data }, target), slots) };
}

export function isAddition({ shifts, value }: CorrectedValue): boolean {
  return shifts === true && value !== undefined;
}

export function isRemoval({ shifts, value }: CorrectedValue): boolean {
  return shifts === true && value === undefined;
}

function* differences(before: unknown, after: unknown, path: DataPath = []): Generator<DataPath> {
  const isAlike =
    (isObject(before) && isObject(after)) ||
    (isList(before) && isList(after) && before.length === after.length);
  if (isAlike) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)]))
      yield* differences(valueAt(before, [key]), valueAt(after, [key]), [...path, key]);
  } else if (!isSameJson(before, after)) yield path;
}
