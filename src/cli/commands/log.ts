import type { Command } from "commander";
import { coreOf, type LogEntry, takeSnapshot } from "../../store/index.js";
import { requireName } from "../../store/versions/index.js";
import { jsonOption, storeOption, type StoreOptions } from "../options.js";
import { localTime, oneLine, paint, print, printJson } from "../print.js";
import { withStore } from "../with-store.js";

export function define(command: Command): void {
  command.argument("[name]", "only this type").addOption(storeOption()).addOption(jsonOption()).action(log);
}

function log(name: string | undefined, options: StoreOptions): Promise<void> {
  return withStore(options.store, async (store) => {
    const entries = await store.log(name);
    const { manifest } = await takeSnapshot(coreOf(store));
    if (name !== undefined && !entries.some((entry) => entry.name === name)) requireName(manifest, name);
    if (options.json) return printJson(entries);
    print(entries.length === 0 ? "Nothing has changed yet." : entries.map(describeEntry).join("\n"));
  });
}

function describeEntry(entry: LogEntry, index: number, entries: readonly LogEntry[]): string {
  const { time, author, reason, source, loosened, unjudged } = entry;
  const before = entries[index - 1];
  const isRepeat =
    before?.reason === reason &&
    before.source === source &&
    before.name === entry.name &&
    before.version === entry.version;
  const details = [
    ...(isRepeat ? [] : [reason && `why: ${reason}`, source && `for: ${source}`]),
    loosened && "weakened a rule that the model's answer had failed",
    unjudged && "the gate had no records to judge it by",
  ];
  return [
    `${paint("dim", localTime(time))}  ${paint("bold", oneLine(headline(entry)))}  by ${oneLine(author)}`,
    ...details.flatMap((detail) => (detail ? `    ${oneLine(detail)}` : [])),
  ].join("\n");
}

function headline({ event, name, version, previous, mergedInto, mapping, settings = {} }: LogEntry): string {
  const subject = `${name} v${version}`;
  switch (event) {
    case "authored":
    case "deactivated":
    case "rejected":
      return `${subject} ${event}`;
    case "mapped":
      return `${mapping} leads to ${subject}`;
    case "merged":
      return `${name} merged into ${mergedInto}`;
    case "renamed":
      return `${name} renamed to ${mergedInto}`;
    case "activated":
      return `${subject} activated${previous === undefined ? "" : `, replacing v${previous}`}`;
    case "held_for_review":
      return `${subject} held for review`;
    case "rolled_back":
      return `${name} rolled back${previous === undefined ? "" : ` from v${previous}`} to v${version}`;
    case "configured": {
      const changes = Object.entries(settings).map(([key, value]) => `${key} = ${String(value)}`);
      return `${name ?? "all types"} configured: ${changes.join(", ")}`;
    }
    case "compacted":
    case "repaired":
      return `store ${event}`;
  }
}
