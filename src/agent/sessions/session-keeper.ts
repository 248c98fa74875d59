import { AsyncLocalStorage } from "node:async_hooks";
import { GedankenError, KeyedMutex } from "../../base/index.js";
import { pendingIn } from "../pauses/pause.js";
import { untilAborted } from "../until-aborted.js";
import type { HeldSession, SessionBackend } from "./session-backend.js";
import type { Session, Sessions } from "./sessions.js";
import { newSession, parseSession, type StoredSession, writeSession } from "./stored-session.js";

const MAX_ID_LENGTH = 1024;

export type SaveSession = (session: StoredSession) => Promise<void>;

interface Hold {
  readonly keeper: SessionKeeper;
  readonly id: string;
  released: boolean;
}

/** The holds of the runs that the running code is part of. */
const enclosing = new AsyncLocalStorage<readonly Hold[]>();

/** The rules of sessions, once, over any back end. */
export class SessionKeeper implements Sessions {
  readonly durable: boolean;
  readonly #backend: SessionBackend;
  /** One for each session in use, so that runs in one process get a session in the order in which they asked. */
  readonly #mutexes = new KeyedMutex();

  constructor(backend: SessionBackend, { durable = true } = {}) {
    this.durable = durable;
    this.#backend = backend;
  }

  async read(id: string): Promise<Session | undefined> {
    checkId(id);
    const text = await this.#backend.read(id);
    if (text === undefined) return undefined;
    const { messages, context, pause } = parseSession(text, id);
    return { messages, context, ...(pause && { paused: { agent: pause.agent, pending: pendingIn(pause) } }) };
  }

  delete(id: string): Promise<void> {
    return this.#exclusively(id, new AbortController().signal, (held) => held.remove());
  }

  close(): Promise<void> {
    return this.#backend.close();
  }

  /** Runs `work` on the session, which nobody else can change until it settles. */
  hold<T>(
    id: string,
    signal: AbortSignal,
    work: (session: StoredSession, save: SaveSession) => Promise<T>,
  ): Promise<T> {
    return this.#exclusively(id, signal, async (held) => {
      const text = await held.read();
      const session = text === undefined ? newSession(id) : parseSession(text, id);
      return work(session, (next) => held.write(writeSession(next)));
    });
  }

  async #exclusively<T>(
    id: string,
    signal: AbortSignal,
    work: (held: HeldSession) => Promise<T>,
  ): Promise<T> {
    checkId(id);
    const outer = enclosing.getStore()?.filter(({ released }) => !released) ?? [];
    if (outer.some((hold) => hold.keeper === this && hold.id === id)) {
      throw new GedankenError(
        "session_busy",
        `The session ${id} is held by the run that this was called from, so it would wait for ever. Use another session, or asTool().`,
      );
    }
    const hold: Hold = { keeper: this, id, released: false };
    const { granted, release } = this.#mutexes.claim(id);
    try {
      await untilAborted(granted, signal);
      return await this.#backend.hold(id, signal, (held) => enclosing.run([...outer, hold], work, held));
    } finally {
      hold.released = true;
      release();
    }
  }
}

function checkId(id: unknown): void {
  if (typeof id === "string" && id !== "" && id.length <= MAX_ID_LENGTH) return;
  throw new GedankenError(
    "invalid_option",
    `Give a session's id as a string of 1 to ${MAX_ID_LENGTH} characters.`,
  );
}
