import { groupBy, isSameJson, memoized } from "../../base/index.js";
import type { Entry, Mark, OutcomeEntry, TombstoneEntry, Values } from "../backends/entries.js";
import { withJournal } from "../backends/journals.js";
import { schemaOf } from "../modules/migration-between.js";
import { valuesUnder } from "../modules/migrators.js";
import { Fold } from "../records/fold.js";
import {
  currentAmong,
  findJournalRecords,
  findOutcomes,
  type JournalRecord,
  journalRecords,
  newId,
  recordsIn,
} from "../records/journal-records.js";
import { readersOf, targetFor } from "../records/record-reader.js";
import type { Snapshot } from "../snapshot.js";
import type { Erasure } from "../store.js";
import { stampOf } from "../versions/stamps.js";
import { digestOfValues, planMarks, salted, saltOf, Tombstones } from "./tombstones.js";

/** How many records of a file, and of a type, are looked at to tell what identifies one. */
const MAX_NEIGHBOURS = 200;

/** All that goes with some records, and the tombstones that they leave. */
export class ErasureScope {
  /** Every state of each record that goes, by its id. */
  readonly records = new Map<string, JournalRecord[]>();
  /** All the outcomes of their documents. */
  readonly outcomes: OutcomeEntry[] = [];
  /** The ids of copies that have left the dataset, and whose values are kept only with what a person said of them. */
  readonly remnants = new Set<string>();
  readonly tombstones: TombstoneEntry[] = [];
  readonly snapshot: Snapshot;
  readonly fold: Fold;
  /** For each record that goes with, or is much like, one that was named: the id of that one. */
  readonly #causes = new Map<string, string>();
  readonly #related = new Map<string, string>();
  /** Those that go only because they may be an earlier state. They leave no tombstone. */
  readonly #swept = new Set<string>();
  readonly #salt: string;

  constructor(snapshot: Snapshot, fold: Fold) {
    this.snapshot = snapshot;
    this.fold = fold;
    this.#salt = saltOf(fold) ?? newId() + newId();
  }

