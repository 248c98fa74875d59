import { codeOf, parsePointer, toPointer } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  followPath,
  headVersion,
  loadOutputType,
  Migrators,
  type NewRecord,
  type Snapshot,
  type StoreCore,
  takeSnapshot,
  VersionConflict,
} from "../../store/index.js";
import { activeVersion, findVersion } from "../../store/versions/index.js";
import { groupAnswers } from "./group-answers.js";
import { isUsable, type Part, type PartAnswer } from "./kept-parts.js";
import { mergeAnswers } from "./merge-answers.js";

export interface MergedRecord extends NewRecord {
  /** Those that gave an answer for it. */
  readonly parts: readonly Part[];
}

interface Target {
  readonly type: OutputType;
  readonly migrators: Migrators;
}

/**
 * The records of a document's parts, not yet validated. Types change between parts, so the answers are first migrated to
 * the newest version. Throws `version_conflict` if a person has withdrawn one of their versions.
 */
export async function mergeParts(
  core: StoreCore,
  parts: readonly Part[],
  { areWhole }: { areWhole: boolean },
): Promise<MergedRecord[]> {
  const snapshot = await takeSnapshot(core);
  const given = parts.flatMap(({ answers }, part) => answers.map((answer) => ({ ...answer, part })));
  const targets = new Map<string, Target>();
  const fragments = [];
  for (const answer of given) {
    const { name } = answer.type;
    const target = targets.get(name) ?? (await targetFor(core, snapshot, name, given));
    targets.set(name, target);
    const { type } = target;
    const migrated = await migrate(answer, target);
    fragments.push({
      ...answer,
      ...migrated,
      name,
      under: type,
      isWhole: areWhole || type.validate(migrated.data).ok,
    });
  }
  return groupAnswers(fragments).map((group) => {
    const { under: type } = group[0];
    const oldest = Math.min(...group.map((answer) => answer.type.version));
    return {
      type,
      ...mergeAnswers(group),
      ...(oldest < type.version && { asked: { name: type.name, version: oldest } }),
      parts: group.flatMap(({ part }) => parts[part] ?? []),
    };
  });
}

/** The active version, unless an answer needs the one that waits for review. */
async function targetFor(
  core: StoreCore,
  snapshot: Snapshot,
  name: string,
  answers: readonly PartAnswer[],
): Promise<Target> {
  const { manifest } = snapshot;
  const own = answers.filter(({ type }) => type.name === name);
  const isHeld = own.some(({ type }) => findVersion(manifest, name, type.version)?.status === "draft");
  const version = (isHeld ? undefined : activeVersion(manifest, name)) ?? headVersion(manifest, name);
  if (version === undefined || !own.every((answer) => isUsable(manifest, answer)))
    throw new VersionConflict(`A version of ${name} was withdrawn while the document was read`);
  return { type: await loadOutputType(core, snapshot, version), migrators: new Migrators(snapshot, name) };
}

async function migrate(
  answer: PartAnswer,
  { type, migrators }: Target,
): Promise<Pick<PartAnswer, "data" | "doubts">> {
  const { steps, migrate: run } = await migrators.between(answer.type.version, type.version);
  if (steps.length === 0) return answer;
  const doubts = answer.doubts?.map((doubt) => ({
    ...doubt,
    path: toPointer(followPath(parsePointer(doubt.path), steps) ?? []),
  }));
  try {
    return { data: run(structuredClone(answer.data)), doubts };
  } catch (error) {
    // Validation then says what does not fit, and the part is asked again.
    if (codeOf(error) === "migration_failed") return answer;
    throw error;
  }
}
