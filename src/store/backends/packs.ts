// A pack is one journal line that holds many entries, as of a table's rows: what they share once, and each entry's values
// as a row of cells. Code that reads the journal gets the entries back, and no back end looks inside a pack.
import { randomBytes } from "node:crypto";
import { getField, isObject, type JsonObject, type JsonValue, setField } from "../../base/index.js";
import type { EntryFilter, Journal } from "./backend.js";
import {
  type DocumentStamp,
  type Entry,
  type OutcomeEntry,
  withKeys,
  type WrittenRecord,
} from "./entries.js";

/** Fewer entries stay a line each, for a person to read. */
const MIN_PACKED = 32;
/** A look at one record unpacks its whole line. */
const MAX_PACKED = 500;
const MAX_PACKED_CHARACTERS = 200_000;
/** Ids made together, a "family", differ only in this many leading hex digits. So one index key finds their pack. */
const OWN_DIGITS = 3;

/** A scalar stands for itself, `[value]` for a list or an object, and `[]` for no value. */
type Cell = JsonValue;

/** A template: what a run of outcomes or texts have in common. */
type Like = Omit<OutcomeEntry, "id"> | { readonly kind: "text" };

/** The index of its `Like`, its id, its row, its hash, and then a cell for each of the pack's fields. */
type PackedRow = [like: number, id: string, row: number | null, hash: string, ...cells: Cell[]];

interface Pack {
  readonly keys: readonly string[];
  readonly kind: "pack";
  readonly likes: readonly (Like & { readonly keys: readonly string[] })[];
  /** The keys of the records' data, then of their extras. Of texts, the keys of the JSON object that each is. */
  readonly fields: readonly string[];
  readonly extras: readonly string[];
  /** An entry that has not the form of the others stands here whole. */
  readonly rows: readonly (PackedRow | Entry)[];
}

/** Gives new ids, up to a pack's worth of which are of one family. */
export function idMaker(): () => string {
  let [family, count] = ["", 0];
  return () => {
    if (count % MAX_PACKED === 0) family = randomBytes(8).toString("hex").slice(OWN_DIGITS);
    // An odd step visits every value once, and neighbours do not look alike.
    const own = (++count * 1567 + Number.parseInt(family.slice(0, OWN_DIGITS), 16)) % 16 ** OWN_DIGITS;
    return own.toString(16).padStart(OWN_DIGITS, "0") + family;
  };
}

/** The key of the packs that may have the outcome, the record or the text with this id. */
function familyKey(id: string): string {
  return `ids:${id.slice(OWN_DIGITS)}`;
}

/** The lines to write for these entries, in their order. */
export function pack(entries: readonly Entry[]): Entry[] {
  const lines: Entry[] = [];
  let [run, size]: [Entry[], number] = [[], 0];
  const endRun = (): void => {
    lines.push(...(run.length < MIN_PACKED ? run.map(asLine) : [packOf(run)]));
    [run, size] = [[], 0];
  };
  for (const entry of entries) {
    if (!isPackable(entry)) {
      endRun();
      lines.push(asLine(entry));
      continue;
    }
    run.push(entry);
    size += entry.kind === "text" ? entry.text.length : 0;
    if (run.length === MAX_PACKED || size > MAX_PACKED_CHARACTERS) endRun();
  }
  endRun();
  return lines;
}

/** The journal's own entries, whatever lines they are in. */
export function unpacking(journal: Journal): Journal {
  return {
    generation: journal.generation,
    end: journal.end,
    tail: () => journal.tail(),
    close: () => journal.close(),
    async *read(key, cursor, { needsValues = true } = {}) {
      for await (const lines of journal.read(key, cursor))
        yield unpacked(lines, (keys) => key === undefined || keys.includes(key), needsValues);
    },
    async find(keys, ids = keys) {
      const wanted = new Set(keys);
      const lines = await journal.find([...new Set([...keys, ...ids.map(familyKey)])]);
      return unpacked(lines, (own) => own.some((key) => wanted.has(key)));
    },
  };
}

