import { awaitsReview } from "../../store/versions/index.js";
import type { Command } from "commander";
import { openBackend } from "../../store/backends/index.js";
import {
  allVersions,
  isOvertaken,
  type Manifest,
  requireName,
  toListed,
  type Version,
} from "../../store/versions/index.js";
import { jsonOption, storeOption, type StoreOptions } from "../options.js";
import { localTime, oneLine, paint, print, printJson, table } from "../print.js";

const REASON_LENGTH = 72;

export function define(command: Command): void {
  command.argument("[name]", "only this type").addOption(storeOption()).addOption(jsonOption()).action(list);
}

async function list(name: string | undefined, options: StoreOptions): Promise<void> {
  // The manifest alone: opening the store would load zod, which takes longer than all the rest.
  const backend = openBackend(options.store);
  const manifest = await backend.readManifest().finally(() => backend.close());
  const versions = name === undefined ? allVersions(manifest) : requireName(manifest, name);
  if (options.json) return printJson(versions.map(toListed));
  if (versions.length === 0) {
    return print(
      `${oneLine(backend.location)} has no types yet. Make some with \`gedanken extract FOLDER\`.`,
    );
  }
  const heading = ["NAME", "VERSION", "STATUS", "UPDATED", "REASON"].map((title) => paint("bold", title));
  print(table([heading, ...versions.flatMap((version) => rowsOf(manifest, version))]));
}

function rowsOf(manifest: Manifest, version: Version): string[][] {
  const { name, updatedAt, reason, lastError } = version;
  const row = [
    name,
    `v${version.version}`,
    statusOf(manifest, version),
    localTime(updatedAt),
    oneLine(reason, REASON_LENGTH),
  ];
  return lastError === null
    ? [row]
    : [row, ["", "", "", "", paint("red", oneLine(`last error: ${lastError}`, 2 * REASON_LENGTH))]];
}

function statusOf(manifest: Manifest, version: Version): string {
  if (version.status === "active") return paint("green", "active");
  if (version.status === "inactive")
    return paint("dim", version.stage === "rolled_back" ? "inactive, rolled back" : "inactive");
  if (version.stage === "rejected") return paint("dim", "draft, rejected");
  if (awaitsReview(manifest, version)) return paint("yellow", "draft, awaits review");
  return isOvertaken(manifest, version) ? paint("dim", "draft, overtaken") : paint("yellow", "draft");
}
