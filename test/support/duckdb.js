import { DuckDBInstance, DuckDBTypeId } from "@duckdb/node-api";

let connection;

/** The rows of a query as plain values, and the type of each column. DuckDB may fetch no extension. */
export async function duckdb(sql, values) {
  connection ??= DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    threads: "1",
  }).then((instance) => instance.connect());
  const reader = await (await connection).runAndReadAll(sql, values);
  const [names, types] = [reader.columnNames(), reader.columnTypes()];
  const byName = (values) => Object.fromEntries(names.map((name, index) => [name, values[index]]));
  return {
    types: byName(types.map((type) => type.alias ?? String(type))),
    rows: reader.getRows().map((row) => byName(row.map((value, index) => plain(value, types[index])))),
  };
}

export const readParquet = (file) => duckdb("select * from read_parquet($1)", [file]);

/** A timestamp becomes a `Date`, and a date its ISO text. */
function plain(value, type) {
  if (value === null) return null;
  if (type.alias === "JSON") return JSON.parse(value);
  switch (type.typeId) {
    case DuckDBTypeId.LIST:
      return value.items.map((item) => plain(item, type.valueType));
    case DuckDBTypeId.STRUCT:
      return Object.fromEntries(
        type.entryNames.map((name, index) => [name, plain(value.entries[name], type.entryTypes[index])]),
      );
    case DuckDBTypeId.BIGINT:
      return Number(value);
    case DuckDBTypeId.DATE:
      return new Date(value.days * 86_400_000).toISOString().slice(0, 10);
    case DuckDBTypeId.TIMESTAMP_TZ:
      return new Date(Number((value.micros - (((value.micros % 1000n) + 1000n) % 1000n)) / 1000n));
    default:
      return value;
  }
}
