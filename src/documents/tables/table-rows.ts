import { groupBy } from "../../base/index.js";
import { type FoundDocument, isFailure, type ReadFailure, type Row } from "../document.js";
import { findBatches } from "../read-input.js";
import { MAX_COLUMNS } from "../profile/shape.js";

/** So many of a list's first items show whether they share a shape. */
const SAMPLE_ITEMS = 1000;
const SAMPLE_CHARACTERS = 8_000_000;
const MIN_ALIKE_SHARE = 0.9;

type Found = FoundDocument | ReadFailure;

interface SortedBatch {
  readonly documents: readonly Found[];
  /** For each of `documents`, the same as a row of a table, if it is one. */
  readonly rows: readonly (Row | undefined)[];
}

/** An input's documents, and which of them are rows of a table: those under a header, and a list's objects if they share a shape. */
export async function* findRows(
  ...[input, options]: Parameters<typeof findBatches>
): AsyncGenerator<SortedBatch> {
  const batches = findBatches(input, options);
  /** The keys that most of the list's items have. Empty where they share no shape. */
  let core: readonly string[] | undefined;
  // A stream's first items must not wait for more.
  for await (const documents of input.isStream ? batches : withWholeSample(batches)) {
    const rows = documents.map(rowOf);
    const items = core ? [] : rows.flatMap((row) => (row && !row.columns ? row : [])).slice(0, SAMPLE_ITEMS);
    if (items.length > 0) core = coreKeys(items);
    yield {
      documents,
      rows: rows.map((row) => (row?.columns || (row && hasCore(row, core ?? [])) ? row : undefined)),
    };
  }
}

/** Joins a list's first batches, so that the sample does not depend on how many bytes were read at once. */
async function* withWholeSample(batches: AsyncIterable<Found[]>): AsyncGenerator<Found[]> {
  let head: Found[] | undefined = [];
  let characters = 0;
  for await (const batch of batches) {
    if (head === undefined) {
      yield batch;
      continue;
    }
    const items = batch.flatMap((found) => rowOf(found) ?? []);
    for (const { text } of items) characters += text.length;
    head = head.concat(batch);
    if (items[0] && !items[0].columns && head.length < SAMPLE_ITEMS && characters < SAMPLE_CHARACTERS)
      continue;
    yield head;
    head = undefined;
  }
  if (head?.length) yield head;
}

function rowOf(found: Found): Row | undefined {
  return isFailure(found) ? undefined : found.asRow;
}

function coreKeys(items: readonly Row[]): string[] {
  const keys = items.flatMap(({ value }) => Object.keys(value));
  const byKey = groupBy(keys, (key) => key);
  const core = [...byKey].flatMap(([key, { length }]) => (length * 2 > items.length ? key : []));
  // Two kinds of thing may share an id and a date.
  const isMostlyCore =
    core.reduce((sum, key) => sum + (byKey.get(key)?.length ?? 0), 0) >= 0.75 * keys.length;
  const alike = items.filter((item) => hasCore(item, core)).length;
  // Items that each bring keys of their own are documents, whatever they share.
  const hasFewOthers = byKey.size <= Math.min(MAX_COLUMNS, 4 * core.length + 10);
  return isMostlyCore && hasFewOthers && alike >= MIN_ALIKE_SHARE * items.length ? core : [];
}

function hasCore({ value }: Row, core: readonly string[]): boolean {
  let shared = 0;
  for (const key of core) if (Object.hasOwn(value, key)) shared++;
  return shared * 2 > core.length;
}
