import { codeOf, getField, isObject, isSameJson, valueAt } from "../../base/index.js";
import { isFailure, type Spelling, type Spellings } from "../../documents/index.js";
import { coreOf, type Fillable, isMappingFile, readFillable, type Store } from "../../store/index.js";
import type { ExtractOptions } from "../extract-options.js";
import { RowMapper, type RowRecord } from "./row-mapper.js";
import { viewOf } from "./table-view.js";
import type { RowFailure } from "./table-work.js";
import type { GatheredTable } from "./table.js";
import { mappingFor } from "./work-on-table.js";

/**
 * Why a table's new rows cannot be stored, if they show a spelling under which its recorded rows would read otherwise.
 * `04/03/2026` may have been read with the day first until the file gained `04/13/2026`. Either the records or the new
 * row are then wrong, and only a person knows which.
 */
export async function disputedSpelling(
  table: GatheredTable,
  options: ExtractOptions & { readonly store: Store },
): Promise<string | undefined> {
  const { profile, kept } = table;
  const columns = kept.length > 0 && !options.redo ? profile.spellingsBeyond(kept) : [];
  if (columns.length === 0) return undefined;
  // A broken mapping is reported when the rows are mapped.
  const found = await mappingFor(table, options).catch((error: unknown) => {
    if (codeOf(error) !== "mapping_broken") throw error;
  });
  if (found === undefined) return undefined;
  const core = coreOf(options.store);
  const view = viewOf(table, found.mapping, options);
  const mapper = await RowMapper.open(core, found, view);
  const contrary = await RowMapper.open(core, found, {
    ...view,
    spellings: reversed(view.spellings, columns),
  });
  const stored = await readFillable(core, kept);
  const row = kept.find((each, index) => readsOtherwise(stored[index], mapper.map(each), contrary.map(each)));
  const names = columns.map((name) => JSON.stringify(name)).join(" and ");
  return (
    row &&
    `Its new rows show another date order or decimal mark in ${names} than its recorded rows were read with, such as row ${row.row}. If the new rows are right, give --redo to read all again. If not, mend them.`
  );
}

function reversed(spellings: Spellings, columns: readonly string[]): Spellings {
  const others = columns.map((name): [string, Spelling] => {
    const { decimalMark, dateOrder, ...rest } = getField(spellings, name) ?? {};
    return [
      name,
      {
        ...rest,
        decimalMark: decimalMark === "," ? "." : ",",
        dateOrder: dateOrder === "mdy" ? "dmy" : "mdy",
      },
    ];
  });
  return { ...spellings, ...Object.fromEntries(others) };
}

/** Whether a value that depends on the spelling is not the stored one. Other differences are edits of the mapping. */
function readsOtherwise(
  stored: Fillable | undefined,
  now: RowRecord | RowFailure,
  contrary: RowRecord | RowFailure,
): boolean {
  const [record] = stored?.records ?? [];
  // A row fails where its column now has both spellings, and it was read while the column had one.
  if (record === undefined || !isMappingFile(stored?.model) || isFailure(now)) return false;
  return Object.entries(isObject(record.data) ? record.data : {}).some(([key, value]) => {
    const own = valueAt(now.data, [key]) ?? value;
    return (
      !isSameJson(value, own) && (isFailure(contrary) || !isSameJson(valueAt(contrary.data, [key]), own))
    );
  });
}
