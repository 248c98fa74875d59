import { copyJson, EVERY_ITEM, scalarsOf, toPointer } from "../../base/index.js";
import {
  compileMigration,
  declares,
  listFields,
  type MigrationStep,
  Outline,
  pathAfter,
  type SchemaChange,
} from "../../evolution/index.js";
import { tolerating } from "../modules/migrators.js";
import { journalRecords } from "../records/journal-records.js";
import { RecordReader } from "../records/record-reader.js";
import type { Snapshot } from "../snapshot.js";
import type { Version } from "../versions/manifest.js";
import { changesBetween } from "./changes-between.js";

const MAX_FIELDS_COMPARED = 5000;

/** The other steps only rearrange values, or add some. */
const MAY_LOSE: ReadonlySet<MigrationStep["op"]> = new Set(["remove", "map", "scale", "convert"]);

/** Whether some value of a stored record would be gone or changed under the draft, which has passed the replay. */
export async function losesValues(snapshot: Snapshot, draft: Version, base: Version): Promise<boolean> {
  const steps = [...(await undeclaredFields(snapshot, draft, base)), ...draft.migration];
  if (!steps.some(({ op }) => MAY_LOSE.has(op))) return false;
  const stages = steps.map((step) => ({ mayLose: MAY_LOSE.has(step.op), migrate: compileMigration([step]) }));
  const textOf = (data: unknown): string => JSON.stringify(scalarsOf(data).map(String));
  const reader = await RecordReader.for(snapshot, base);
  for await (const batch of journalRecords(snapshot, draft.name, "live")) {
    for (const record of batch) {
      let data = copyJson((await reader.fit(record)).data);
      for (const { mayLose, migrate } of stages) {
        const before = mayLose && textOf(data);
        data = tolerating(data, migrate);
        if (mayLose && before !== textOf(data)) return true;
      }
    }
  }
  return false;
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
