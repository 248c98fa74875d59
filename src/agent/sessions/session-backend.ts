/**
 * Where sessions are kept. A session is opaque text that must come back byte for byte.
 * An id is any string that is not empty, of at most 1,024 characters.
 */
export interface SessionBackend {
  /** The session as last written. It does not wait for a holder. */
  read(id: string): Promise<string | undefined>;
  /**
   * Runs `work` once no other process holds the session, and releases it when `work` settles or the process dies.
   * `signal` ends the wait only. Callers in one process already take turns.
   */
  hold<T>(id: string, signal: AbortSignal, work: (held: HeldSession) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Each change is atomic, and durable once it resolves: it stands even if the holder then fails. */
export interface HeldSession {
  read(): Promise<string | undefined>;
  write(text: string): Promise<void>;
  remove(): Promise<void>;
}
