import { copyJson, EVERY_ITEM, parsePointer, scalarsOf, startsWith, toPointer } from "../../base/index.js";
import {
  compileMigration,
  declares,
  listFields,
  type Migration,
  type MigrationStep,
  Outline,
  pathAfter,
  type SchemaChange,
} from "../../evolution/index.js";
import { schemaOf } from "../modules/migration-between.js";
import { tolerating } from "../modules/migrators.js";
import { journalRecords } from "../records/journal-records.js";
import { RecordReader } from "../records/record-reader.js";
import type { Snapshot } from "../snapshot.js";
import { ancestry } from "../versions/lineage.js";
import type { Version } from "../versions/manifest.js";
import { changesBetween } from "./changes-between.js";

const MAX_FIELDS_COMPARED = 5000;

/** The other steps only rearrange values, or add some. A `join` can put in any text, and a `split` take any out. */
function mayLose(step: MigrationStep): boolean {
  if (step.op === "split") return /[\p{L}\p{N}]/u.test(step.separator);
  return ["remove", "map", "scale", "convert", "join"].includes(step.op);
}

/** Whether some value of a stored record would be gone or changed under the draft, which has passed the replay. */
export async function losesValues(snapshot: Snapshot, draft: Version, base: Version): Promise<boolean> {
  const steps = [...(await undeclaredFields(snapshot, draft, base)), ...draft.migration];
  const earlier = ancestry(snapshot.manifest, base.name, base.version).flatMap(({ migration }) => migration);
  const outlines = {
    base: new Outline(await schemaOf(snapshot, base)),
    draft: new Outline(await schemaOf(snapshot, draft)),
  };
  const stages = steps.map((step, index) => ({
    migrate: compileMigration([step]),
    stateOf: mayLose(step)
      ? (data: unknown) => JSON.stringify(scalarsOf(data).map(String))
      : refills(step, outlines, [...earlier, ...steps.slice(0, index)]) && JSON.stringify,
  }));
  if (!stages.some(({ stateOf }) => stateOf)) return false;
  const reader = await RecordReader.for(snapshot, base);
  for await (const batch of journalRecords(snapshot, draft.name, "live", "held")) {
    for (const record of batch) {
      let data = copyJson((await reader.fit(record)).data);
      for (const { stateOf, migrate } of stages) {
        const before = stateOf && stateOf(data);
        data = tolerating(data, migrate);
        if (stateOf && before !== stateOf(data)) return true;
      }
    }
  }
  return false;
}

/** Whether the step writes to a field that is there or was renamed, so that whoever reads that field gets another value. */
function refills(
  step: MigrationStep,
  { base, draft }: Record<"base" | "draft", Outline>,
  earlier: Migration,
): boolean {
  if (step.op === "split")
    return step.fields?.some((field) => field !== step.path && declares(base, parsePointer(field))) === true;
  if (step.op !== "default" && step.op !== "move") return false;
  const path = parsePointer(step.op === "move" ? step.to : step.path);
  // Taking a value out of its object, or a name back, changes no meaning.
  if (step.op === "move" && startsWith(parsePointer(step.from), path)) return false;
  const vacates = (other: MigrationStep): boolean =>
    other.op === "move" &&
    other.from === toPointer(path) &&
    !startsWith(parsePointer(other.to), parsePointer(other.from)) &&
    !(step.op === "move" && other.to === step.from);
  // Two fields that hold one fact become one.
  const unites = step.op === "move" && !declares(draft, parsePointer(step.from));
  return (declares(base, path) && !unites) || earlier.some(vacates);
}

/** An open object keeps a value whose field is dropped, but no export or form shows it any more. */
async function undeclaredFields(snapshot: Snapshot, draft: Version, base: Version): Promise<MigrationStep[]> {
  const [older, newer] = [await snapshot.load(base), await snapshot.load(draft)];
  const isDropped = ({ kind }: SchemaChange): boolean => kind === "field_removed";
  if (!changesBetween(older.outputType, newer.outputType).some(isDropped)) return [];
  const outline = new Outline(newer.outputType.jsonSchema);
  return listFields(new Outline(older.outputType.jsonSchema), MAX_FIELDS_COMPARED).fields.flatMap(
    ({ path }) => {
      const after = pathAfter(path, draft.migration);
      if (after === undefined || after.at(-1) === EVERY_ITEM || declares(outline, after)) return [];
      // A nested object that has no fields left has become a dictionary, which is shown whole.
      const isDictionary = after.length > 1 && !outline.at(after.slice(0, -1))?.fields.length;
      return isDictionary ? [] : { op: "remove", path: toPointer(path) };
    },
  );
}
