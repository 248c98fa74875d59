import { formatIssue, formatIssues, GedankenError, type Issue } from "../../base/index.js";
import { fieldMoves, type Migration, Outline, unitingMoves } from "../../evolution/index.js";
import type { StatedEdits } from "../../schema/edits/index.js";
import { type LoadedModule, transformedPaths } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { Snapshot } from "../snapshot.js";
import type { Actor } from "../versions/actor.js";
import { ancestry } from "../versions/lineage.js";
import type { Version, VersionId } from "../versions/manifest.js";
import { activeVersions, label } from "../versions/versions.js";
import type { LoadedVersion } from "./load-version.js";
import { migrationBetween } from "./migration-between.js";
import { moduleHash } from "./module-hash.js";

/** Spares hashing thousands of modules at each search. */
const uneditedSources = new WeakMap<Version, string>();
const statedEditsCache = new WeakMap<LoadedVersion, StatedEdits>();

interface Successor {
  readonly name: string;
  readonly schema: SchemaObject;
  readonly generated: string;
  /** A module that a person wrote, which takes the place of the generated one. */
  readonly source?: string;
  readonly migration: Migration;
  readonly actor: Actor;
}

/** The next version's module, with the hand edits of its base carried into it. */
export async function inheritEdits(
  base: LoadedVersion | undefined,
  { name, schema, generated, source: adopted, migration, actor }: Successor,
): Promise<{ source: string; lostEdits?: Version["lostEdits"] }> {
  if (base?.editedHash === undefined) return { source: adopted ?? generated };
  const { carryEdits, rulesLeftOut, statedEdits } = await import("../../schema/edits/index.js");
  const { authored, file, module } = base;
  // A field that another is united with keeps its own edits.
  const uniting = unitingMoves(new Outline(module.jsonSchema), migration);
  const moves = fieldMoves(migration.filter((step) => !uniting.includes(step)));
  const { source, lost, undone } =
    adopted === undefined
      ? carryEdits({
          name,
          authored,
          edited: module.source,
          file,
          next: schema,
          moves,
        })
      : {
          source: adopted,
          lost: rulesLeftOut(module, adopted),
          undone: statedEdits({ authored, edited: module.jsonSchema })(schema, moves).map(
            ({ issue }) => issue,
          ),
        };
  if (undone.length > 0 && actor.kind === "agent") throw editsUndone(base.outputType, undone);
  // A person may mean to undo an edit, or may not know of it, so they get the draft and are asked.
  const dropped = [...lost, ...undone];
  if (dropped.length === 0) return { source };
  const message =
    `This version stays a draft, because it lacks hand edits of ${label(base.outputType)}:\n${formatIssues(dropped)}\n` +
    "Author one that keeps those fields as they are. A person can instead edit the draft, or activate it with --drop-edits.";
  return { source, lostEdits: { message, hash: moduleHash(source) } };
}

function editsUndone(edited: VersionId, issues: readonly Issue[]): GedankenError {
  return new GedankenError(
    "edits_undone",
    `No version was made, because it would undo what a person edited in ${label(edited)}. Keep these edits and author it again:\n${formatIssues(issues)}`,
    { issues },
  );
}

/**
 * Once a version has kept an edit such as `.min(4)`, its module shows no sign that a person made it. So an agent's
 * schema is also held to the edits of the versions before its base, as far as the base still has them.
 */
export async function protectEarlierEdits(
  snapshot: Snapshot,
  base: Version,
  next: { schema: SchemaObject; migration: Migration },
): Promise<void> {
  const { manifest } = snapshot;
  const current = (await snapshot.load(base)).outputType.jsonSchema;
  const line = ancestry(manifest, base.name, base.version);
  for (const earlier of line.filter((_, index) => line[index - 1]?.baseHash !== undefined)) {
    const undoneBy = await editsOf(snapshot, earlier);
    const since = await migrationBetween(snapshot, base.name, earlier.version, base.version);
    const undone = undoneBy(next.schema, fieldMoves([...since, ...next.migration]));
    if (undone.length === 0) continue;
    const givenUp = new Set(undoneBy(current, fieldMoves(since)).map(({ id }) => id));
    const issues = undone.flatMap(({ id, issue }) => (givenUp.has(id) ? [] : issue));
    if (issues.length > 0) throw editsUndone(earlier, issues);
  }
}

async function editsOf(snapshot: Snapshot, version: Version): Promise<StatedEdits> {
  const loaded = await loadIfEdited(snapshot, version);
  if (!loaded) return () => [];
  const { statedEdits } = await import("../../schema/edits/index.js");
  const edits =
    statedEditsCache.get(loaded) ??
    statedEdits({ authored: loaded.authored, edited: loaded.module.jsonSchema });
  statedEditsCache.set(loaded, edits);
  return edits;
}

/** A transform looks like a way to redact a value, and is none: records are stored as the model gave them. */
export function transformWarnings(module: LoadedModule): Issue[] {
  return transformedPaths(module).map((path) => ({
    code: "stored_untransformed",
    path,
    message:
      "The transform runs when a record is read. The store keeps the value as the model gave it, so this redacts nothing on disk.",
  }));
}

/** The warnings of the active modules, each as a line that names its version. */
export async function activeTransformWarnings(snapshot: Snapshot): Promise<string[]> {
  const lines: string[] = [];
  for (const version of activeVersions(snapshot.manifest)) {
    const edited = await loadIfEdited(snapshot, version);
    for (const issue of edited ? transformWarnings(edited.module) : [])
      lines.push(`${label(version)} ${formatIssue(issue)}`);
  }
  return lines;
}

/** Undefined for a module that is as generated, or that is broken: `check` reports that, and so does any use of its type. */
export async function loadIfEdited(snapshot: Snapshot, version: Version): Promise<LoadedVersion | undefined> {
  try {
    const source = await snapshot.backend.readModule(version);
    if (source === undefined || source === uneditedSources.get(version)) return undefined;
    if (moduleHash(source) !== version.hash) return await snapshot.load(version);
    uneditedSources.set(version, source);
    return undefined;
  } catch (error) {
    if (!(error instanceof GedankenError)) throw error;
    return undefined;
  }
}