/** Applies the filter to each entry of a pack, and packs what it keeps into one line again. */
export function throughPacks(filter: EntryFilter): EntryFilter {
  return (line) => {
    if (!isPack(line)) return filter(line);
    const entries = unpacked([line], () => true);
    const kept = entries.flatMap((entry) => filter(entry) ?? []);
    if (kept.length === entries.length && kept.every((entry, index) => entry === entries[index])) return line;
    return kept.length === 0 ? undefined : packOf(kept);
  };
}

export function isPack(line: { readonly kind: string }): line is Pack {
  return line.kind === "pack";
}

function isPackable(entry: Entry): boolean {
  if (entry.kind === "text") return entry.id !== undefined;
  if (entry.kind !== "outcome" || entry.document === undefined || entry.key !== undefined) return false;
  const { id, records } = entry;
  return records.length === 0 || (records.length === 1 && records[0]?.id === id && isObject(records[0].data));
}

function asLine(entry: Entry): Entry {
  return entry.kind === "text" ? withKeys({ kind: "text", hash: entry.hash, text: entry.text }) : entry;
}

function packOf(entries: readonly Entry[]): Entry {
  const [fields, extras] = [new Set<string>(), new Set<string>()];
  for (const entry of entries.filter(isPackable)) {
    const [record] = entry.kind === "outcome" ? entry.records : [];
    for (const key in (entry.kind === "text" ? entry.value : record?.data) as object) fields.add(key);
    for (const key in record?.extras) extras.add(key);
  }
  const columns = { fields: [...fields], extras: [...extras] };
  const likes: Pack["likes"][number][] = [];
  const keys = new Set<string>();
  let template: Entry | undefined;
  const rows = entries.map((entry): PackedRow | Entry => {
    if (!isPackable(entry) || (entry.kind !== "outcome" && entry.kind !== "text")) {
      for (const key of entry.keys) keys.add(key);
      return entry;
    }
    const { id = "" } = entry;
    if (template === undefined || !isAlike(entry, template)) likes.push(likeOf((template = entry)));
    keys.add(familyKey(id));
    if (entry.kind === "text") {
      const { value, text } = entry;
      const isInOrder = value && Object.keys(value).every((key, index) => key === columns.fields[index]);
      // In place of a row number: 0 for a text that is rebuilt from its cells, and null for one that is stored whole.
      return isInOrder
        ? [likes.length - 1, id, 0, entry.hash, ...cellsOf(value, columns.fields)]
        : [likes.length - 1, id, null, entry.hash, text];
    }
    const { row = null, hash = "" } = entry.document ?? {};
    const [record] = entry.records;
    return [
      likes.length - 1,
      id,
      row,
      hash,
      ...cellsOf(record?.data, columns.fields),
      ...cellsOf(record?.extras, columns.extras),
    ];
  });
  const all = [...new Set([...likes.flatMap((like) => like.keys), ...keys])];
  const line: Pack = { keys: all, kind: "pack", likes, ...columns, rows };
  return line as unknown as Entry;
}

function cellsOf(object: unknown, keys: readonly string[]): Cell[] {
  return keys.map((key) => {
    const value = object === undefined ? undefined : getField(object as JsonObject, key);
    return value === undefined ? [] : typeof value === "object" && value !== null ? [value] : value;
  });
}

function likeOf(entry: Entry): Pack["likes"][number] {
  if (entry.kind !== "outcome") return { keys: [], kind: "text" };
  const { id, keys, document, records, ...shared } = entry;
  return {
    keys: keys.filter((key) => key !== id),
    ...shared,
    document: { ...document!, row: undefined, hash: "" },
    records: records.map((record) => ({ ...record, id: "", data: null, extras: undefined })),
  };
}

const OWN_KEYS = new Set(["id", "keys", "document", "records", "row", "hash", "data", "extras"]);

