import { isObject } from "../../base/index.js";
import type { LogEntry } from "./manifest.js";

/** A line of the log, or undefined for anything else. Format 2 wrote a rejection, a merge and a rename as `deactivated`. */
export function toLogEntry(line: unknown): LogEntry | undefined {
  if (!isObject(line) || typeof line.time !== "string" || typeof line.event !== "string") return undefined;
  const { rejected, ...entry } = line as unknown as LogEntry & { readonly rejected?: true };
  if (entry.event !== "deactivated") return entry;
  if (entry.mergedInto === undefined) return rejected ? { ...entry, event: "rejected" } : entry;
  const isRenamed = entry.versions?.every(({ formerly }) => formerly?.at(-1)?.name === entry.name);
  return { ...entry, event: isRenamed ? "renamed" : "merged" };
}
