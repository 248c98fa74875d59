import { once } from "node:events";
import { type Command, Option } from "commander";
import { invalidOption } from "../../base/index.js";
import { EXPORT_FORMATS, type ExportOptions, exportRecords } from "../../dataset/index.js";
import { tellLeftOut } from "../left-out.js";
import { storeOption, type StoreOptions } from "../options.js";
import { count, oneLine, plain, progress } from "../print.js";
import { withStore } from "../with-store.js";

interface Options extends StoreOptions, Omit<ExportOptions, "out"> {
  readonly out?: string;
}

export function define(command: Command): void {
  command
    .argument("<name>", "the type whose records to export")
    .addOption(
      new Option("--format <format>", "the kind of file; by default as --out ends, or jsonl").choices(
        Object.keys(EXPORT_FORMATS),
      ),
    )
    .option("--out <file>", "write this file, instead of standard output")
    .option("--table <pointer>", "export the items of one list, such as /lines, with their records' ids")
    .option(
      "--with-source",
      "add each record's id, source, time and extras, and whether it is confirmed, corrected or doubted",
    )
    .option("--spans", "like --with-source, and add where each value stands in its document's text")
    .option("--unique", "keep only the newest record of each key or, without a key, of equal records")
    .addOption(storeOption())
    .action(run);
}

async function run(name: string, { store: location, out, ...options }: Options): Promise<void> {
  const { format } = options;
  if ((format === "xlsx" || format === "parquet") && out === undefined && process.stdout.isTTY)
    throw invalidOption(`That format cannot be shown in a terminal. Add --out ${name}.${format}.`);
  const result = await withStore(location, (store) =>
    exportRecords(store, name, { ...options, out: out ?? toStandardOutput }),
  );
  const { records, duplicates, key } = result;
  if (out !== undefined) progress(`Wrote ${oneLine(out)}, from ${count(records, "record")}.`);
  if (duplicates !== undefined) {
    const left = `Left out ${count(duplicates, "older record")} with the same`;
    progress(
      key
        ? `${left} ${oneLine(key.join(", "))}.`
        : `${left} values. ${name} has no key, so records that differ in any value were all kept. \`gedanken config ${name} --key\` sets one.`,
    );
  }
  tellLeftOut(result, { name, location });
}

async function toStandardOutput(chunks: AsyncIterable<string | Uint8Array>): Promise<void> {
  for await (const chunk of chunks) {
    const shown = process.stdout.isTTY && typeof chunk === "string" ? plain(chunk) : chunk;
    if (!process.stdout.write(shown)) await once(process.stdout, "drain");
  }
}
