import type { Command } from "commander";
import { coreOf, type PromoteOptions, promoteType, type Promotion } from "../../store/index.js";
import { jsonOption, storeOption, type StoreOptions } from "../options.js";
import { count, oneLine, print, printJson } from "../print.js";
import { withStore } from "../with-store.js";

export function define(command: Command): void {
  command
    .argument("<name>", "the type")
    .requiredOption("--to <location>", "the store that gets its versions: a folder or a postgres:// URL")
    .option("--dry-run", "put the versions through that store's gate, and write nothing")
    .option("--without-rules", "promote only what JSON Schema can state, as a Postgres store needs")
    .option("--drop-edits", "go ahead although that store's module has hand edits that this one lacks")
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(promote);
}

function promote(name: string, options: StoreOptions & PromoteOptions & { to: string }): Promise<void> {
  const { dryRun = false, withoutRules, dropEdits } = options;
  return withStore(options.store, (from) =>
    withStore(options.to, async (to) => {
      const stores = { source: coreOf(from), target: coreOf(to) };
      const promotion = await promoteType(name, stores, { dryRun, withoutRules, dropEdits });
      if (options.json) printJson({ ...promotion, dryRun });
      else print(describePromotion(promotion, oneLine(stores.target.location), dryRun));
    }),
  );
}

function describePromotion(
  { name, versions, mappings, active, unmerged }: Promotion,
  target: string,
  dryRun: boolean,
): string {
  const lines = versions.map(({ from, version, reason, migration, withoutRules, unjudged }) => {
    const notes = [
      from !== version && `v${version} there`,
      migration.length > 0 && `a migration of ${count(migration.length, "step")}`,
      withoutRules && "without its rules",
      unjudged && "no records there to judge it by",
    ].filter(Boolean);
    return `${name} v${from}  ${oneLine(reason)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`.trimEnd();
  });
  const promoted = [
    versions.length > 0 && count(versions.length, "version"),
    mappings.length > 0 && count(mappings.length, "mapping"),
  ]
    .filter(Boolean)
    .join(" and ");
  const outcome =
    promoted === ""
      ? `${target} is up to date, at ${name} v${active}.`
      : dryRun
        ? `${promoted} would pass the gate of ${target}. Nothing was written.`
        : `Promoted ${promoted}. ${name} v${active} is now active in ${target}.`;
  const advice = unmerged.map(
    (other) =>
      `That store still has ${other} apart. Run \`gedanken merge ${other} --into ${name}\` there too.`,
  );
  return [...lines, ...mappings.map((file) => oneLine(file)), outcome, ...advice].join("\n");
}
