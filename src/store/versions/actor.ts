import { userInfo } from "node:os";
import { GedankenError } from "../../base/index.js";
import type { LogEntry, Manifest } from "./manifest.js";
import { settingsFor } from "./settings.js";

/** Who makes a change. Review, freezing and rollbacks bind agents, and not people. */
export interface Actor {
  readonly kind: "person" | "agent";
  readonly name: string;
  /** The document being worked on. */
  readonly source?: string;
}

export function currentPerson(): Actor {
  try {
    return { kind: "person", name: userInfo().username };
  } catch {
    // A container's user id often has no account.
    return { kind: "person", name: "unknown" };
  }
}

export function logEntry(actor: Actor, entry: Omit<LogEntry, "time" | "author" | "source">): LogEntry {
  return { time: new Date().toISOString(), author: actor.name, source: actor.source, ...entry };
}

export function refuseIfFrozen(manifest: Manifest, name: string, actor: Actor): void {
  if (actor.kind === "person" || !settingsFor(manifest, name).frozen) return;
  const fault = manifest.versions.some((version) => version.name === name)
    ? `${name} is frozen: only a person may change it.`
    : `The store is frozen: only a person may add a type such as ${name}.`;
  throw new GedankenError("type_frozen", `${fault} Answer with a type as it is.`);
}
