import { once } from "node:events";
import { extname } from "node:path";
import { type Command, Option } from "commander";
import { formatIssue, invalidOption } from "../../base/index.js";
import { EXPORT_FORMATS, type ExportFormat, exportRecords } from "../../dataset/index.js";
import { coreOf, type StoreRecord } from "../../store/index.js";
import { commandLine } from "../command-line.js";
import { storeOption, type StoreOptions } from "../options.js";
import { count, oneLine, plain, progress } from "../print.js";
import { withStore } from "../with-store.js";
import { writeOut } from "../write-out.js";

const CHUNK_CHARACTERS = 64_000;

interface Options extends StoreOptions {
  readonly format?: ExportFormat;
  readonly out?: string;
  readonly table?: string;
  readonly withSource?: true;
  readonly spans?: true;
}

export function define(command: Command): void {
  command
    .argument("<name>", "the type whose records to export")
    .addOption(
      new Option(
        "--format <format>",
        "JSON Lines, CSV for programs or for Excel, or a workbook; by default as --out ends, or jsonl",
      ).choices(Object.keys(EXPORT_FORMATS)),
    )
    .option("--out <file>", "write this file, instead of standard output")
    .option("--table <pointer>", "export the items of one list, such as /lines, with their records' ids")
    .option(
      "--with-source",
      "add each record's id, source, version, hash, model, time and extras, and the fields never asked for",
    )
    .option("--spans", "like --with-source, and add where each value stands in its document's text")
    .addOption(storeOption())
    .action(run);
}

async function run(
  name: string,
  { store: location, out, format = formatOf(out), ...options }: Options,
): Promise<void> {
  if (format === "xlsx" && out === undefined && process.stdout.isTTY)
    throw invalidOption(`A workbook cannot be shown in a terminal. Add --out ${name}.xlsx.`);
  let misfits = 0;
  let foreign = 0;
  let first: StoreRecord | undefined;
  const onMisfit = (record: StoreRecord): void => {
    misfits++;
    first ??= record;
  };
  await withStore(location, async (store) => {
    const chunks = joinLines(
      exportRecords(coreOf(store), name, { ...options, format, onMisfit, onForeign: () => foreign++ }),
    );
    if (out !== undefined) return writeOut(out, chunks, { store: location });
    for await (const chunk of chunks) {
      const shown = process.stdout.isTTY && typeof chunk === "string" ? plain(chunk) : chunk;
      if (!process.stdout.write(shown)) await once(process.stdout, "drain");
    }
  });
  if (out !== undefined) progress(`Wrote ${oneLine(out)}.`);
  if (foreign > 0)
    progress(
      `Left out ${count(foreign, "record")} of a version that this store does not list, as after a change of git branch.`,
    );
  if (first === undefined) return;
  const example = [first.source, ...(first.issues ?? []).slice(0, 1).map(formatIssue)]
    .filter(Boolean)
    .join(": ");
  progress(
    `Left out ${count(misfits, "record")} not fitting the current version of ${name}, such as ${oneLine(example, 200)}`,
  );
  progress(`Nothing was deleted. To see why: ${commandLine("check", location)}`);
}

function formatOf(file: string | undefined): ExportFormat {
  const ending = extname(file ?? "").toLowerCase();
  return ending === ".xlsx" ? "xlsx" : ending === ".csv" ? "csv" : "jsonl";
}

/** Joins lines, since a write for each would take longer than the export. */
async function* joinLines(pieces: AsyncIterable<string | Uint8Array>): AsyncGenerator<string | Uint8Array> {
  let chunk = "";
  for await (const piece of pieces) {
    if (typeof piece !== "string") yield piece;
    else if ((chunk += piece).length >= CHUNK_CHARACTERS) {
      yield chunk;
      chunk = "";
    }
  }
  if (chunk !== "") yield chunk;
}
