import type { Command } from "commander";
import { type SyncOptions, syncRecords } from "../../dataset/index.js";
import { tellLeftOut } from "../left-out.js";
import { jsonOption, storeOption, type StoreOptions } from "../options.js";
import { count, oneLine, plain, print, printJson, progress } from "../print.js";
import { withStore } from "../with-store.js";

export function define(command: Command): void {
  command
    .argument("<name>", "the type whose tables to keep")
    .requiredOption("--to <url>", "the database, as postgres://user@host/database")
    .option("--schema <name>", "the Postgres schema for the tables (default: the first on the search path)")
    .option("--drop", "drop the columns and tables that the type no longer has a use for")
    .option("--take-over", "replace the rows of tables that were synced from another store or git branch")
    .option("--dry-run", "print the SQL, and change nothing")
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(run);
}

async function run(
  name: string,
  { store: location, json, ...options }: StoreOptions & SyncOptions,
): Promise<void> {
  const result = await withStore(location, (store) => syncRecords(store, name, options));
  const { records, schema, tables, changes, written, deleted, replaced, unused, sql } = result;
  const rows = `${count(written, "row")} written, ${deleted.toLocaleString("en")} deleted`;
  const place = oneLine(tables.map((table) => `${schema}.${table}`).join(", "));
  if (json) printJson(result);
  else if (sql) {
    for (const statement of sql) print(`${process.stdout.isTTY ? plain(statement) : statement};`);
    progress(`Nothing was changed. A sync would have ${rows}.`);
  } else {
    for (const change of changes) print(oneLine(change, 160));
    print(`Synced ${count(records, "record")} to ${place}: ${rows}.`);
  }
  if (unused.length > 0)
    progress(`Unused, and kept empty: ${oneLine(unused.join(", "), 600)}. To drop them, add --drop.`);
  if (replaced > 0)
    progress(`In ${count(replaced, "row")}, U+FFFD stands for a character that Postgres cannot hold.`);
  tellLeftOut(result, { name, location });
}
