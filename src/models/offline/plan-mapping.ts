import {
  bareKey,
  childPointer,
  fieldsOf,
  GedankenError,
  getField,
  inferKey,
  isSameJson,
  rankAsId,
} from "../../base/index.js";
import type { AnswerTask, TableTask } from "../../capabilities/index.js";
import type { Fields, Value } from "../../documents/content/index.js";
import { bareKeysOf, currencyKey } from "../../documents/index.js";
import {
  chooseType,
  freeName,
  guessKind,
  type KeySet,
  readRows,
  shapeOf,
  sumShapes,
  tellingKeys,
} from "../../documents/profile/index.js";
import { compileMigration, type Migration, type MigrationStep } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { followedBy } from "../../store/index.js";
import type { Message } from "../client/history.js";
import { alignFields, alignShape, keyMatcher } from "./align-fields.js";
import { describeField, reasonForType, reasonForVersion, typeDescription } from "./explain.js";
import type { FieldPath } from "./infer-schema.js";
import { AUTHOR, type PlannedCall, searchHiddenTypes } from "./plan-calls.js";
import { toAnswer } from "./to-answer.js";
import { widenSchema } from "./widen-schema.js";

const MAP_ROWS = "map_rows";

type Target = TableTask["earlier"][number];

/**
 * Maps each column to the field of its name, in the type that is likest the table, which is first written or widened if
 * need be. If an earlier version is liker still, the rows are taken to be in its terms, and go through what people have
 * renamed, scaled and merged since.
 */
export function planMapping(
  task: AnswerTask,
  table: TableTask,
  history: readonly Message[] | undefined,
): PlannedCall[] {
  const { columns, first } = table;
  const { fields: rows, shape } = readRows(table.sample, columns, table.spellings);
  const keys = Object.keys(shape.objects?.fields ?? {});
  const guess = guessKind({ keys: columns, heading: first.sheet, source: first.source });
  const isUsual = (key: string): boolean =>
    2 * (getField(shape.objects?.fields ?? {}, key)?.count ?? 0) >= rows.length;
  const keySet = {
    // Keys that few of a list's items have say little of what it is about.
    keys: keys.filter((key) => columns.includes(key) && (!table.areKeys || isUsual(key))),
    blanks: columns.filter((key) => !keys.includes(key)),
    guess: { ...guess, name: task.successorOf?.(guess.name) ?? guess.name },
  };
  const target = chooseTarget(task, table, keySet, { isFixed: history === undefined });
  const search = target === undefined && history ? searchHiddenTypes(keySet, { task, history }) : [];
  if (search.length > 0) return search;

  const name =
    target?.name ?? freeName(keySet.guess.name, tellingKeys(keySet.keys), new Set(task.types.keys()));
  const { jsonSchema: older, steps: since = [] } = target ?? {};
  const keyFor = keyMatcher(Object.fromEntries([...columns, ...keys].map((key) => [key, true])), older ?? {});
  const moves = [...new Set([...columns, ...keys])].flatMap((column): MigrationStep | [] => {
    const key = keyFor(column);
    return key === column ? [] : { op: "move", from: childPointer("", column), to: childPointer("", key) };
  });
  const steps = followedBy({ columns, steps: moves }, since);
  refuseToReplace(table.inForce, { name, steps });
  const mapping = { tool: MAP_ROWS, input: { name, steps } };
  if (history === undefined) return [mapping];

  const naming = { namedBy: table.areKeys ? "key" : "column" } as const;
  const describe = (path: FieldPath): string => describeColumn(path, table) ?? describeField(path, naming);
  const aligned = alignShape(shape, "column", older ?? {});
  let { schema, widenings } = widenSchema(older, aligned, describe);
  if (since.length > 0) {
    const migrate = compileMigration(since);
    const migrated = rows.flatMap((fields) => {
      try {
        return shapeOf(
          migrate(
            toAnswer(alignFields(fields, { value: fields, namedBy: "column" }, schema), schema, {
              project: false,
            }),
          ) as Value,
        );
      } catch {
        // The trial reports this row.
        return [];
      }
    });
    ({ schema, widenings } = widenSchema(task.types.get(name), sumShapes(migrated), describe));
  }
  const grounds = { source: table.name, others: 0 };
  if (target !== undefined)
    return widenings.length === 0
      ? [mapping]
      : [
          {
            tool: AUTHOR,
            input: { name, json_schema: schema, reason: reasonForVersion(widenings, grounds) },
          },
          mapping,
        ];
  const fields = Object.entries(schema.properties ?? {}).filter(([key]) => table.isCommon(key));
  const json_schema = {
    description: typeDescription(name),
    ...schema,
    ...(fields.length > 0 && { properties: Object.fromEntries(fields) }),
  };
  return [
    {
      tool: AUTHOR,
      input: {
        name,
        json_schema,
        key: ownIdentifier(name, rows, json_schema),
        reason: reasonForType(Object.keys(json_schema.properties ?? {}), grounds),
      },
    },
    mapping,
  ];
}

