import { type Command, Option } from "commander";
import { formatIssues, GedankenError } from "../../base/index.js";
import {
  checkCompatibility,
  type Compatibility,
  describeEvolution,
  diffSchemas,
  type Migration,
} from "../../evolution/index.js";
import { toDraft2020 } from "../../schema/index.js";
import { nameIssue, type SchemaObject } from "../../schema/model/index.js";
import {
  coreOf,
  listMappings,
  mappingText,
  migrationBetween,
  type StoredMapping,
  takeSnapshot,
  verdictsBetween,
} from "../../store/index.js";
import {
  currentVersion,
  isOvertaken,
  label,
  type Manifest,
  requireName,
  requireVersion,
  type Version,
} from "../../store/versions/index.js";
import { isVersionNumber, jsonOption, storeOption, type StoreOptions, versionNumber } from "../options.js";
import { oneLine, paint, plain, print, printJson } from "../print.js";
import { readUserData } from "../user-file.js";
import { withStore } from "../with-store.js";

interface Options extends StoreOptions {
  readonly keys: "declared" | "all";
}

interface Comparison {
  readonly title: string;
  readonly older: SchemaObject;
  readonly newer: SchemaObject;
  readonly verdicts: Compatibility;
  readonly isFirst?: boolean;
  readonly reason?: string;
  readonly migration?: Migration;
  /** Those that await review with the newer version. */
  readonly mappings?: readonly StoredMapping[];
}

export function define(command: Command): void {
  command
    .usage("NAME [A [B]] [options]\n       gedanken diff OLDER.json NEWER.json [options]")
    .argument(
      "<name>",
      "a type; alone, it stands for its newest draft or else its active version, beside the version before",
    )
    .argument("[versions...]", "two versions, or one to compare with the version before")
    .addOption(
      new Option("--keys <which>", "the keys that writers are taken to emit")
        .choices(["declared", "all"])
        .default("declared"),
    )
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(diff);
}

async function diff(first: string, rest: readonly string[], options: Options): Promise<void> {
  const comparison =
    nameIssue(first) === undefined
      ? await compareVersions(first, rest, options)
      : await compareFiles([first, ...rest], options);
  const { title, older, newer, verdicts, reason, migration = [] } = comparison;
  const changes = diffSchemas(older, newer);
  if (options.json) return printJson({ changes, ...verdicts, migration });
  print(`${paint("bold", oneLine(title))}${reason ? `  ${oneLine(reason)}` : ""}`);
  if (comparison.isFirst) print("It is a first version, so there is nothing to compare it with.");
  else print(plain(describeEvolution(changes, verdicts)));
  for (const { file, mapping } of comparison.mappings ?? [])
    print(plain(`It comes with ${file}:\n${mappingText(mapping).trimEnd()}`));
  if (migration.length > 0)
    print(
      plain(
        ["Stored records are migrated:", ...migration.map((step) => `- ${JSON.stringify(step)}`)].join("\n"),
      ),
    );
}

async function compareFiles(files: readonly string[], { keys }: Options): Promise<Comparison> {
  const [first, second, ...others] = files;
  if (first === undefined || second === undefined || others.length > 0) throw wrongUse();
  const [older, newer] = [await readSchema(first), await readSchema(second)];
  return {
    title: `${first} → ${second}`,
    older,
    newer,
    verdicts: checkCompatibility(older, newer, { keys }),
  };
}

async function readSchema(file: string): Promise<SchemaObject> {
  const schema = await readUserData(file);
  try {
    return toDraft2020(schema);
  } catch (error) {
    if (!(error instanceof GedankenError)) throw error;
    const { issues } = error;
    throw new GedankenError(
      error.code,
      `${file} is not a schema that can be compared. Mend this:\n${formatIssues(issues)}`,
      { issues },
    );
  }
}

function compareVersions(name: string, numbers: readonly string[], options: Options): Promise<Comparison> {
  if (numbers.length > 2 || !numbers.every(isVersionNumber)) throw wrongUse();
  return withStore(options.store, async (store) => {
    const snapshot = await takeSnapshot(coreOf(store));
    const { manifest } = snapshot;
    const chosen = numbers.map((number) => requireVersion(manifest, name, versionNumber(number)));
    const newer = chosen.pop() ?? latestChange(manifest, name);
    // A first version has nothing before it, and so no changes.
    const older = chosen.pop() ?? requireVersion(manifest, name, newer.base ?? newer.version);
    return {
      title:
        older === newer
          ? label(newer)
          : `${label(older)} → v${newer.version}${newer.status === "draft" ? " (draft)" : ""}`,
      older: (await store.outputType(name, older.version)).jsonSchema,
      newer: (await store.outputType(name, newer.version)).jsonSchema,
      verdicts: await verdictsBetween(snapshot, { older, newer, keys: options.keys }),
      isFirst: older === newer && numbers.length < 2,
      reason: newer.base === older.version || older === newer ? newer.reason : undefined,
      migration: await migrationBetween(snapshot, name, older.version, newer.version),
      mappings: (await listMappings(snapshot)).mappings.filter(
        ({ state, version }) => state === "pending" && version?.name === name && newer.stage === "pending",
      ),
    };
  });
}

/** What a reviewer most likely wants to see. */
function latestChange(manifest: Manifest, name: string): Version {
  const drafts = requireName(manifest, name).filter(
    (version) => version.status === "draft" && !isOvertaken(manifest, version),
  );
  return (
    drafts.findLast((draft) => draft.stage === "pending") ?? drafts.at(-1) ?? currentVersion(manifest, name)
  );
}

function wrongUse(): GedankenError {
  return new GedankenError(
    "invalid_option",
    "Give a type's name with at most two version numbers, or two schema files.",
  );
}
