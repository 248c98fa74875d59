import { invalidOption, isList } from "../../base/index.js";
import type { Journal, JournalCursor } from "../backends/backend.js";
import { digest } from "../backends/digest.js";
import type { JournalRecord } from "./journal-records.js";

/** How many neighbours on each side a cursor names, in case its own record is erased. */
const NEIGHBOURS = 4;

/** The place after one record. `batch` leads near it at once, until the journal is rewritten. */
type Place = readonly [
  generation: string,
  batch: JournalCursor,
  createdAt: string,
  /** The ids of the records with the same `createdAt`: those up to the place, and those after it. */
  passed: readonly string[],
  ahead: readonly string[],
];

/** Where to start reading, and the index in a batch of the first record that is wanted, or -1. */
interface Resumption {
  readonly from: JournalCursor;
  readonly firstIn: (batch: readonly JournalRecord[]) => number;
}

/** The cursor that follows `batch[index]`, of a batch that was read at `from`. */
export function cursorAfter(
  name: string,
  { generation, from }: { generation: string; from: JournalCursor },
  batch: readonly JournalRecord[],
  index: number,
): string {
  const { createdAt } = batch[index]!.outcome;
  const idsIn = (start: number, end: number) =>
    batch
      .slice(Math.max(0, start), end)
      .flatMap(({ written, outcome }) => (outcome.createdAt === createdAt ? written.id : []));
  const next = index + 1;
  const place: Place = [
    generation,
    from,
    createdAt,
    idsIn(next - NEIGHBOURS, next),
    idsIn(next, next + NEIGHBOURS),
  ];
  return signed(name, Buffer.from(JSON.stringify(place)).toString("base64url"));
}

/** A record that was erased or compacted away is stood in for by its nearest neighbour or, with none left, by its time. */
export async function resumeAfter(
  journal: Journal,
  name: string,
  cursor: string | undefined,
): Promise<Resumption> {
  const start = { position: 0, line: 0 };
  if (cursor === undefined) return { from: start, firstIn: () => 0 };
  const [generation, from, createdAt, passed, ahead] = placeOf(name, cursor);
  const at = (id: string | undefined, offset: number) => (batch: readonly JournalRecord[]) => {
    const index = batch.findIndex(
      ({ written, outcome }) => written.id === id && outcome.createdAt === createdAt,
    );
    return index === -1 ? -1 : index + offset;
  };
  if (generation === journal.generation) return { from, firstIn: at(passed.at(-1), 1) };
  const left = (await journal.find([...passed, ...ahead])).flatMap((entry) =>
    entry.kind === "outcome" && entry.createdAt === createdAt ? entry.records.map(({ id }) => id) : [],
  );
  const [last, next] = [passed.findLast((id) => left.includes(id)), ahead.find((id) => left.includes(id))];
  if (last !== undefined || next !== undefined)
    return { from: start, firstIn: last ? at(last, 1) : at(next, 0) };
  return {
    from: start,
    firstIn: (batch) => batch.findIndex(({ outcome }) => outcome.createdAt >= createdAt),
  };
}

/** The checksum catches a cursor that was cut short, or is another type's. */
function signed(name: string, text: string): string {
  return `${text}.${digest(`${name} ${text}`).slice(0, 8)}`;
}

function placeOf(name: string, cursor: string): Place {
  const [text = ""] = cursor.split(".");
  try {
    const place = JSON.parse(Buffer.from(text, "base64url").toString()) as Place;
    const [, { position }, , passed, ahead] = place;
    const isWhole = Number.isSafeInteger(position) && position >= 0 && isList(passed) && isList(ahead);
    if (isWhole && signed(name, text) === cursor) return place;
  } catch {
    // Refused below.
  }
  throw invalidOption(`Give \`after\` as the \`cursor\` of a record of ${name}.`);
}
