// The way of a record's values from one version to another: through migrations, fields from extras and rollbacks.
import { copyJson, isObject, type JsonObject, parsePointer, valueAt } from "../../base/index.js";
import type { Migration } from "../../evolution/index.js";
import type { OutputType } from "../../schema/index.js";
import type { Values } from "../backends/entries.js";

/** Takes data from one version to another. Each function may change its argument, and gives the result. */
export interface Migrator {
  readonly steps: Migration;
  /** Runs the steps. Throws `migration_failed`. */
  readonly migrate: (data: unknown) => unknown;
  /** Like `migrate`, but leaves as it is a value on which a step fails. */
  readonly tolerate: (data: unknown) => unknown;
  /** Removes the fields that only rolled-back versions declare. It runs last, so a field declared again is kept. */
  readonly prune?: (data: unknown) => unknown;
}

/** A version on the way. */
export interface Stop {
  readonly version: number;
  /** From the stop before. */
  readonly migrator: Migrator;
  /** Absent where the way is taken in one step, as for a record that has no extras and no corrections. */
  readonly type?: Pick<OutputType, "jsonSchema" | "validate">;
}

export interface Route {
  readonly stops: readonly Stop[];
  /** From the first version to the last. */
  readonly whole: Migrator;
}

/** Values on their way. They are copied before they are first changed. */
export class Journey {
  data: unknown;
  extras: JsonObject | undefined;
  /** An extra has become a field. */
  hasFieldFromExtras = false;
  #isCopy = false;

  constructor({ data, extras }: Pick<Values, "data" | "extras">) {
    this.data = data;
    this.extras = extras;
  }

  /** The data, for the caller to change. */
  own(): unknown {
    if (!this.#isCopy) this.data = copyJson(this.data);
    this.#isCopy = true;
    return this.data;
  }

  /** Throws `migration_failed`, unless `isTolerant`. An extra becomes a field at the first version that takes it. */
  advance({ migrator, type }: Stop, { isTolerant = false } = {}): void {
    if (migrator.steps.length > 0)
      this.data = (isTolerant ? migrator.tolerate : migrator.migrate)(this.own());
    const { properties } = type?.jsonSchema ?? {};
    if (type === undefined || properties === undefined) return;
    for (const key in this.extras) {
      const { data, extras } = this;
      if (!Object.hasOwn(properties, key) || !isObject(data) || Object.hasOwn(data, key)) continue;
      const widened = { ...data, [key]: copyJson(extras?.[key]) };
      const verdict = type.validate(widened);
      // The record may have other issues, which a correction is yet to mend.
      if (
        !verdict.ok &&
        (type.validate(data).ok || verdict.issues.some(({ path }) => parsePointer(path)[0] === key))
      )
        continue;
      const left = Object.entries(extras ?? {}).filter(([other]) => other !== key);
      this.data = widened;
      this.hasFieldFromExtras = true;
      this.extras = left.length > 0 ? Object.fromEntries(left) : undefined;
    }
  }

  /** Takes out the fields that only rolled-back versions declare. Those that `isExtra` names become extras. */
  prune({ prune }: Migrator, isExtra: (key: string) => boolean): void {
    if (prune === undefined) return;
    const data = this.own();
    const fields = Object.entries(isObject(data) ? data : {});
    this.data = prune(data);
    const pruned = fields.filter(([key]) => isExtra(key) && valueAt(this.data, [key]) === undefined);
    if (pruned.length > 0) this.extras = { ...this.extras, ...(Object.fromEntries(pruned) as JsonObject) };
  }
}
