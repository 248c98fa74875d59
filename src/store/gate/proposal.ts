// From what an author proposes, a whole schema or a list of changes, to the schema and migration of a draft.
import {
  childPointer,
  EVERY_ITEM,
  formatIssues,
  GedankenError,
  isList,
  type Issue,
  parsePointer,
} from "../../base/index.js";
import {
  applyChanges,
  type ChangedSchema,
  checkMigration,
  declaredBefore,
  declares,
  mergeBranches,
  type Migration,
  Outline,
} from "../../evolution/index.js";
import { generateModule, lintSchema, toDraft2020 } from "../../schema/index.js";
import { nameIssue, type SchemaObject } from "../../schema/model/index.js";
import { schemaOf } from "../modules/migration-between.js";
import type { Snapshot } from "../snapshot.js";
import type { Actor } from "../versions/actor.js";
import { routeBetween } from "../versions/lineage.js";
import type { Version } from "../versions/manifest.js";
import { isKey } from "../versions/settings.js";
import { findVersion, label, latestActivated, listNames } from "../versions/versions.js";
import { VersionConflict } from "./gate.js";
import { isVetoed } from "./vetoes.js";

export interface Proposal {
  readonly name: string;
  /** The whole schema, with its `migration`. It is ignored if there are `changes`. */
  readonly schema?: unknown;
  readonly migration?: unknown;
  /** A module that a person wrote for `schema`, which takes the place of the generated one. */
  readonly source?: string;
  /** Applied to the newest version under the store's lock. */
  readonly changes?: unknown;
  /** What `changes` start from while the name has no version. They may then be none. */
  readonly first?: { readonly schema: SchemaObject; readonly key?: readonly string[] };
  readonly reason: string;
  readonly actor: Actor;
  /** What the user was after. By default, that of the version built on. */
  readonly goal?: string;
  readonly resumable?: true;
  /** The draft is made even if nothing changes, so that a mapping can be reviewed with it. */
  readonly carriesMapping?: true;
  /** The fields that say which thing a record is about. */
  readonly key?: unknown;
  /** The name's head as the author last saw it. A whole schema built on any other is rebased, or it could drop fields unawares. */
  readonly seenHead?: number | null;
  /** The author's own overtaken draft, which is dropped for the new one. */
  readonly replaces?: Pick<Version, "version" | "hash">;
}

export interface CheckedSchema {
  readonly schema: SchemaObject;
  readonly generated: string;
  readonly warnings: readonly Issue[];
}

export function checkSchema(name: string, given: unknown): CheckedSchema {
  const { errors, warnings } = lintSchema(given);
  const issues = [nameIssue(name) ?? [], errors].flat();
  if (issues.length > 0) throw refusal(errors.length > 0 ? "invalid_schema" : "invalid_name", "this", issues);
  // The copy is what the file will hold, and the caller cannot change it while the lock is awaited.
  const schema = JSON.parse(JSON.stringify(given === true ? {} : given)) as SchemaObject;
  return { schema, generated: generateModule(schema, { name }), warnings };
}

/** Throws unless each pointer names one value that the schema declares. */
export function checkKey(key: unknown, schema: SchemaObject): readonly string[] {
  if (!isKey(key))
    throw new GedankenError("invalid_key", 'Give the key as a list of JSON Pointers, as in ["/order_id"].');
  const outline = new Outline(schema);
  const unknown = key.find(
    (pointer) => parsePointer(pointer).includes(EVERY_ITEM) || !declares(outline, parsePointer(pointer)),
  );
  if (unknown === undefined) return key;
  throw new GedankenError(
    "invalid_key",
    `The key names ${unknown}, which is no single field of the type. Choose among: ${listNames(outline.fields.map((field) => childPointer("", field)))}.`,
  );
}

/** Applies the changes to `head`. Gives nothing if it has them all already. The steps start at `head`. */
export async function patchHead(
  snapshot: Snapshot,
  head: Version | undefined,
  { name, changes, first, seenHead }: Proposal,
): Promise<(CheckedSchema & { readonly steps: Migration }) | undefined> {
  const isUnchanged = first !== undefined && isList(changes) && changes.length === 0;
  if (head !== undefined && isUnchanged) return undefined;
  if (head === undefined && first !== undefined)
    return {
      ...checkSchema(name, isUnchanged ? first.schema : changed(first.schema, changes).schema),
      steps: [],
    };
  if (head === undefined)
    throw new GedankenError(
      "unknown_type",
      `There is no type ${JSON.stringify(name)} to change. Author it whole.`,
    );
  const { manifest } = snapshot;
  const seen = findVersion(manifest, name, seenHead ?? head.version);
  // The changes and the answer that goes with them may both name fields that have moved.
  if (seen && movesFields(snapshot, seen, head))
    throw new VersionConflict(`${label(head)} has moved or converted fields since you saw the type`);
  const { jsonSchema } = (await snapshot.load(head)).outputType;
  const { schema, migration, alreadyMade } = changed(jsonSchema, changes);
  if (isList(changes) && alreadyMade.length === changes.length) return undefined;
  const checked = checkSchema(name, schema);
  if (checked.warnings.length === 0) return { ...checked, steps: migration };
  const inherited = new Set(lintSchema(jsonSchema).warnings.map(({ code, path }) => code + path));
  return {
    ...checked,
    warnings: checked.warnings.filter(({ code, path }) => !inherited.has(code + path)),
    steps: migration,
  };
}

