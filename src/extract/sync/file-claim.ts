import { setTimeout as sleep } from "node:timers/promises";
import { lockFile, type StoreCore } from "../../store/index.js";

const POLL_MS = 50;

/**
 * A run's lock on one input file, held while any of its documents is under way. Two runs over one store thereby share
 * the files between them, and pay for each document once.
 */
export class FileClaim {
  readonly #release: () => Promise<void>;
  #users = 1;

  constructor(release: () => Promise<void>) {
    this.#release = release;
  }

  /** Undefined if another run has the file, and still has it once `keepWaiting` says no. */
  static async take(
    core: StoreCore,
    file: string,
    keepWaiting: () => boolean,
  ): Promise<FileClaim | undefined> {
    for (;;) {
      const release = await lockFile(core, file);
      if (release !== undefined) return new FileClaim(release);
      if (!keepWaiting()) return undefined;
      await sleep(POLL_MS);
    }
  }

  /** Keeps the claim until `work` ends too. */
  async during(work: () => Promise<void>): Promise<void> {
    this.#users++;
    try {
      await work();
    } finally {
      await this.leave();
    }
  }

  /** Once all have left, it does nothing. */
  async leave(): Promise<void> {
    if (--this.#users === 0) await this.#release();
  }
}
