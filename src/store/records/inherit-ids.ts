import { copyJson, findSuccessors, groupBy, isSameThing, parsePointer, putValue } from "../../base/index.js";
import type { DocumentStamp, OutcomeEntry, Values } from "../backends/entries.js";
import type { ValuesUnder } from "../modules/migrators.js";
import { keyOf } from "../modules/type-key.js";
import type { Snapshot } from "../snapshot.js";
import { stampedVersion, stampOf } from "../versions/stamps.js";
import { Fold } from "./fold.js";
import { inForce, type Standing } from "./locate-correction.js";

type Predecessor = NonNullable<OutcomeEntry["unmatched"]>[number];

interface Lineage {
  /** The document's outcomes, oldest first, and the one that stands. */
  readonly history: readonly OutcomeEntry[];
  readonly current: OutcomeEntry | undefined;
  /** As it is now. */
  readonly document: DocumentStamp | undefined;
}

/**
 * Gives each new record of a document the id of its predecessor, if it has one: among the records that stand, and then
 * among all that the document has had. `unmatched` are those left over that a person has said something of.
 */
export async function inheritIds(
  { transaction, fold, under }: { transaction: Snapshot; fold: Fold; under: ValuesUnder },
  { history, current = history.at(-1), document }: Lineage,
  answers: readonly Values[],
): Promise<{ ids: (string | undefined)[]; unmatched: Predecessor[] }> {
  const { manifest } = transaction;
  const ids = answers.map((): string | undefined => undefined);
  const earlier = new Map(
    history.flatMap(({ unmatched = [], records }) =>
      [...unmatched, ...records].map((record): [string, Predecessor] => [record.id, record]),
    ),
  );
  const isUnchanged = current?.document?.hash === document?.hash;
  const isOnly = answers.length === 1 && current?.records.length === 1;
  // Where the document is unchanged, it is the model that has changed its mind, even about the key or the type.
  if (isOnly && isUnchanged) ids[0] = current.records[0]?.id;
  if (ids[0] !== undefined && earlier.size === 1) return { ids, unmatched: [] };

  for (const [version, own] of groupBy(answers.keys(), (index) =>
    stampedVersion(manifest, answers[index]!),
  )) {
    const options = { key: keyOf(manifest, version), type: version.name };
    const read = async ({ data, ...stamp }: Predecessor) =>
      stamp.name === undefined
        ? data
        : under(stampOf(version), { version: 0, ...stamp, name: stamp.name, data });
    const newer = own.map((index) => answers[index]!.data);
    for (const candidates of [current?.records ?? [], [...earlier.values()]]) {
      if (own.every((index) => ids[index] !== undefined)) break;
      const older = (
        await Promise.all(candidates.map(async (each) => ({ id: each.id, data: await read(each) })))
      ).filter(({ data }) => data !== undefined);
      const indexOf = new Map(older.map(({ id }, index) => [id, index]));
      let known = new Map(
        own.flatMap((index, at) =>
          indexOf.has(ids[index] ?? "") ? [[at, indexOf.get(ids[index]!)!] as const] : [],
        ),
      );
      known = findSuccessors(
        older.map(({ data }) => data),
        newer,
        { ...options, known },
      );
      // A person may have mended the very key that the model had misread.
      const mended = older.map(({ id, data }) =>
        withCorrectedValues(data, inForce(fold.wordsOf(id).corrections)),
      );
      if (mended.some((data, index) => data !== older[index]?.data))
        known = findSuccessors(mended, newer, { ...options, known });
      // A row has been found to be its former self already, by its cells.
      const isRow = document?.row !== undefined && options.key === undefined;
      if (
        isOnly &&
        candidates === current.records &&
        older[0] &&
        (isRow || isSameThing(older[0].data, newer[0], options))
      )
        known.set(0, 0);
      for (const [at, index] of known) ids[own[at]!] ??= older[index]?.id;
    }
  }
  const left = [...earlier.values()].filter(
    ({ id }) => !ids.includes(id) && inForce(fold.wordsOf(id).corrections).length > 0,
  );
  return {
    ids,
    unmatched: left.map(({ id, name, version, authoredAt, data }) => ({
      id,
      name,
      version,
      authoredAt,
      data,
    })),
  };
}

function withCorrectedValues(data: unknown, corrections: readonly Standing[]): unknown {
  const copy = corrections.length > 0 ? copyJson(data) : data;
  for (const { change } of corrections)
    if (!change.shifts) putValue(copy, parsePointer(change.at ?? change.path), change.value);
  return copy;
}
