import { once } from "node:events";
import type { Command } from "commander";
import { parsePointer, showValue, valueAt } from "../../base/index.js";
import { type Doubt, rankByDoubts, type RecordFilter, selectRecords } from "../../dataset/index.js";
import { coreOf, listTombstones, type RecordView, toStoreRecord } from "../../store/index.js";
import { loadVerifiers } from "../load-verifiers.js";
import {
  jsonOption,
  type ModelOptions,
  positiveInteger,
  storeOption,
  type StoreOptions,
  verifierOption,
} from "../options.js";
import { localTime, oneLine, paint, print, printJson, progress } from "../print.js";
import { withStore } from "../with-store.js";
import { describeDoubt } from "./show-record.js";
import { typedValues } from "./typed-value.js";

const DATA_LENGTH = 100;
const MAX_DOUBTS = 3;

interface Options extends StoreOptions, RecordFilter, Pick<ModelOptions, "verifier"> {
  readonly doubts?: true;
  readonly erased?: true;
  readonly limit?: number;
}

export function defineList(command: Command): void {
  command
    .argument("<name>", "the type")
    .option("--source <path>", "only those from this document, file or folder")
    .option(
      "--where <pointer=value>",
      "only those with this value, as in /lines/*/sku=A1; may be repeated",
      typedValues,
    )
    .option("--doubts", "only those with a value to look at, the most doubtful first")
    .addOption(verifierOption().implies({ doubts: true }))
    .option("--corrected", "only those that a person has corrected")
    .option("--held", "the answers that wait for a review, in place of the records")
    .option("--excluded", "those that a person has excluded, in place of the others")
    .option("--erased", "the tombstones of erased records, in place of the records")
    .option("--limit <n>", "at most this many", positiveInteger)
    .addOption(storeOption())
    .addOption(jsonOption())
    .action((name: string, options: Options) => (options.erased ? listErased : list)(name, options));
}

/** Unless they are ranked, records are printed as they are read, so that memory stays flat. */
function list(name: string, options: Options): Promise<void> {
  return withStore(options.store, async (store) => {
    const core = coreOf(store);
    const selected = selectRecords(core, name, options);
    const listed = options.doubts
      ? await rankByDoubts(core, name, selected, await loadVerifiers(options.verifier))
      : selected;
    let count = 0;
    for await (const each of listed) {
      const { record, doubts } = "record" in each ? each : { record: each, doubts: undefined };
      const text = options.json
        ? `${count === 0 ? "[" : ","}\n  ${JSON.stringify({ ...toStoreRecord(record), ...(doubts && { doubts }) })}`
        : doubts
          ? doubtedLines(record, doubts)
          : lineOf(record);
      if (!process.stdout.write(text)) await once(process.stdout, "drain");
      if (++count === options.limit) break;
    }
    if (options.json) process.stdout.write(count === 0 ? "[]\n" : "\n]\n");
    else if (count === 0)
      progress(`No record of ${oneLine(name)} ${options.doubts ? "that matches has a doubt" : "matches"}.`);
  });
}

async function listErased(name: string, options: Options): Promise<void> {
  const all = await withStore(options.store, (store) => listTombstones(coreOf(store)));
  const tombstones = all.filter((each) => each.name === name).slice(0, options.limit);
  if (options.json) printJson(tombstones);
  else if (tombstones.length === 0) progress(`No record of ${oneLine(name)} has a tombstone.`);
  else
    print(
      tombstones
        .map(({ id, createdAt }) => `${paint("bold", id)}  erased ${localTime(createdAt)}`)
        .join("\n"),
    );
}

function doubtedLines({ id, source = "", data }: RecordView, doubts: readonly Doubt[]): string {
  const lines = doubts.slice(0, MAX_DOUBTS).map((doubt) => {
    const value = valueAt(data, parsePointer(doubt.path));
    const subject =
      doubt.path === "" || value === undefined ? doubt.path : `${doubt.path} = ${showValue(value, 40)}`;
    return `  ${[oneLine(subject), describeDoubt(doubt)].filter(Boolean).join("  ")}`;
  });
  if (doubts.length > MAX_DOUBTS) lines.push(`  and ${doubts.length - MAX_DOUBTS} more`);
  return `${[`${paint("bold", id)}  ${oneLine(source)}`, ...lines].join("\n")}\n`;
}

function lineOf({ id, source, data, corrections, issues }: RecordView): string {
  const marks = [corrections && paint("green", "corrected"), issues && paint("red", "does not fit")];
  const cells = [
    paint("bold", id),
    source && oneLine(source),
    ...marks,
    oneLine(JSON.stringify(data), DATA_LENGTH),
  ];
  return `${cells.filter(Boolean).join("  ")}\n`;
}
