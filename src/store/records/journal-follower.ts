import { Mutex } from "../../base/index.js";
import type { Journal, JournalCursor, Reader } from "../backends/backend.js";
import { withJournal } from "../backends/journals.js";

interface Following<State> {
  readonly start: () => State;
  /** Adds the entries from `cursor` on, which it advances. */
  readonly add: (journal: Journal, state: State, cursor: JournalCursor) => Promise<unknown>;
  /** Whether the state so far will do. If not, the journal is read from its start. */
  readonly keeps?: (state: State) => boolean;
}

/** Keeps a state that is computed from the journal up to date, by reading only the new entries until the journal is rewritten. */
export class JournalFollower<State> {
  readonly #updates = new Mutex();
  #last: { generation: string; cursor: JournalCursor; state: State } | undefined;

  read(reader: Reader, { start, add, keeps = () => true }: Following<State>): Promise<State> {
    return this.#updates.run(() =>
      withJournal(reader, "records", async (journal) => {
        const { generation, end } = journal;
        const last = this.#last;
        const isValid = last?.generation === generation && last.cursor.position <= end && keeps(last.state);
        const next = isValid ? last : { generation, cursor: { position: 0, line: 0 }, state: start() };
        // Kept only if the read goes well, since a failed one may have added part of a batch.
        this.#last = undefined;
        await add(journal, next.state, next.cursor);
        this.#last = next;
        return next.state;
      }),
    );
  }
}
