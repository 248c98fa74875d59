import {
  GedankenError,
  type JsonObject,
  memoized,
  spellOut,
  valueAt,
  type Verdict,
} from "../../base/index.js";
import type { CorrectionEntry, WrittenRecord } from "../backends/entries.js";
import { Migrators } from "../modules/migrators.js";
import { Journey, type Migrator, type Route } from "../modules/route.js";
import type { Snapshot } from "../snapshot.js";
import type { Version } from "../versions/manifest.js";
import { stateUnder } from "../versions/record-states.js";
import { settingsFor } from "../versions/settings.js";
import { stampedName, stampedVersion } from "../versions/stamps.js";
import { currentVersion } from "../versions/versions.js";
import { type Answer, composeRecord, type Placed } from "./compose-record.js";
import type { JournalRecord } from "./journal-records.js";
import { indexesOf } from "./list-slots.js";
import { inForce, type Standing } from "./locate-correction.js";

export interface Fit {
  readonly verdict: Verdict<unknown>;
  /** Migrated and corrected, as the module was given it. Undefined if a step of the migration failed. */
  readonly data?: unknown;
  readonly extras?: JsonObject;
  readonly hasFieldFromExtras?: boolean;
  readonly corrections?: readonly Placed[];
}

/** Reads records as one version: migrates, corrects and validates them. What is stored is left as it is. */
export class RecordReader {
  readonly target: Version;
  readonly migrators: Migrators;
  readonly #validate: (data: unknown) => Verdict<unknown>;
  readonly #routes = new Map<number, Route>();
  /** Under `promoteAfter`, what a rollback takes out of a record is a candidate for a field again. */
  readonly #keepsExtras: boolean;

  private constructor(snapshot: Snapshot, target: Version, validate: (data: unknown) => Verdict<unknown>) {
    this.target = target;
    this.migrators = new Migrators(snapshot, target.name);
    this.#validate = validate;
    this.#keepsExtras = settingsFor(snapshot.manifest, target.name).promoteAfter !== undefined;
  }

  /** A record's data is JSON, so a date or a bigint that a hand-edited module gives back is spelt out, unless `isTyped`. */
  static async for(snapshot: Snapshot, target: Version, { isTyped = false } = {}): Promise<RecordReader> {
    const { outputType, editedHash } = await snapshot.load(target);
    const asJson = (data: unknown): Verdict<unknown> => {
      const verdict = outputType.validate(data);
      return verdict.ok
        ? { ok: true, value: JSON.parse(JSON.stringify(verdict.value, spellOut) ?? "null") as unknown }
        : verdict;
    };
    return new RecordReader(
      snapshot,
      target,
      editedHash === undefined || isTyped ? outputType.validate : asJson,
    );
  }

  /** For looking only: if the target's module is broken, records are migrated and corrected but not validated. */
  static tolerant(
    snapshot: Snapshot,
    target: Version,
    options?: { isTyped?: boolean },
  ): Promise<RecordReader> {
    return RecordReader.for(snapshot, target, options).catch((error: unknown) => {
      if (!(error instanceof GedankenError)) throw error;
      return new RecordReader(snapshot, target, (value) => ({ ok: true, value }));
    });
  }

  /** A record that was refreshed has several states, of which one is read. */
  stateOf(written: WrittenRecord): WrittenRecord {
    if (written.former === undefined) return written;
    // The record's id may have changed since, if its outcome was copied.
    return { ...stateUnder(this.migrators.snapshot.manifest, this.target, written), id: written.id };
  }

  /** Gives a promise only where it must, since one for each record would be a good part of a replay. */
  fit(
    { written, outcome, fold }: JournalRecord,
    entries: readonly CorrectionEntry[] = fold.wordsOf(written.id).corrections,
  ): Fit | Promise<Fit> {
    const state = this.stateOf(written);
    if (entries.length === 0) return this.fitValues(state);
    const answer = {
      ...state,
      answeredAt: outcome.answeredAt ?? outcome.createdAt,
      hash: outcome.document?.hash,
    };
    return this.#fitCorrected(answer, inForce(entries));
  }

