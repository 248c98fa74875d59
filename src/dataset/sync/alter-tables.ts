import { commentOn, type ExistingTable, keyColumns } from "./catalog.js";
import type { PlannedTable } from "./plan-tables.js";

interface Named {
  readonly name: string;
  readonly before?: { readonly name: string } | undefined;
}

/** The SQL that turns the existing tables into the planned ones, and that which notes what they are then. */
export function alterTables(
  schema: string,
  existing: readonly ExistingTable[],
  planned: readonly PlannedTable[],
): { changes: string[]; comments: string[] } {
  const at = (table: string): string => quoteName(schema, table);
  // Children first, so that a parent's index does not take the name of one.
  const childrenFirst = planned.toReversed();
  const changes = [
    ...existing
      .filter((table) => !planned.some(({ before }) => before === table))
      .map(({ name }) => `drop table ${at(name)}`),
    ...renames(planned).map(([from, to]) => `alter table ${at(from)} rename to ${quoteName(to)}`),
    ...childrenFirst.flatMap((table) =>
      table.before
        ? columnChanges(table, table.before).map((change) => `alter table ${at(table.name)} ${change}`)
        : `create table ${at(table.name)} (\n  ${definitions(table).join(",\n  ")}\n)`,
    ),
  ];
  const comments = planned
    .filter((table) => !table.before || commentOn(table.before) !== commentOn(table))
    .map((table) => `comment on column ${at(table.name)}._id is ${quoteText(commentOn(table))}`);
  return { changes, comments };
}

export function quoteName(...parts: readonly string[]): string {
  return parts.map((part) => `"${part.replaceAll('"', '""')}"`).join(".");
}

/** The same under any `standard_conforming_strings`. */
export function quoteText(text: string): string {
  return `${text.includes("\\") ? "E" : ""}'${text.replaceAll(/['\\]/g, "$&$&")}'`;
}

function definitions({ depth, columns }: PlannedTable): string[] {
  const keys = keyColumns(depth);
  return [
    ...keys.map((key, index) => `${key} ${index === 0 ? "text" : "integer"}`),
    ...columns.map(({ name, sqlType }) => `${quoteName(name)} ${sqlType}`),
    "_digest bigint",
    `primary key (${keys.join(", ")})`,
  ];
}

function columnChanges({ columns }: PlannedTable, existing: ExistingTable): string[] {
  return [
    ...existing.columns
      .filter((column) => !columns.some(({ before }) => before === column))
      .map(({ name }) => `drop column ${quoteName(name)}`),
    ...renames(columns).map(([from, to]) => `rename column ${quoteName(from)} to ${quoteName(to)}`),
    ...columns.flatMap(({ name, sqlType, before }) => {
      if (before === undefined) return `add column ${quoteName(name)} ${sqlType}`;
      if (before.sqlType === sqlType) return [];
      // The store converts the values, by rules that no cast has, and writes them again. Until then a user's `not null` must hold.
      const canCast = sqlType === "text" || (before.sqlType === "bigint" && sqlType === "numeric");
      return `alter column ${quoteName(name)} type ${sqlType} using ${canCast ? `${quoteName(name)}::${sqlType}` : "null"}`;
    }),
  ];
}

/** Pairs of an old and a new name. One whose old name another takes, as in a swap, steps aside first. */
function renames(things: readonly Named[]): [from: string, to: string][] {
  const [aside, home]: [[string, string][], [string, string][]] = [[], []];
  for (const { name, before } of things) {
    if (before === undefined || before.name === name) continue;
    const isInTheWay = things.some((other) => other.name === before.name);
    const from = isInTheWay ? `_gedanken_${aside.length}` : before.name;
    if (isInTheWay) aside.push([before.name, from]);
    home.push([from, name]);
  }
  return [...aside, ...home];
}