/** A mapping by column names must not replace one that does more, as a person's or a language model's does. */
function refuseToReplace(inForce: TableTask["inForce"], own: { name: string; steps: Migration }): void {
  const beyondSpelling = (steps: Migration) =>
    steps.filter((step) => step.op !== "move" || bareKey(step.from) !== bareKey(step.to));
  const isAlike = ({ name, steps }: typeof own) =>
    name === own.name && isSameJson(beyondSpelling(steps), beyondSpelling(own.steps));
  if (inForce === undefined || (!inForce.asksModel && isAlike(inForce))) return;
  throw new GedankenError(
    "needs_language_model",
    "The offline model maps columns only by their names, so it cannot extend this table's mapping. Edit the mapping, or choose a language model with --model.",
  );
}

/** The column that is named as the things' own identifier, if it is filled and unique, and does not just count the rows. */
function ownIdentifier(name: string, rows: readonly Fields[], schema: SchemaObject): string[] | undefined {
  // A new type's fields have the columns' names.
  const records = rows.map((fields) => toAnswer(fields, schema, { project: true }));
  const [id] = inferKey(fieldsOf(records, records).fields, name).ids;
  const isOwn = id && rankAsId(id, name) === 2 && !(id.before.includes("1") && id.before.includes("2"));
  return isOwn && rows.length > 1 ? [id.pointer] : undefined;
}

function chooseTarget(
  { types }: AnswerTask,
  { earlier }: TableTask,
  keySet: KeySet,
  { isFixed }: { isFixed: boolean },
): Target | undefined {
  const all = [
    ...earlier.filter(({ name }) => types.has(name)),
    ...Array.from(types, ([name, jsonSchema]) => ({ name, jsonSchema, steps: [] })),
  ];
  const shared = ({ jsonSchema }: Target): number =>
    keySet.keys.filter((key) => bareKeysOf(jsonSchema).has(bareKey(key))).length;
  // Of a type's versions that have as many of the columns, the earliest is what the table's source has always written.
  const likest = new Map<string, Target>();
  for (const each of all)
    if (!likest.has(each.name) || shared(each) > shared(likest.get(each.name)!)) likest.set(each.name, each);
  const name = chooseType(
    keySet,
    new Map(Array.from(likest, ([each, { jsonSchema }]) => [each, jsonSchema])),
  );
  return likest.get(name ?? "") ?? (isFixed ? [...likest.values()][0] : undefined);
}

function describeColumn([key, ...deeper]: FieldPath, { columns, spellings }: TableTask): string | undefined {
  if (deeper.length > 0 || typeof key !== "string") return undefined;
  if (getField(spellings, key)?.unit === "%") return `The document's '${key}' column, in percent.`;
  const amount = columns.includes(key) ? undefined : columns.find((column) => currencyKey(column) === key);
  return amount && `The currency that the '${amount}' column is written in.`;
}
