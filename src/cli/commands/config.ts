import { type Command, InvalidArgumentError, Option } from "commander";
import { coreOf, takeSnapshot } from "../../store/index.js";
import {
  COMPATIBILITY_RULES,
  type GateSettings,
  REVIEW_RULES,
  versionsOf,
} from "../../store/versions/index.js";
import { jsonOption, storeOption, type StoreOptions } from "../options.js";
import { oneLine, paint, print, printJson, progress, table } from "../print.js";
import { withStore } from "../with-store.js";

export function define(command: Command): void {
  command
    .argument("[name]", "one type; by default, all")
    .addOption(
      new Option("--compatibility <rule>", "what a new version owes to consumers outside the store").choices(
        COMPATIBILITY_RULES,
      ),
    )
    .addOption(
      new Option("--review <rule>", "which of the agents' versions wait for a person").choices(REVIEW_RULES),
    )
    .option("--frozen [true|false]", "stop agents from changing the type", trueOrFalse)
    .option("--no-frozen", "let agents change it again")
    .option("--keep-text [true|false]", "keep each document's text, by which values are located", trueOrFalse)
    .option("--no-keep-text", "keep none from now on")
    .option(
      "--promote-after <n>",
      "keep a new fact in extras until this many documents have it; 0 is off",
      wholeNumber,
    )
    .option(
      "--key <pointers>",
      'the fields that say which thing a record is about, as in /vendor,/number; "" is none',
      pointerList,
    )
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(configure);
}

function configure(
  name: string | undefined,
  { store: location, json, ...changes }: StoreOptions & Partial<GateSettings>,
): Promise<void> {
  return withStore(location, async (store) => {
    await store.configure(changes, name);
    const { manifest } = await takeSnapshot(coreOf(store));
    if (name !== undefined && versionsOf(manifest, name).length === 0)
      progress(`There is no type named ${name} yet.`);
    if (json) return printJson(await store.settings(name));
    const scopes = name === undefined ? [undefined, ...Object.keys(manifest.settings.byName)] : [name];
    const rows = [];
    for (const scope of scopes) {
      const { compatibility, review, frozen, promoteAfter, key = [] } = await store.settings(scope);
      rows.push([
        oneLine(scope ?? "(all types)"),
        compatibility,
        review,
        String(frozen),
        String(promoteAfter || "off"),
        oneLine(key.join(",")),
      ]);
    }
    print(
      table([
        ["NAME", "COMPATIBILITY", "REVIEW", "FROZEN", "PROMOTE AFTER", "KEY"].map((title) =>
          paint("bold", title),
        ),
        ...rows,
      ]),
    );
  });
}

function trueOrFalse(value: string): boolean {
  if (value === "true" || value === "false") return value === "true";
  throw new InvalidArgumentError("Give true or false, and put the type's name before the options.");
}

function wholeNumber(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a whole number, or 0 for off.");
}

/** The first slash may be left out, as in `gedanken records`. */
function pointerList(value: string): string[] {
  return value.split(",").flatMap((field) => (field.trim() ? field.trim().replace(/^\/?/, "/") : []));
}
