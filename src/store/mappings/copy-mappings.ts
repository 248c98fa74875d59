// Mappings go along with their types, to another store and through a git merge.
import { canonicalJson, GedankenError, parsePointer, toPointer } from "../../base/index.js";
import { pathAfter } from "../../evolution/index.js";
import type { Writer } from "../backends/backend.js";
import { migrationBetween } from "../modules/migration-between.js";
import type { Snapshot } from "../snapshot.js";
import { hasConflictMarkers, readSides } from "../upkeep/git-merge/read-sides.js";
import { requireActive } from "../versions/versions.js";
import { followedBy, type Mapping } from "./mapping.js";
import { faultOf, listMappings, nextMappingFile } from "./stored-mappings.js";

/** The mappings in force of the source's type that the target lacks, as they would lead to its active version. */
export async function mappingsToPromote(
  name: string,
  { origin, target }: { origin: Snapshot; target: Snapshot },
): Promise<{ file: string; mapping: Mapping }[]> {
  const meaning = ({ columns, steps, ask = [], spellings = {} }: Mapping): string =>
    canonicalJson([columns, steps, ask, spellings]);
  const known = new Set((await asOfActive(target, name)).map(({ mapping }) => meaning(mapping)));
  const { version, createdAt: authoredAt } = requireActive(target.manifest, name);
  return (await asOfActive(origin, name, { isOrigin: true })).flatMap(({ file, mapping }) =>
    known.has(meaning(mapping)) ? [] : { file, mapping: { ...mapping, type: name, version, authoredAt } },
  );
}

async function asOfActive(
  snapshot: Snapshot,
  name: string,
  { isOrigin = false } = {},
): Promise<{ file: string; mapping: Mapping }[]> {
  const { mappings, broken } = await listMappings(snapshot);
  if (broken[0] !== undefined) throw new GedankenError("mapping_broken", broken[0].reason);
  const found = [];
  for (const stored of mappings) {
    const { file, mapping, version, state } = stored;
    if (state !== "active" || version?.name !== name) continue;
    const fault = isOrigin && (await faultOf(snapshot, stored));
    if (fault) throw new GedankenError("mapping_broken", fault);
    const since = await migrationBetween(
      snapshot,
      name,
      version.version,
      requireActive(snapshot.manifest, name).version,
    );
    const moved = (pointer: string) =>
      [pathAfter(parsePointer(pointer), since)].flatMap((path) => (path ? toPointer(path) : []));
    const ask = mapping.ask
      ?.map(({ fields, columns }) => ({ fields: fields.flatMap(moved), columns }))
      .filter(({ fields }) => fields.length > 0);
    found.push({ file, mapping: { ...mapping, steps: followedBy(mapping, since), ask } });
  }
  return found;
}

/** Where two branches each added a mapping under one number, the other branch's gets the next. Says what it did. */
export async function separateMappings(writer: Writer, folder: string): Promise<string[]> {
  const texts = new Map(await writer.readMappings());
  const conflicted = [...texts].flatMap(([file, text]) => (hasConflictMarkers(text) ? file : []));
  const sides = conflicted.length > 0 ? readSides(folder) : undefined;
  const repairs = [];
  for (const file of conflicted) {
    const [base, ours, theirs] = [sides?.base, sides?.trunk, sides?.branch].map((side) =>
      side?.read(`mappings/${file}`),
    );
    if (base !== undefined || ours === undefined || theirs === undefined) continue;
    const next = nextMappingFile(file.split(".")[0] ?? "", texts.keys());
    texts.set(next, theirs);
    await writer.saveMapping(next, theirs);
    await writer.saveMapping(file, ours);
    repairs.push(`One branch's mappings/${file} is now mappings/${next}.`);
  }
  return repairs;
}
