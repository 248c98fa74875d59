import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { invalidOption } from "../../base/index.js";
import { parseCorrections, requireRecord, type TypedValue } from "../../dataset/index.js";
import {
  confirmRecord,
  coreOf,
  correctRecord,
  excludeRecord,
  type RecordView,
  type StoreCore,
  toStoreRecord,
  withdrawCorrections,
} from "../../store/index.js";
import { jsonOption, reasonOption, storeOption, type StoreOptions } from "../options.js";
import { count, oneLine, print, printJson, progress } from "../print.js";
import { withStore } from "../with-store.js";
import { describeCorrection } from "./show-record.js";
import { pointers, typedValues } from "./typed-value.js";

const MAX_IDS_SHOWN = 100;

interface Options extends StoreOptions {
  readonly reason?: string;
  readonly unset?: readonly string[];
  readonly insert?: true;
  readonly undo?: true;
  readonly yes?: true;
}

export function defineEdits(records: Command): void {
  const subcommand = (name: string, description: string): Command =>
    records
      .command(name)
      .description(description)
      .argument(name === "erase" ? "<id...>" : "<id>", "as `gedanken records list` shows it")
      .addOption(storeOption())
      .addOption(jsonOption());
  subcommand("correct", "Keep your values beside the model's, through every later run.")
    .argument("[pointer=value...]", "as in /total=42; a value is read by its field's type", typedValues)
    .option("--unset <pointer>", "remove this value; may be repeated", pointers)
    .option("--insert", "add a list item before the one that its pointer names, in place of replacing that")
    .addOption(reasonOption())
    .action(correct);
  subcommand("withdraw", "Withdraw corrections, and so bring back the model's values.")
    .argument("[pointer...]", "by default, all", pointers)
    .addOption(reasonOption())
    .action((id: string, paths: string[] | undefined, options: Options) =>
      edit(options, "Withdrawn.", (core) =>
        withdrawCorrections(core, id, { paths: paths?.length ? paths : undefined, reason: options.reason }),
      ),
    );
  subcommand("confirm", "Note that you have checked a record's values.")
    .option("--undo", "take the confirmation back")
    .action((id: string, { undo, ...options }: Options) =>
      edit(options, undo ? "No longer confirmed." : "Confirmed.", (core) =>
        confirmRecord(core, id, { undo }),
      ),
    );
  subcommand("exclude", "Take a record out of the dataset, and keep it.")
    .option("--undo", "put it back")
    .addOption(reasonOption())
    .action((id: string, { undo, reason, ...options }: Options) =>
      edit(options, undo ? "Back in the dataset." : "Excluded.", (core) =>
        excludeRecord(core, id, { undo, reason }),
      ),
    );
  subcommand("erase", "Remove records for good. They are not extracted again.")
    .option("--yes", "do not ask first on a terminal")
    .option("--undo", "lift their tombstones, so that they can be extracted again; it brings nothing back")
    .action((ids: string[], options: Options) => (options.undo ? lift(ids, options) : erase(ids, options)));
}

function correct(id: string, typed: readonly TypedValue[] = [], options: Options): Promise<void> {
  const { reason, insert, unset = [] } = options;
  if (typed.length + unset.length === 0)
    throw invalidOption("Give a correction, as in /total=42, or --unset.");
  return edit(options, "Saved.", async (core) => {
    const values = await parseCorrections(core, await requireRecord(core, id), typed);
    for (const pointer of unset) values[pointer] = undefined;
    return correctRecord(core, id, values, { reason, insert });
  });
}

async function edit(
  options: Options,
  done: string,
  change: (core: StoreCore) => Promise<RecordView>,
): Promise<void> {
  const record = await withStore(options.store, (store) => change(coreOf(store)));
  if (options.json) printJson(toStoreRecord(record));
  else print([...(record.corrections ?? []).map(describeCorrection), done].join("\n"));
  if (record.issues) progress("It does not fit the active version, so exports leave it out.");
}

async function erase(ids: readonly string[], options: Options): Promise<void> {
  const named = ids.length === 1 ? `the record ${oneLine(ids.join())}` : count(ids.length, "record");
  if (!options.yes && process.stdin.isTTY && !(await isAgreed(`Erase ${named} for good?`))) {
    process.exitCode = 1;
    return progress("Nothing was erased.");
  }
  const erasures = await withStore(options.store, (store) => store.eraseRecords(ids));
  if (options.json) return printJson(ids.length === 1 ? erasures[0] : erasures);
  const all = (list: "copies" | "related" | "quotedIn") => [
    ...new Set(erasures.flatMap((each) => each[list])),
  ];
  const [copies, related, quotedIn] = [all("copies"), all("related"), all("quotedIn")];
  print(`Erased ${named}, with earlier states and kept text.`);
  if (copies.length > 0) print(`Exact copies were erased too: ${someOf(copies)}`);
  if (related.length > 0)
    print(`These have the same key or values, and stay unless you erase them: ${someOf(related)}`);
  if (quotedIn.length > 0)
    print(`A value is still quoted in ${quotedIn.join(", ")}. Edit those by hand if it must go too.`);
}

function someOf(ids: readonly string[]): string {
  const more = ids.length > MAX_IDS_SHOWN ? `, and ${ids.length - MAX_IDS_SHOWN} more` : "";
  return ids.slice(0, MAX_IDS_SHOWN).join(" ") + more;
}

async function lift(ids: readonly string[], options: Options): Promise<void> {
  await withStore(options.store, (store) => store.liftTombstones(ids));
  if (options.json) return printJson({ lifted: ids });
  print(
    `Lifted ${count(ids.length, "tombstone")}. The next extract reads their documents; one that has other records needs --redo.`,
  );
}

async function isAgreed(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}
