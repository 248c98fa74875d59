import { groupBy } from "../../base/index.js";
import type { Rewrite } from "../backends/backend.js";
import { KEYS, type OutcomeEntry, sourceAt, withKeys } from "../backends/entries.js";
import { rewriteEntries } from "../backends/journals.js";
import type { StoreCore } from "../core.js";
import { type RecordEdit, refuseIfStale } from "../records/edit-record.js";
import { currentAmong, findJournalRecords } from "../records/journal-records.js";
import { unknownRecord } from "../records/read-records.js";
import { RecordReader, targetFor } from "../records/record-reader.js";
import { readTexts } from "../records/texts.js";
import { transact } from "../snapshot.js";
import type { Erasure } from "../store.js";
import { quotesIn, removeQuotingErrors } from "../upkeep/find-quotes.js";
import { ErasureScope } from "./erasure-scope.js";
import { textWithOnly } from "./tombstones.js";

/**
 * Removes records for good, in one atomic rewrite: each with its earlier states, its exact copies, all that people said
 * of it, and its part of its document's kept text. Tombstones stop them from being stored again.
 */
export async function eraseRecords(
  core: StoreCore,
  ids: readonly string[],
  { revision }: RecordEdit = {},
): Promise<Erasure[]> {
  const erased = await transact(core, async (transaction) => {
    const scope = new ErasureScope(transaction, await transaction.fold("all"));
    const found = await findJournalRecords(transaction, ids);
    const known = new Set(found.map(({ written }) => written.id));
    const unknown = ids.find((id) => !known.has(id));
    if (unknown !== undefined) throw unknownRecord(unknown);
    const shown = revision === undefined ? undefined : currentAmong(found, ids[0] ?? "");
    if (shown)
      await refuseIfStale(
        shown,
        await RecordReader.for(transaction, targetFor(transaction, shown)),
        revision,
      );

    await scope.grow(ids);
    await removeQuotingErrors(
      transaction,
      [...scope.records.values()].flat().map(({ written }) => written.data),
    );
    await rewriteEntries(transaction.backend, await rewriteFor(scope));
    return [...new Set(ids)].map((id) => scope.describe(id));
  });
  const quoted = await quotesIn(core);
  return erased.map(({ values, ...erasure }) => ({ ...erasure, quotedIn: quoted(values) }));
}

async function rewriteFor({
  snapshot,
  fold,
  records: erased,
  remnants,
  outcomes,
  tombstones,
}: ErasureScope): Promise<Rewrite> {
  const left = ({ records }: OutcomeEntry) => records.filter(({ id }) => !erased.has(id));
  const documents = new Set(outcomes.map(({ id }) => id));
  const staying = outcomes.filter((outcome) => left(outcome).length > 0);
  const kept = new Set(staying.map(({ id }) => id));
  const positions = outcomes.flatMap((outcome) =>
    [outcome.document ?? [], fold.positionOf(outcome) ?? []].flat(),
  );
  const sources = new Set(positions.map(sourceAt));
  const files = new Set(positions.map(({ file }) => file));
  // A renamed file takes its retired rows along, so that one which returns has its id and corrections.
  const hasRetiredRows = [...files].some((file) =>
    fold.retiredFrom(file).some(({ id }) => !documents.has(id)),
  );
  const hashes = new Set(outcomes.flatMap(({ document }) => document?.hash ?? []));
  const texts = new Map<string, string>();
  const siblings = groupBy(staying, ({ document }) => document?.hash);
  for (const [hash, text] of await readTexts(
    snapshot,
    staying.flatMap(({ id, document }) => (document ? { id, hash: document.hash } : [])),
  ))
    texts.set(
      hash,
      textWithOnly(
        text,
        siblings
          .get(hash)
          ?.flatMap(left)
          .map(({ data, extras }) => [data, extras]) ?? [],
      ),
    );
  return {
    append: tombstones.map((entry) => withKeys(entry)),
    records(entry) {
      if (entry.kind === "failure") {
        // The failure of a whole table may quote any of its rows.
        const isOfFile = entry.row === undefined && files.has(entry.file ?? entry.source);
        return isOfFile || sources.has(entry.source) ? undefined : entry;
      }
      if (entry.kind === "move") {
        const runs = entry.runs.map(
          ([row, ids]) =>
            [row, ids.replaceAll(/\S+/g, (id) => (documents.has(id) && !kept.has(id) ? "" : id))] as const,
        );
        const movesOthers = runs.some(([, ids]) => ids.trim() !== "") || (entry.from && hasRetiredRows);
        return movesOthers ? { ...entry, runs } : undefined;
      }
      if (entry.kind === "retirement")
        return documents.has(entry.id) && !kept.has(entry.id) ? undefined : entry;
      if (entry.kind !== "outcome")
        return entry.kind !== "tombstone" &&
          "record" in entry &&
          (erased.has(entry.record) || remnants.has(entry.record))
          ? undefined
          : entry;
      if (!documents.has(entry.id))
        return entry.unmatched?.some(({ id }) => remnants.has(id))
          ? { ...entry, unmatched: entry.unmatched.filter(({ id }) => !remnants.has(id)) }
          : entry;
      if (left(entry).length === 0) return undefined;
      const rest = { ...entry, records: left(entry), unmatched: undefined, hasErased: true } as const;
      return withKeys(rest, { isHeld: entry.keys.includes(KEYS.held) });
    },
    texts(entry) {
      if (entry.kind === "cache") return undefined;
      if (entry.kind === "part")
        return hashes.has(entry.hash) || sources.has(entry.source) ? undefined : entry;
      if (entry.kind !== "text" || !hashes.has(entry.hash)) return entry;
      return texts.has(entry.hash) ? { ...entry, text: texts.get(entry.hash)!, value: undefined } : undefined;
    },
  };
}
