// Law 8 for `sync`: after any steps since the last one, the tables say what `records()` says.
import { syncRecords } from "gedanken";
import { expect } from "vitest";
import { sql } from "../support/postgres.js";
import { recordsOf } from "../support/store.js";
import { spell } from "./shapes.js";

/** The database that the worlds sync to, while there is a server. */
export const syncTarget = { url: undefined };

export async function syncAndCompare(world, random) {
  const { url: to } = syncTarget;
  if (to === undefined) return;
  const { store, name, reference } = world;
  if (!world.hasSynced) await sql(to, "drop schema if exists synced cascade");
  const options = { to, schema: "synced", drop: random.chance(0.3) };
  const { unused } = await syncRecords(store, name, options);
  const { shape } = reference.active;
  const [customer, lines] = ["customer", "lines"].map((field) => spell(shape, field)[0].slice(1));
  if (!world.hasSynced)
    await sql(
      to,
      `create view synced.mine as select _id, ${customer} as who, item from synced.${name} join synced.${name}_${lines} using (_id)`,
    );
  world.hasSynced = true;

  const read = async (table) =>
    (await sql(to, `select to_json(t) as row from synced.${table} t`)).map(({ row }) => row);
  const fieldsOf = (row) =>
    Object.fromEntries(Object.entries(row).filter(([key, value]) => !key.startsWith("_") && value !== null));
  const items = (await read(`${name}_${lines}`)).sort((a, b) => a._index - b._index);
  const found = (await read(name)).map((row) => ({
    id: row._id,
    data: { ...fieldsOf(row), [lines]: items.filter(({ _id }) => _id === row._id).map(fieldsOf) },
    beside: [row._source, row._version, row._extras, row._other, row._confirmed, row._corrected],
  }));
  const records = await recordsOf(store, name);
  const expected = records.map(
    ({ id, data, source, version, extras = null, confirmed, corrections = [] }) => ({
      id,
      data: { [lines]: [], ...data },
      beside: [
        source,
        version,
        extras,
        null,
        confirmed !== undefined,
        corrections.some(({ unplaced }) => !unplaced),
      ],
    }),
  );
  const sorted = (rows) =>
    rows.map((row) => [row.id ?? `${row._id} ${row.item}`, row]).sort(([a], [b]) => a.localeCompare(b));
  expect(sorted(found)).toEqual(sorted(expected));
  // The view was made on the first names of its tables and columns. It also shows that no item is left without its record.
  const shown = expected.flatMap(({ id, data }) =>
    data[lines].map(({ item }) => ({ _id: id, who: data[customer], item })),
  );
  expect(sorted(await read("mine"))).toEqual(sorted(shown));
  expect(items).toHaveLength(shown.length);
  if (options.drop) expect(unused).toEqual([]);
  expect(await syncRecords(store, name, options)).toMatchObject({ written: 0, deleted: 0, changes: [] });
}
