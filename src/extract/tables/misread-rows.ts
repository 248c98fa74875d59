import { codeOf, getField, isObject, isSameJson, valueAt } from "../../base/index.js";
import {
  findRows,
  type Input,
  isFailure,
  type ReadOptions,
  type Row,
  type Spelling,
  type Spellings,
} from "../../documents/index.js";
import { coreOf, type Fillable, isMappingFile, readFillable, type Store } from "../../store/index.js";
import type { ExtractOptions } from "../extract-options.js";
import type { StoreSync } from "../sync/store-sync.js";
import { RowMapper, type RowRecord } from "./row-mapper.js";
import { viewOf } from "./table-view.js";
import type { RowFailure } from "./table-work.js";
import { type GatheredTable, type Table, TableGatherer } from "./table.js";
import { mappingFor } from "./work-on-table.js";

interface Planning {
  readonly options: ExtractOptions & { readonly store: Store };
  readonly sync: StoreSync;
  readonly reading: ReadOptions & { readonly onNote: (source: string, message: string) => void };
}

/**
 * The recorded rows of a table whose values change, now that new rows show how a column is written. `04/03/2026` may have
 * been read with the day first, as in an earlier table, until the file gained `04/13/2026`.
 */
export async function misreadRows(
  table: GatheredTable,
  input: Input,
  { options, sync, reading }: Planning,
): Promise<Table | undefined> {
  if (table.newlySpelt.length === 0) return undefined;
  // A broken mapping is reported with the new rows, which then are not stored.
  const found = await mappingFor(table, options).catch((error: unknown) => {
    if (codeOf(error) !== "mapping_broken") throw error;
  });
  if (found === undefined) return undefined;
  const core = coreOf(options.store);
  const view = viewOf(table, found.mapping, options);
  const mapper = await RowMapper.open(core, found, view);
  const contrary = await RowMapper.open(core, found, {
    ...view,
    spellings: reversed(view.spellings, table.newlySpelt),
  });
  const misread = await TableGatherer.open();
  for await (const { documents, rows } of findRows(input, { ...reading, onNote: undefined })) {
    const recorded: Row[] = [];
    for (const [index, document] of documents.entries()) {
      const row = rows[index];
      if (row === undefined || isFailure(document) || !table.has(row)) continue;
      const plan = await sync.plan(document);
      if (plan.kind === "skip" && !plan.isErased) recorded.push(row);
    }
    const stored = await readFillable(core, recorded);
    for (const [index, row] of recorded.entries())
      if (readsOtherwise(stored[index], mapper.map(row), contrary.map(row)))
        misread.add(row, { isWanted: true });
  }
  const [again] = misread.take();
  if (again === undefined) return undefined;
  const columns = table.newlySpelt.map((name) => JSON.stringify(name)).join(" and ");
  reading.onNote(
    table.name,
    `New rows show how to read ${columns}. That changes ${again.count} of the earlier rows, which are stored again.`,
  );
  return { ...again, profile: table.profile };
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
  // A row that awaits review has no live record to compare with.
  if (stored === undefined) return !isFailure(now);
  const [record] = stored.records;
  if (record === undefined || !isMappingFile(stored.model)) return false;
  // Where the column now has both orders, the earlier rows were read while it had one.
  if (isFailure(now)) return !now.isMapped && !isFailure(contrary);
  return (["data", "extras"] as const).some((part) =>
    Object.entries(isObject(record[part]) ? record[part] : {}).some(([key, value]) => {
      const own = valueAt(now[part], [key]) ?? value;
      return (
        !isSameJson(value, own) && (isFailure(contrary) || !isSameJson(valueAt(contrary[part], [key]), own))
      );
    }),
  );
}
