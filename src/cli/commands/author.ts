import type { Command } from "commander";
import { invalidOption } from "../../base/index.js";
import { formatWarnings } from "../../schema/index.js";
import { adopt, authorDraft, coreOf } from "../../store/index.js";
import { currentPerson, label } from "../../store/versions/index.js";
import { commandLine } from "../command-line.js";
import { jsonOption, reasonOption, storeOption, type StoreOptions } from "../options.js";
import { plain, print, printJson, progress } from "../print.js";
import { readMigration } from "../read-migration.js";
import { readUserData } from "../user-file.js";
import { withStore } from "../with-store.js";
import { describeActivation } from "./activate.js";

interface Options extends StoreOptions {
  readonly reason?: string;
  readonly migration?: string;
  readonly activate?: true;
  readonly export?: string;
  readonly withoutRules?: true;
}

export function define(command: Command): void {
  command
    .argument("<name>", "the type, in snake_case")
    .argument(
      "<file>",
      "its JSON Schema, as JSON or YAML (- for standard input), or a .ts or .js file with its Zod schema",
    )
    .option("--export <name>", "the Zod schema to adopt, where the file exports several")
    .option("--without-rules", "adopt only what JSON Schema can state, as a Postgres store needs")
    .addOption(reasonOption())
    .option("--migration <file>", "the steps that make stored records fit: a file, or the JSON itself")
    .option("--activate", "take the draft through the gate at once")
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(author);
}

async function author(name: string, file: string, options: Options): Promise<void> {
  const { export: exported, withoutRules } = options;
  const isCode = /\.[cm]?[jt]s$/i.test(file);
  if (!isCode && (exported ?? withoutRules) !== undefined)
    throw invalidOption(
      "--export and --without-rules are for a .ts or .js file with a Zod schema. Leave them out.",
    );
  const schema = isCode ? undefined : await readUserData(file);
  const migration = await readMigration(options.migration);
  await withStore(options.store, async (store) => {
    const proposal = { name, migration, reason: options.reason ?? "", actor: currentPerson() };
    const { version, warnings, isExisting } = isCode
      ? await adopt(coreOf(store), { ...proposal, file, exported, withoutRules })
      : await authorDraft(coreOf(store), { ...proposal, schema });
    if (warnings.length > 0) progress(plain(`Warnings:\n${formatWarnings(warnings)}`));
    if (version.lostEdits !== undefined) progress(plain(version.lostEdits.message));
    const activation = options.activate && (await store.activate(name, version.version));
    if (options.json) {
      const stored = (await store.list()).find(({ file }) => file === version.file);
      return printJson({ ...stored, warnings });
    }
    if (activation) return print(describeActivation(activation));
    if (version.status === "active") return print(`That is ${label(version)}, which is active already.`);
    const made = isExisting
      ? `That is the draft ${label(version)}.`
      : `Authored ${label(version)} as a draft.`;
    const next = commandLine(`activate ${name} ${version.version}`, options.store);
    print(`${made} To make it the active version: ${next}`);
  });
}