  /** A copy has earlier states of its own, so this goes on until it finds no more. */
  async grow(named: readonly string[]): Promise<void> {
    for (const id of named) this.#causes.set(id, id);
    for (
      let ids = [...this.#causes.keys()];
      ids.length > 0;
      ids = [...this.#causes.keys()].filter((id) => !this.records.has(id))
    ) {
      const documents = new Set((await findOutcomes(this.snapshot, ids)).map(({ id }) => id));
      const outcomes = (await findOutcomes(this.snapshot, [...documents])).filter(({ id }) =>
        documents.has(id),
      );
      const states = groupBy(
        recordsIn(this.snapshot.manifest, this.fold, outcomes),
        ({ written }) => written.id,
      );
      this.outcomes.push(...outcomes);
      for (const id of ids) this.records.set(id, states.get(id) ?? []);
      for (const [id, own] of states) {
        // A record that only an earlier extraction gave may be an earlier state of the erased one.
        const last = this.fold.document(own[0]!.outcome.id)?.last;
        const time = last?.traits.isRetirement ? last.earlier?.createdAt : undefined;
        if (
          own.some(({ state, outcome }) => state !== "gone" || outcome.createdAt === time) ||
          this.#causes.has(id)
        )
          continue;
        const cause = ids.find((other) => states.get(other)?.[0]?.outcome.id === own[0]!.outcome.id);
        this.#causes.set(id, this.#causes.get(cause ?? "") ?? id);
        this.records.set(id, own);
        this.#swept.add(id);
      }
      await this.#findCopies(await this.#bury(ids));
    }
  }

  describe(id: string): Omit<Erasure, "quotedIn"> & { values: unknown } {
    const causedBy = (causes: ReadonlyMap<string, string>) =>
      [...causes].flatMap(([other, cause]) => (cause === id && other !== id ? other : []));
    const all = [id, ...causedBy(this.#causes)];
    const states = all.flatMap((each) => this.records.get(each) ?? []);
    const corrected = all.flatMap((each) =>
      this.fold.wordsOf(each).corrections.flatMap(({ changes }) => changes),
    );
    return {
      id,
      copies: all.slice(1).filter((each) => currentAmong(states, each)),
      related: causedBy(this.#related).filter((other) => !this.#causes.has(other)),
      values: [
        states.map(({ written }) => [written.data, written.extras]),
        corrected.map(({ value }) => value),
      ],
    };
  }

  /** Makes the records' tombstones. */
  async #bury(ids: readonly string[]): Promise<TombstoneEntry[]> {
    const { snapshot } = this;
    const [salt, readerOf, under] = [this.#salt, readersOf(snapshot), valuesUnder(snapshot)];
    const samples = new Map<string, Promise<{ record: JournalRecord; data: unknown }[]>>();
    const histories = groupBy(this.outcomes, (outcome) => outcome.id);
    const made: TombstoneEntry[] = [];
    for (const id of ids) {
      const states = this.records.get(id) ?? [];
      const last = currentAmong(states, id) ?? states.at(-1)!;
      const version = targetFor(snapshot, last);
      const reader = await readerOf(version);
      const file = this.fold.positionOf(last.outcome)?.file ?? "";
      const { data: corrected = last.written.data } = last.state === "foreign" ? {} : await reader.fit(last);
      const versions: Values[] = [
        ...states.map(({ written }) => written),
        { ...stampOf(version), data: corrected },
      ];
      const sample = async (of: string, read: () => Promise<JournalRecord[]>) => {
        const all = await memoized(samples, `${version.file} ${of}`, async () =>
          Promise.all(
            (await read()).map(async (record) => ({
              record,
              data: await under(stampOf(version), record.written),
            })),
          ),
        );
        const isCopy = ({ outcome }: JournalRecord) =>
          outcome.id !== last.outcome.id &&
          outcome.document !== undefined &&
          outcome.document.hash === last.outcome.document?.hash;
        return all.flatMap(({ record, data }) =>
          record.state === "live" && record.written.id !== id && !isCopy(record) && data !== undefined
            ? [data]
            : [],
        );
      };
      const inFile = await sample(`file ${file}`, () =>
        findJournalRecords(
          snapshot,
          this.fold
            .presentIn(file)
            .slice(0, MAX_NEIGHBOURS)
            .map((each) => each.id),
        ),
      );
      const inType = await sample("type", async () => {
        for await (const batch of journalRecords(snapshot, version.name, "live"))
          if (batch.length > 0) return batch.slice(0, MAX_NEIGHBOURS);
        return [];
      });
      const type = { manifest: snapshot.manifest, under: version, schema: await schemaOf(snapshot, version) };
      const marks: Mark[] = [];
      const isRow = last.outcome.document?.row !== undefined;
      for (const plan of planMarks(type, corrected, { inFile, inType, isRow })) {
        for (const values of versions) {
          const own = digestOfValues(
            salt,
            plan.under ? await under(plan.under, values) : values.data,
            plan.fields,
          );
          if (own !== undefined && !marks.some((mark) => isSameJson(mark, { ...plan, digest: own })))
            marks.push({ ...plan, digest: own });
        }
      }
      const outcomes = states.map(({ outcome }) => outcome);
      const isAlone = ({ records }: OutcomeEntry): boolean =>
        records.every((record) => this.#causes.has(record.id) && !this.#swept.has(record.id));
      // A later answer to the same content may have found other records in it.
      const alone = outcomes.filter(
        (outcome) =>
          isAlone(outcome) &&
          isAlone(
            histories
              .get(outcome.id)
              ?.findLast(({ document }) => document?.hash === outcome.document?.hash) ?? outcome,
          ),
      );
      const places = outcomes.flatMap(({ document }) =>
        document ? [file, document.file, document.hash] : [],
      );
      made.push({
        kind: "tombstone",
        record: id,
        name: version.name,
        createdAt: new Date().toISOString(),
        documents: [...new Set(alone.flatMap(({ document }) => document?.hash ?? []))].map((hash) => ({
          hash,
        })),
        key: last.outcome.key,
        salt,
        marks,
        places: [...new Set(places)].map((place) => salted(salt, place)),
      });
    }
    this.tombstones.push(...made);
    return made;
  }

  /** Finds the other records that the tombstones would stop. Those out of the dataset go, and so do exact copies. */
  async #findCopies(tombstones: readonly TombstoneEntry[]): Promise<void> {
    const { snapshot, fold } = this;
    const [index, under] = [new Tombstones(tombstones), valuesUnder(snapshot)];
    const byHash = new Map(
      tombstones.flatMap(({ record, documents }) => documents.map(({ hash }) => [hash, record])),
    );
    const byRecord = new Map(tombstones.map((each) => [each.record, each]));
    const superseded = new Map<string, string>();
    const current = new Set<string>();
    await withJournal(snapshot.backend, "records", async (journal) => {
      for await (const batch of journal.read()) {
        for (const [id, values] of batch.flatMap(copiesIn))
          if (await index.match(values, [""], under)) this.remnants.add(id);
        for (const { written, outcome, state } of recordsIn(snapshot.manifest, fold, batch)) {
          const { hash = "" } = outcome.document ?? {};
          if (state === "live" || state === "held") current.add(written.id);
          if (this.#causes.has(written.id)) continue;
          const original =
            byHash.get(hash) ??
            (await index.match(written, [fold.positionOf(outcome)?.file ?? "", hash], under));
          if (original === undefined) continue;
          const cause = this.#causes.get(original) ?? original;
          const { marks = [] } = byRecord.get(original) ?? {};
          const states = this.records.get(original) ?? [];
          const content = digestOfValues(this.#salt, written.data, undefined);
          const isCopy =
            states.some(
              (other) => other.outcome.document?.hash === hash && other.outcome.id !== outcome.id,
            ) ||
            // Equal values alone may be a coincidence, as of two tickets with one category and priority.
            (marks.some(({ fields, reach }) => fields && reach !== "places") &&
              marks.some((mark) => mark.digest === content));
          if (state === "gone" || state === "foreign") superseded.set(written.id, cause);
          else (isCopy ? this.#causes : this.#related).set(written.id, cause);
        }
      }
    });
    for (const id of current) this.remnants.delete(id);
    for (const [id, cause] of superseded)
      if (!this.#causes.has(id)) (current.has(id) ? this.#related : this.#causes).set(id, cause);
  }
}

/** The copies of records' values that an entry keeps beside its own, each with its record's id. */
function copiesIn(entry: Entry): (readonly [id: string, values: Values])[] {
  // Format 2 gave an unmatched record no version.
  if (entry.kind === "outcome")
    return entry.unmatched?.map((record) => [record.id, { name: "", version: 0, ...record }]) ?? [];
  if (entry.kind === "correction") return entry.basis ? [[entry.record, entry.basis]] : [];
  return entry.kind === "confirmation" && entry.values ? [[entry.record, entry.values]] : [];
}