  fitValues(values: Pick<WrittenRecord, "version" | "data" | "extras" | "promoted">): Fit | Promise<Fit> {
    const isDetailed = values.extras !== undefined;
    const key = isDetailed ? -values.version : values.version;
    const route = this.#routes.get(key);
    if (route === undefined) {
      return this.migrators.route(values.version, this.target.version, { isDetailed }).then((found) => {
        this.#routes.set(key, found);
        return this.fitValues(values);
      });
    }
    try {
      const journey = new Journey(values);
      for (const stop of route.stops) journey.advance(stop);
      return this.#arrive(journey, [route.whole], values);
    } catch (error) {
      return failedFit(error);
    }
  }

  /** A correction that was made to an earlier answer has no place if it would make this one invalid. */
  async #fitCorrected(answer: Answer, all: readonly Standing[]): Promise<Fit> {
    const { migrators, target } = this;
    const compose = async (corrections: readonly Standing[]): Promise<Fit> => {
      const composed = await composeRecord(migrators, { answer, corrections, target: target.version });
      const origins = new Set([
        answer.version,
        ...corrections.flatMap(({ entry }) => migrators.versionOf(entry.under) ?? []),
      ]);
      const ways = await Promise.all([...origins].map((from) => migrators.between(from, target.version)));
      const fit = this.#arrive(composed.journey, ways, answer);
      const isPruned = ({ state, change, slots = [] }: Placed): boolean =>
        state === "applied" &&
        change.value !== undefined &&
        valueAt(fit.data, indexesOf(fit.data, slots) ?? []) === undefined;
      return {
        ...fit,
        corrections: composed.corrections.map((each) =>
          isPruned(each) ? { ...each, state: "unplaced", slots: undefined } : each,
        ),
      };
    };
    const together = await compose(all).catch(failedFit);
    let kept = all.filter(({ entry, basis }) =>
      basis ? basis.answeredAt === answer.answeredAt : entry.createdAt > answer.answeredAt,
    );
    if (together.verdict.ok || kept.length === all.length) return together;
    let fit = await compose(kept).catch(failedFit);
    if (!fit.verdict.ok) return together;
    for (const candidate of all.filter((each) => !kept.includes(each))) {
      const tried = all.filter((each) => each === candidate || kept.includes(each));
      const next = await compose(tried).catch(failedFit);
      if (next.verdict.ok) [kept, fit] = [tried, next];
    }
    const placed = new Map(fit.corrections?.map((each) => [each.change, each]));
    return {
      ...fit,
      corrections: all.map((each) => placed.get(each.change) ?? { ...each, state: "unplaced" }),
    };
  }

  #arrive(journey: Journey, ways: readonly Migrator[], { promoted }: Partial<WrittenRecord>): Fit {
    for (const way of ways)
      journey.prune(way, (key) => this.#keepsExtras || promoted?.includes(key) === true);
    const { data, extras, hasFieldFromExtras } = journey;
    return { verdict: this.#validate(data), data, extras, hasFieldFromExtras };
  }
}

/** Gives the reader of each version, made once. */
export function readersOf(snapshot: Snapshot): (version: Version) => Promise<RecordReader> {
  const made = new Map<Version, Promise<RecordReader>>();
  return (version) => memoized(made, version, () => RecordReader.tolerant(snapshot, version));
}

/** The version that a record is read as: the active one or, while the record is held, its own. */
export function targetFor({ manifest }: Snapshot, { written, state }: JournalRecord): Version {
  return (
    (state === "held" ? stampedVersion(manifest, written) : undefined) ??
    currentVersion(manifest, stampedName(manifest, written))
  );
}

function failedFit(error: unknown): Fit {
  if (error instanceof GedankenError && error.code === "migration_failed")
    return { verdict: { ok: false, issues: error.issues } };
  throw error;
}
