import type { Migration } from "../../evolution/index.js";

export const FORMAT_VERSION = 3;

export interface Manifest {
  /** Of what was read. Every write is in `FORMAT_VERSION`. */
  readonly formatVersion: number;
  readonly versions: readonly Version[];
  readonly settings: {
    readonly all: StoredSettings;
    readonly byName: Readonly<Record<string, StoredSettings>>;
  };
  /** By name: the highest number among the drafts that were dropped, so that no number is used twice. */
  readonly dropped?: Readonly<Record<string, number>>;
}

/** Where a version stands. `status` is the coarse form of `stage`, which is what users are shown. */
export type VersionState =
  /** A `resumable` draft is an agent's whose host may lose the run. A `pending` one waits for a person. */
  | { readonly status: "draft"; readonly stage: "open" | "resumable" | "pending" }
  | { readonly status: "draft"; readonly stage: "rejected"; readonly why: string }
  | { readonly status: "active"; readonly stage: "live" }
  | { readonly status: "inactive"; readonly stage: "superseded" }
  | { readonly status: "inactive"; readonly stage: "rolled_back"; readonly why: string }
  /** Its type was deactivated while it was the active version. */
  | {
      readonly status: "inactive";
      readonly stage: "deactivated";
      readonly why: string;
      readonly by: "person" | "agent";
    };

export type Version = VersionFacts & VersionState;

export interface VersionFacts {
  readonly name: string;
  readonly version: number;
  /** The module, relative to the store's folder. */
  readonly file: string;
  readonly reason: string;
  /** The version at which `migration` starts: the name's latest activated one when this one was authored. */
  readonly base: number | null;
  readonly migration: Migration;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly activatedAt: string | null;
  readonly lastError: string | null;
  /** `lastError` says why the module did not load, and goes once it does. */
  readonly broken?: true;
  /** Of the module as generated, line endings ignored. A module with another hash holds hand edits. */
  readonly hash: string;
  /** Of the base's module when this version was authored, if it held hand edits. */
  readonly baseHash?: string;
  /** Hand edits of the base that it lacks. They bar agents, and people while its module still has this hash. */
  readonly lostEdits?: { readonly message: string; readonly hash: string };
  /** The answer that it came with had failed an older rule, and passed because this version weakens that rule. */
  readonly loosened?: true;
  /** It was not proved to accept all that its base does, and the gate had no records to judge it by. */
  readonly unjudged?: true;
  /** The key that its author gave the type, as JSON Pointers. `keyOf` gives the key in force. */
  readonly key?: readonly string[];
  /** What the user was after when the version was made. */
  readonly goal?: string;
  /** The names and numbers that it had before a merge or a rename, oldest first. Records may still carry them. */
  readonly formerly?: readonly { readonly name: string; readonly version: number }[];
  /** Other lines of versions that were merged into this one: the last of each, and the steps from there. */
  readonly merges?: readonly { readonly version: number; readonly migration: Migration }[];
  /** The `createdAt` of the version, in another store, that it was promoted from. */
  readonly promotedFrom?: string;
}

/** A version as `manifest.json` has it, and as `store.list()` gives it. */
export interface ListedVersion extends VersionFacts {
  readonly status: "draft" | "active" | "inactive";
  /** A draft that passed its run and the gate, and waits for a person. */
  readonly awaitingReview?: true;
  /** A draft of an agent whose host may lose the run, so that a later run may take it up. */
  readonly resumable?: true;
  /** Who deactivated the type while this version was the active one, and why. */
  readonly retired?: { readonly by: "person" | "agent"; readonly reason: string };
  /** The reason that a person gave for rolling it back. */
  readonly rolledBack?: string;
  /** The reason that a person gave for rejecting this draft. */
  readonly rejected?: string;
}

export type VersionId = Pick<Version, "name" | "version">;

export const COMPATIBILITY_RULES = [
  "none",
  "backward",
  "forward",
  "full",
  "backward_transitive",
  "forward_transitive",
  "full_transitive",
] as const;

export const REVIEW_RULES = ["never", "lossy", "breaking", "always"] as const;

export interface GateSettings {
  /** What a new version owes to consumers outside the store. */
  readonly compatibility: (typeof COMPATIBILITY_RULES)[number];
  /** Which of the agents' versions wait for a person. By default `lossy`: those that take away or change a stored value. */
  readonly review: (typeof REVIEW_RULES)[number];
  /** Agents may not change the type. */
  readonly frozen: boolean;
  /** Whether the text of a record's document is kept, by which its values can be located. Default true. */
  readonly keepText?: boolean;
  /** A new fact stays in `extras` until this many documents have it. Off at 0, the default. */
  readonly promoteAfter?: number;
  /** Of one type: the fields that say which thing a record is about, as JSON Pointers. An empty list is no key. */
  readonly key?: readonly string[];
}

export interface StoredSettings extends Partial<GateSettings> {
  /** The `createdAt` of the version that `key` points into. Without it, that is the type's first. */
  readonly keyUnder?: string;
}

export interface LogEntry {
  readonly time: string;
  readonly event:
    | "authored"
    | "activated"
    | "held_for_review"
    | "deactivated"
    | "rolled_back"
    | "rejected"
    | "merged"
    | "renamed"
    | "mapped"
    | "configured"
    | "compacted"
    | "repaired";
  /** Absent for a change to the whole store. */
  readonly name?: string;
  readonly version?: number;
  /** A user's login name, or `agent NAME (MODEL)`. */
  readonly author: string;
  readonly reason: string;
  /** The document that led to the change. */
  readonly source?: string;
  /** The version that was active until then. */
  readonly previous?: number;
  /** Of an authored version, so that a damaged manifest can be rebuilt. */
  readonly base?: number;
  readonly migration?: Migration;
  readonly key?: readonly string[];
  readonly loosened?: true;
  readonly unjudged?: true;
  readonly settings?: Partial<GateSettings>;
  /** With `mapped`: the file of the mapping. */
  readonly mapping?: string;
  /** With `merged` and `renamed`: the name that the type has now. */
  readonly mergedInto?: string;
  /** After a merge: the versions of the types concerned, so that a damaged manifest can be rebuilt. */
  readonly versions?: readonly ListedVersion[];
}

export const EMPTY_MANIFEST: Manifest = {
  formatVersion: FORMAT_VERSION,
  versions: [],
  settings: { all: {}, byName: {} },
};
