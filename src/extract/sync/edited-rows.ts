import { fieldsOf, findSuccessors } from "../../base/index.js";
import { type FoundDocument, isFailure, type ReadFailure } from "../../documents/index.js";
import {
  Fold,
  historyOf,
  type KnownDocument,
  readTexts,
  rememberDocuments,
  type Snapshot,
  type StoreCore,
  takeSnapshot,
} from "../../store/index.js";

/** So many unchanged rows are compared too, to show which columns are unique. */
const MAX_UNCHANGED = 2000;

export interface FileToAlign {
  readonly file: string;
  /** Its documents, from the start, as often as it is called. */
  readonly documents: () => AsyncIterable<FoundDocument | ReadFailure> | Iterable<FoundDocument>;
}

/** A document of the file as it is now. One that cannot be read has no hash. */
export interface RowPlace {
  readonly row?: number;
  readonly hash?: string;
}

/** The store's documents, as a run found them. */
export interface Known {
  readonly snapshot: Snapshot;
  readonly fold: Fold;
}

interface Edits extends Pick<FileToAlign, "documents"> {
  /** The rows that have no document yet, and the documents that have no row. */
  readonly edited: readonly RowPlace[];
  readonly former: readonly KnownDocument[];
  readonly retired: readonly KnownDocument[];
  readonly pairs: ReadonlyMap<RowPlace, KnownDocument>;
}

/**
 * Finds the former selves of rows that were edited, before any model sees them, so that their records keep their ids
 * and corrections. A row that left the file in an earlier run is known again only by its key.
 */
export async function pairEditedRows(
  known: Known,
  { edited, former, retired, pairs, documents }: Edits,
): Promise<Map<RowPlace, KnownDocument>> {
  const unchanged = new Map([...pairs].slice(0, MAX_UNCHANGED));
  const inOrder = <Item extends RowPlace>(items: readonly Item[]): Item[] =>
    items.toSorted((a, b) => (a.row ?? 0) - (b.row ?? 0));
  const { cells, ...options } = await recall(known, [...unchanged.values(), ...former, ...retired]);
  const rows = inOrder([...unchanged.keys(), ...edited]);
  const wanted = new Set(rows.map(({ row }) => row));
  const newer = await cellsOfRows(documents, ({ row }) => wanted.has(row));
  // The file has changed again meanwhile.
  if (newer.length !== rows.length) return new Map();

  const older = inOrder([...unchanged.values(), ...former].filter((document) => cells.has(document)));
  const indexes = new Map(older.map((document, index) => [document, index]));
  let found = new Map(
    rows.flatMap((row, index) =>
      indexes.has(unchanged.get(row)!) ? [[index, indexes.get(unchanged.get(row)!)!] as const] : [],
    ),
  );
  found = findSuccessors(
    older.map((document) => cells.get(document)),
    newer,
    { ...options, known: found },
  );
  if (retired.length > 0) {
    for (const document of retired) if (cells.has(document)) older.push(document);
    found = findSuccessors(
      older.map((document) => cells.get(document)),
      newer,
      { ...options, known: found, by: "key" },
    );
  }
  return new Map(
    [...found].flatMap(([row, document]) =>
      unchanged.has(rows[row]!) ? [] : [[rows[row]!, older[document]!] as const],
    ),
  );
}

/** What the documents said, by their kept texts or else by their records, and which of those cells are the type's key. */
export async function recall(
  known: Known,
  documents: readonly KnownDocument[],
): Promise<{ cells: Map<KnownDocument, unknown>; key?: string[]; type?: string }> {
  const remembered = await rememberDocuments(known.snapshot, documents);
  const recorded = documents.filter(({ id }) => remembered.has(id));
  const hashes = recorded.map((document) => ({ id: document.id, hash: hashOf(known, document) ?? "" }));
  const texts = await readTexts(known.snapshot, hashes);
  const data = recorded.map(({ id }) => remembered.get(id)?.data);
  const hasTexts = hashes.every(
    ({ id, hash }) => texts.has(hash) && !known.fold.document(id)?.last?.traits.hasErased,
  );
  const cells = hasTexts ? hashes.map(({ hash }) => cellsOf(texts.get(hash) ?? "")) : data;
  const { key, type } = remembered.get(recorded[0]?.id ?? "") ?? {};
  const { fields } = fieldsOf(data.slice(0, MAX_UNCHANGED), cells.slice(0, MAX_UNCHANGED));
  const columns = key?.map((pointer) => fields.find((field) => field.pointer === pointer)?.newPointer ?? "");
  return { cells: new Map(recorded.map((document, index) => [document, cells[index]])), key: columns, type };
}

export async function cellsOfRows(
  documents: FileToAlign["documents"],
  isWanted: (found: FoundDocument) => boolean,
): Promise<unknown[]> {
  const rows = [];
  for await (const found of documents()) {
    const document = !isFailure(found) && isWanted(found) ? await found.read() : undefined;
    if (document && !isFailure(document)) rows.push(cellsOf(document.text));
  }
  return rows;
}

export async function knownIn(core: StoreCore): Promise<Known> {
  // The fold first, so that the manifest has the version of every outcome in it.
  const fold = await (await takeSnapshot(core)).fold("all");
  return { fold, snapshot: await takeSnapshot(core) };
}

/** Of the content that the document had last. */
export function hashOf({ snapshot, fold }: Known, document: KnownDocument): string | undefined {
  return (fold.standing(snapshot.manifest, document) ?? historyOf(document).find(({ hash }) => hash))?.hash;
}

/** A table's row or a list's item is JSON. Any other text is compared as a whole. */
export function cellsOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