function changed(schema: SchemaObject, changes: unknown): ChangedSchema {
  const result = applyChanges(schema, changes);
  if (result.ok) return result.value;
  const isConflict = result.issues.some(({ code }) => code === "change_conflict");
  throw refusal(isConflict ? "change_conflict" : "invalid_changes", "the changes", result.issues);
}

/**
 * A whole schema that was built on an older version, united with what `head` has gained since. Undefined if the two do
 * not commute, or its author saw no version. The steps start at `head`.
 */
export async function rebaseWhole(
  snapshot: Snapshot,
  head: Version,
  { name, schema, migration = [], source, seenHead }: Omit<Proposal, "schema"> & CheckedSchema,
): Promise<(CheckedSchema & { readonly steps: Migration }) | undefined> {
  const seen = findVersion(snapshot.manifest, name, seenHead ?? 0);
  if (seen === undefined || isVetoed(seen) || source !== undefined || movesFields(snapshot, seen, head))
    return undefined;
  const [older, newer] = [await schemaOf(snapshot, seen), toDraft2020(schema)];
  const steps = checkMigration(migration, { older, newer });
  const merged =
    steps.ok &&
    mergeBranches(
      older,
      { schema: await schemaOf(snapshot, head), migration: [] },
      { schema: newer, migration: steps.value },
    );
  return merged && merged.ok
    ? { ...checkSchema(name, merged.value.schema), steps: merged.value.afterOurs }
    : undefined;
}

function movesFields({ manifest }: Snapshot, seen: Version, head: Version): boolean {
  // A pending draft repeats the migration of the one that it extends.
  if (seen.base === head.base && JSON.stringify(seen.migration) === JSON.stringify(head.migration))
    return false;
  const { back, forward } = routeBetween(manifest, head.name, seen.version, head.version);
  return [...back, ...forward].some(({ migration }) => migration.length > 0);
}

/** The draft's migration, which starts at its base, also where the author's `steps` start at the pending draft. */
export async function migrationFromBase(
  snapshot: Snapshot,
  {
    name,
    schema,
    steps,
    pending,
  }: { name: string; schema: SchemaObject; steps: unknown; pending: Version | undefined },
): Promise<Migration> {
  const base = latestActivated(snapshot.manifest, name);
  const hasSteps = !isList(steps) || steps.length > 0;
  if (!hasSteps && !pending?.migration.length) return [];
  if (base === undefined) {
    if (pending !== undefined) return [];
    throw new GedankenError(
      "invalid_migration",
      "No version of this type has been active, so there is nothing to migrate from. Leave the migration out.",
    );
  }
  const ends = { older: (await snapshot.load(base)).outputType.jsonSchema, newer: toDraft2020(schema) };
  if (pending !== undefined) {
    const held = (await snapshot.load(pending)).outputType.jsonSchema;
    const own = checkMigration(steps, { ...ends, older: held });
    const chained = own.ok && checkMigration(chain(ends.older, pending.migration, own.value), ends);
    if (chained && chained.ok) return chained.value;
    if (!hasSteps) return [];
  }
  const verdict = checkMigration(steps, ends);
  if (verdict.ok) return verdict.value;
  throw refusal("invalid_migration", "the migration", verdict.issues);
}

/** No record of the base has a field that only the pending draft added, so steps on such a field are left out. */
function chain(base: SchemaObject, first: Migration, then: Migration): Migration {
  const outline = new Outline(base);
  const steps = [...first];
  for (const step of then) {
    const path = step.op === "move" ? step.from : step.op === "remove" ? step.path : undefined;
    if (path === undefined || declaredBefore(outline, parsePointer(path), steps)) steps.push(step);
  }
  return steps;
}

function refusal(code: string, what: string, issues: readonly Issue[]): GedankenError {
  return new GedankenError(
    code,
    `No version was made. Mend ${what} and try again:\n${formatIssues(issues)}`,
    {
      issues,
    },
  );
}
