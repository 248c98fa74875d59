import { codeOf, type DataPath, EVERY_ITEM, isSamePath, memoized, parsePointer } from "../../base/index.js";
import {
  addedFieldsRemover,
  compileMigration,
  type Migration,
  type MigrationStep,
  pathAfter,
} from "../../evolution/index.js";
import type { Values, VersionStamp } from "../backends/entries.js";
import { migrationBetween, schemaOf } from "../modules/migration-between.js";
import type { Snapshot } from "../snapshot.js";
import { legsBetween } from "../versions/lineage.js";
import { stampedName, stampedVersion } from "../versions/stamps.js";
import { requireVersion } from "../versions/versions.js";
import { Journey, type Migrator, type Route, type Stop } from "./route.js";

/** The migrators between one type's versions, each compiled once. */
export class Migrators {
  readonly snapshot: Snapshot;
  readonly name: string;
  readonly #routes = new Map<string, Promise<Route>>();
  readonly #stops = new Map<string, number[]>();
  readonly #compiled = new Map<string, Promise<Migrator>>();

  constructor(snapshot: Snapshot, name: string) {
    this.snapshot = snapshot;
    this.name = name;
  }

  /** The number that a stamp's version has now, if it is one of this type's. */
  versionOf(stamp: VersionStamp): number | undefined {
    const version = stampedVersion(this.snapshot.manifest, stamp);
    return version?.name === this.name ? version.version : undefined;
  }

  between(from: number, to: number): Promise<Migrator> {
    return memoized(this.#compiled, `${from} ${to}`, () => this.#compile(from, to));
  }

  /** Where version `from` finds the value of `path` in data of version `to`: elsewhere, if a move has united two fields. */
  async unitedPath(path: DataPath, from: number, to: number): Promise<DataPath> {
    const [there, back] = [await this.between(from, to), await this.between(to, from)];
    const steps = [...there.steps, ...back.steps];
    const isMoved = followPath(path, steps) !== undefined;
    return (
      (isMoved &&
        followPath(
          path,
          steps.filter(({ op }) => op === "move"),
        )) ||
      path
    );
  }

  /** The numbers of the versions that data passes through, with both ends. */
  stops(from: number, to: number): number[] {
    return memoized(this.#stops, `${from} ${to}`, () => {
      const legs = legsBetween(this.snapshot.manifest, this.name, from, to);
      return [...new Set([from, ...legs.flatMap((leg) => leg.to || []), to])];
    });
  }

  /** A detailed route stops at every version on the way, which it must load. */
  route(from: number, to: number, { isDetailed }: { isDetailed: boolean }): Promise<Route> {
    return memoized(this.#routes, `${from} ${to} ${isDetailed}`, async () => {
      const whole = await this.between(from, to);
      if (!isDetailed) return { whole, stops: [{ version: to, migrator: whole }] };
      const stops: Stop[] = [];
      for (const version of this.stops(from, to)) {
        const stored = requireVersion(this.snapshot.manifest, this.name, version);
        // A rollback is one way out of a broken edit, so a module on the way need not load.
        const type = await this.snapshot.load(stored).then(
          ({ outputType }) => outputType,
          async () => ({
            jsonSchema: await schemaOf(this.snapshot, stored),
            validate: (value: unknown) => ({ ok: true, value }) as const,
          }),
        );
        stops.push({ version, type, migrator: await this.between(stops.at(-1)?.version ?? from, version) });
      }
      return { whole, stops };
    });
  }

  /** A copy of the values as version `to` would have them, for comparing. It never fails, and prunes nothing. */
  async glance(values: Values, to: number): Promise<unknown> {
    const journey = new Journey(values);
    const { stops } = await this.route(this.versionOf(values) ?? to, to, {
      isDetailed: values.extras !== undefined,
    });
    for (const stop of stops) journey.advance(stop, { isTolerant: true });
    return journey.own();
  }

  async #compile(from: number, to: number): Promise<Migrator> {
    const { snapshot, name } = this;
    const steps = await migrationBetween(snapshot, name, from, to);
    const removers: ((data: unknown) => unknown)[] = [];
    for (const leg of legsBetween(snapshot.manifest, name, from, to).filter(({ isBack }) => isBack)) {
      const abandoned = requireVersion(snapshot.manifest, name, leg.from);
      const older = await schemaOf(snapshot, requireVersion(snapshot.manifest, name, to));
      removers.push(addedFieldsRemover({ older, newer: await schemaOf(snapshot, abandoned) }));
    }
    let each: ((data: unknown) => unknown)[] | undefined;
    return {
      steps,
      migrate: compileMigration(steps),
      tolerate: (data) => (each ??= steps.map((step) => compileMigration([step]))).reduce(tolerating, data),
      ...(removers.length > 0 && {
        prune: (data) => removers.reduce((value, remove) => remove(value), data),
      }),
    };
  }
}

export function tolerating(data: unknown, migrate: (data: unknown) => unknown): unknown {
  try {
    return migrate(data);
  } catch (error) {
    if (codeOf(error) === "migration_failed") return data;
    throw error;
  }
}

/** Like `pathAfter`, for a path that names list items by their index. */
export function followPath(path: DataPath, steps: Migration): DataPath | undefined {
  return steps.reduce<DataPath | undefined>((at, step) => at && followStep(at, step), path);
}

function followStep(path: DataPath, step: MigrationStep): DataPath | undefined {
  const isIndex = (key: string): boolean => /^\d+$/.test(key);
  // Digits may also be an object's key, which a step names as it is.
  const literal = pathAfter(path, [step]);
  if (!isSamePath(literal, path)) return literal?.map((key) => (key === EVERY_ITEM ? "0" : key));
  const after = pathAfter(
    path.map((key) => (isIndex(key) ? EVERY_ITEM : key)),
    [step],
  );
  const indexes = path.filter(isIndex);
  const added = (after?.filter((key) => key === EVERY_ITEM).length ?? 0) - indexes.length;
  // A step that wraps or unwraps adds or takes away one level of list, below the lists on its own path.
  const level = "path" in step ? parsePointer(step.path).filter((key) => key === EVERY_ITEM).length : 0;
  if (added > 0) indexes.splice(level, 0, "0");
  else if (added < 0) indexes.splice(level, 1);
  return after?.map((key) => (key === EVERY_ITEM ? (indexes.shift() ?? key) : key));
}

export type ValuesUnder = (under: VersionStamp, values: Values) => Promise<unknown>;

/** Gives values as another version of their type has them. Undefined for another type's. */
export function valuesUnder(snapshot: Snapshot): ValuesUnder {
  const migrators = new Map<string, Migrators>();
  return async (under, values) => {
    const version = stampedVersion(snapshot.manifest, under);
    if (version === undefined || version.name !== stampedName(snapshot.manifest, values)) return undefined;
    return memoized(migrators, version.name, () => new Migrators(snapshot, version.name)).glance(
      values,
      version.version,
    );
  };
}
