import type { Chain, Part } from "./chain.js";
import type { Rule, RuleFinder } from "./find-rules.js";
import type { Move, Path } from "./moves.js";
import type { ParsedModule } from "./parse-module.js";

/** One thing three times over. */
export interface Versions<T = Chain> {
  /** As the person has it. */
  readonly edited: T;
  /** As the generator would write the same schema. */
  readonly before: T;
  /** As the generator writes the next version. */
  readonly after: T;
}

export type Modules = Versions<ParsedModule>;

/** Where an expression is in the data, before the migration and after it. */
export interface Place {
  readonly from: Path;
  readonly to: Path;
}

export interface DroppedRule extends Rule {
  readonly cause: string;
}

/** What the parts of a merge ask of the whole. */
export interface Merging {
  readonly moves: readonly Move[];
  readonly finder: RuleFinder;
  merge(versions: Versions, place: Place): string;
  /** The text of a field or branch that is new here, though it may have moved from elsewhere. */
  write(part: Part, parent: Path): string;
  drop(rules: readonly Rule[], cause: string): void;
}

export function mapVersions<T, U>(
  versions: Versions<T>,
  map: (one: T, which: keyof Versions) => U,
): Versions<U> {
  return {
    edited: map(versions.edited, "edited"),
    before: map(versions.before, "before"),
    after: map(versions.after, "after"),
  };
}