/** Whether one template serves both. Nested objects are compared by identity, which at worst costs a second template. */
function isAlike(a: Entry, b: Entry): boolean {
  if (a.kind !== "outcome" || b.kind !== "outcome") return a.kind === b.kind;
  const shares = (one: object = {}, other: object = {}): boolean => {
    for (const key in one) if (one[key as never] !== other[key as never] && !OWN_KEYS.has(key)) return false;
    for (const key in other) if (!(key in one) && other[key as never] !== undefined) return false;
    return true;
  };
  return (
    a.keys.length === b.keys.length &&
    shares(a, b) &&
    shares(a.document, b.document) &&
    shares(a.records[0], b.records[0])
  );
}

function unpacked(
  lines: readonly Entry[],
  isWanted: (keys: readonly string[]) => boolean,
  hasValues = true,
): Entry[] {
  const entries: Entry[] = [];
  for (const line of lines as readonly (Entry | Pack)[]) {
    if (line.kind !== "pack") {
      if (isWanted(line.keys)) entries.push(line);
      continue;
    }
    for (const row of line.rows) {
      if (!Array.isArray(row)) {
        if (isWanted(row.keys)) entries.push(row);
        continue;
      }
      const like = line.likes[row[0]]!;
      const keys = like.kind === "text" ? [row[3]] : [row[1], ...like.keys];
      if (isWanted(keys)) entries.push(entryOf(line, like, row, keys, hasValues));
    }
  }
  return entries;
}

/** Written out field by field, since spreading objects of parsed JSON would take most of the time of a read. */
function entryOf(
  { fields, extras }: Pack,
  like: Like,
  packed: PackedRow,
  keys: readonly string[],
  hasValues: boolean,
): Entry {
  const [id, row, hash] = [packed[1], packed[2], packed[3]];
  if (like.kind === "text") {
    const value = row === null ? undefined : (objectOf(packed, fields, 4) ?? {});
    return {
      keys,
      kind: "text",
      id,
      hash,
      text: value ? JSON.stringify(value) : (packed[4] as string),
      value,
    };
  }
  const { createdAt, replaces, answeredAt, source, key, model, skipped, unmatched, hasErased } = like;
  const { file, reader, isRehashed, sawPictures } = like.document!;
  const document = {
    file,
    row: row ?? undefined,
    hash,
    reader,
    isRehashed,
    sawPictures,
  } satisfies Whole<DocumentStamp>;
  const records = like.records.map(
    ({ name, version, authoredAt, asked, doubts, upheld, overruled, filledAt, promoted, former }) => {
      const data = hasValues ? (objectOf(packed, fields, 4) ?? {}) : undefined;
      const beside = hasValues ? objectOf(packed, extras, 4 + fields.length) : undefined;
      return {
        id,
        name,
        version,
        authoredAt,
        asked,
        doubts,
        upheld,
        overruled,
        filledAt,
        promoted,
        former,
        data,
        extras: beside,
      } satisfies Whole<WrittenRecord>;
    },
  );
  return {
    keys,
    kind: "outcome",
    id,
    createdAt,
    replaces,
    answeredAt,
    document,
    source,
    key,
    model,
    skipped,
    unmatched,
    hasErased,
    records,
  } satisfies Whole<OutcomeEntry> & Entry;
}

/** With every key, so that one which is added to an entry cannot be forgotten here. */
type Whole<Fields> = Record<keyof Fields, unknown>;

function objectOf(row: readonly Cell[], keys: readonly string[], start: number): JsonObject | undefined {
  let object: Record<string, JsonValue> | undefined;
  for (let index = 0; index < keys.length; index++) {
    const cell = row[start + index];
    const value = typeof cell === "object" && cell !== null ? (cell as readonly JsonValue[])[0] : cell;
    if (value !== undefined) setField((object ??= {}), keys[index]!, value);
  }
  return object;
}
