import {
  formatIssues,
  GedankenError,
  isList,
  isObject,
  type JsonObject,
  messageOf,
} from "../../base/index.js";
import type { Context } from "../../capabilities/index.js";
import { filesIn, type Message } from "../../models/index.js";
import type { Conversation } from "../conversation.js";
import { copyIfJson } from "../copy-json.js";
import type { Pause } from "../pauses/pause.js";

/** Format 2 adds `files` to a user's message. */
const FORMAT_VERSION = 2;

/** A session as every back end keeps it. docs/internals/store-format.md describes it, and a change needs a new `formatVersion`. */
export interface StoredSession {
  readonly formatVersion: number;
  readonly id: string;
  readonly messages: readonly Message[];
  readonly prefix?: Conversation["prefix"];
  readonly context: Context;
  /** Each capability's state at the end of the last completed run, by its name. */
  readonly capabilities: JsonObject;
  /** Its context becomes the session's only when the run completes. */
  readonly pause?: Pause & { readonly context: Context };
}

export function newSession(id: string): StoredSession {
  return { formatVersion: FORMAT_VERSION, id, messages: [], context: {}, capabilities: {} };
}

/** A session is written in the oldest format that holds it, so that an earlier release can still share it. */
export function writeSession(session: StoredSession): string {
  return JSON.stringify({ ...session, formatVersion: filesIn(session.messages).length > 0 ? 2 : 1 });
}

/** A session that cannot be read is an error, and is never taken for a new one. */
export function parseSession(text: string, id: string): StoredSession {
  let session: unknown;
  try {
    session = JSON.parse(text);
  } catch (error) {
    throw damaged(id, messageOf(error));
  }
  if (!isObject(session) || typeof session.formatVersion !== "number")
    throw damaged(id, "it has no formatVersion");
  if (session.formatVersion > FORMAT_VERSION) {
    throw new GedankenError(
      "newer_format",
      `The session ${id} has format ${session.formatVersion}, and this gedanken reads format ${FORMAT_VERSION}. Upgrade gedanken.`,
    );
  }
  const { messages, context, capabilities, pause } = session;
  if (!isList(messages) || !messages.every(isMessage)) throw damaged(id, "its messages are not a history");
  if (!isObject(context) || !isObject(capabilities))
    throw damaged(id, "its context or capabilities are missing");
  if (pause !== undefined && !isPause(pause)) throw damaged(id, "its pause is not whole");
  return session as unknown as StoredSession;
}

export function copyContext(context: Context): Context {
  const copy = copyIfJson(context);
  if (copy.ok) return copy.value as Context;
  throw new GedankenError(
    "context_not_json",
    `A session, or a pause, saves the context as JSON:\n${formatIssues(copy.issues)}\nKeep such things in \`metadata\`, which is never saved.`,
    { issues: copy.issues },
  );
}

function isMessage(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { role, texts, parts, results } = value;
  return isList(role === "user" ? texts : role === "assistant" ? parts : role === "tool" && results);
}

function isPause(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { prompt, steps, followUps, usage, limits, context, capabilities } = value;
  const isStep = (step: unknown) => isObject(step) && isObject(step.call) && isObject(step.outcome);
  return (
    typeof prompt === "string" &&
    isList(steps) &&
    steps.every(isStep) &&
    isList(followUps) &&
    [usage, limits, context, capabilities].every(isObject)
  );
}

function damaged(id: string, why: string): GedankenError {
  return new GedankenError(
    "session_damaged",
    `The session ${id} cannot be read: ${why}. Restore it from a backup, or remove it with sessions.delete().`,
  );
}
