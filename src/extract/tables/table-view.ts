import { getField, memoized } from "../../base/index.js";
import type { Spelling, Spellings, Wanted } from "../../documents/index.js";
import type { Mapping } from "../../store/index.js";
import { namesIn } from "./compile-mapping.js";
import type { TableWork } from "./table-work.js";
import type { Table } from "./table.js";

export type TableView = ReturnType<typeof viewOf>;

const FIRST = { dmy: "day", mdy: "month", unclear: "" } as const;

/** The table's columns and how their cells are written. Where the cells are ambiguous, the mapping's `spellings` decide. */
export function viewOf(
  { profile, areKeys }: Table,
  mapping: Pick<Mapping, "columns" | "spellings"> | undefined,
  { dateOrder }: Pick<TableWork, "dateOrder">,
) {
  const { columns } = profile;
  const names = namesIn(mapping ?? { columns }, columns);
  const remembered: Spellings = Object.fromEntries(
    Array.from(names, ([name, mapped]) => [name, getField(mapping?.spellings ?? {}, mapped) ?? {}]),
  );
  const { spellings, notes: own } = profile.spellings(dateOrder, remembered);
  const alone = profile.spellings(dateOrder).spellings;
  const notes = columns.flatMap((name) => {
    const [before, shown] = [getField(remembered, name) ?? {}, getField(alone, name) ?? {}];
    const column = `the column ${JSON.stringify(name)}`;
    if (mapping && shown.unit === "%" && before.unit === undefined && before.percent === undefined)
      return `In ${column}, 7.5% is read as 7.5. The table that its mapping was written for had no percent signs.`;
    const { decimalMark } = getField(spellings, name) ?? {};
    if (decimalMark === "," && shown.decimalMark === undefined)
      return `In ${column}, 1.250 is taken for 1250 and 1,250 for 1.25, as in an earlier table. If that is wrong, edit the mapping's spellings and give --redo.`;
    return shown.dateOrder === "unclear" && before.dateOrder !== undefined
      ? `In ${column}, the ${FIRST[before.dateOrder]} is taken to come first, as in an earlier table. If it does not, give --date-order and --redo.`
      : [];
  });
  const toRemember: Spellings = Object.fromEntries(
    columns.flatMap((name) => {
      const kept = united(getField(remembered, name) ?? {}, getField(spellings, name) ?? {});
      return Object.keys(kept).length > 0 ? [[name, kept] as const] : [];
    }),
  );
  // The mapping is compiled again for each chunk of rows, and finding a column's type takes a pass over the sample.
  const naturalTypes = new Map<string, { wanted: Wanted | undefined }>();
  return {
    columns,
    areKeys,
    names,
    spellings,
    notes: [...own, ...notes],
    toRemember,
    sample: profile.sample,
    spellingOf: (values: readonly string[]) => profile.spellingOf(values, spellings, dateOrder),
    naturalType: (column: string) =>
      memoized(naturalTypes, column, () => ({ wanted: profile.naturalType(column, spellings) })).wanted,
  };
}

/** What a new mapping remembers of a column. Where two tables have disagreed, an ambiguous one could be like either. */
function united(before: Spelling, now: Spelling): Spelling {
  const agreed = <Choice>(one: Choice | undefined, other: Choice | undefined) => {
    const disagree = one !== undefined && other !== undefined && one !== other;
    return disagree ? undefined : (one ?? other);
  };
  const all = {
    decimalMark: agreed(before.decimalMark, now.decimalMark),
    dateOrder: agreed(before.dateOrder, now.dateOrder === "unclear" ? undefined : now.dateOrder),
    unit: before.percent !== undefined && now.unit === "%" ? before.unit : (now.unit ?? before.unit),
    percent: before.percent ?? (before.unit === undefined ? now.percent : undefined),
  };
  return Object.fromEntries(Object.entries(all).filter(([, choice]) => choice !== undefined));
}
