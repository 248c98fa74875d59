import type { StopReason } from "../extract-result.js";
import { type Budget, Halted } from "./budget.js";

/** How long answers that are paid for may still take to arrive, once the run is told to stop. */
const GRACE_MS = 5000;

/**
 * One extra task per 8 slots prepares its request or stores its result, so that the model need not wait for that.
 * `paceModels` keeps the requests themselves to the pool's size. Few, since a crash loses the answers not yet stored.
 */
const SLOTS_PER_SPARE = 8;

/** How many tasks may wait aside at once. Each keeps its document in memory, so a large one counts for several. */
const ROOM_ASIDE = 512;

/** Runs tasks side by side. The first error aborts them all; a stop lets them finish. */
export class Pool {
  stopped: StopReason | undefined;
  readonly #size: number;
  readonly #budget: Budget;
  // One controller per task, because Node 20 never frees what `AbortSignal.any` derives from a signal that lives on.
  readonly #running = new Set<AbortController>();
  /** The tasks that have lent their slot, and the resumptions of those among them that want it back. */
  readonly #aside = { tasks: 0, weight: 0, returning: [] as (() => void)[] };
  #beside: AbortController | undefined;
  #failure: { readonly error: unknown } | undefined;
  #grace: NodeJS.Timeout | undefined;
  #wake = (): void => {};

  constructor(size: number, budget: Budget) {
    this.#size = size;
    this.#budget = budget;
  }

  get isOpen(): boolean {
    return this.stopped === undefined && this.#failure === undefined;
  }

  /** Resolves once the task has started, or the pool has closed. A task that is free does not wait for the budget. */
  async start(task: (signal: AbortSignal) => Promise<void>, { isFree }: { isFree: boolean }): Promise<void> {
    while (this.isOpen && !this.#hasRoom(isFree)) await this.#change();
    if (!isFree) this.stopped ??= this.#budget.spent;
    if (!this.isOpen) return;
    const controller = new AbortController();
    this.#running.add(controller);
    void task(controller.signal)
      .catch((error: unknown) =>
        error instanceof Halted ? (this.stopped ??= error.reason) : this.fail(error),
      )
      .finally(() => {
        this.#running.delete(controller);
        this.#readmit();
        this.#wake();
      });
  }

  /** Runs work that takes no slot, and may start tasks. It is aborted and stopped as they are. */
  async beside(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const controller = (this.#beside = new AbortController());
    await work(controller.signal).catch((error: unknown) => {
      if (!(error instanceof Halted)) throw error;
      this.stopped ??= error.reason;
    });
  }

  /** Lets a running task wait for `event` without its slot, which it gets back ahead of new tasks. Throws if the pool has closed. */
  async waitAside(event: Promise<void>, { weight }: { weight: number }): Promise<void> {
    const aside = this.#aside;
    if (aside.weight + weight > ROOM_ASIDE) await event;
    else {
      aside.tasks++;
      aside.weight += weight;
      this.#readmit();
      this.#wake();
      await event;
      await new Promise<void>((resume) => {
        aside.returning.push(resume);
        this.#readmit();
      });
      aside.weight -= weight;
    }
    if (!this.isOpen) throw new Halted(this.stopped ?? "aborted");
  }

  /** The next value, or the end as soon as the pool closes: standard input may stay silent for ever. */
  async next<T>(values: AsyncIterator<T>): Promise<T | undefined> {
    let result: IteratorResult<T> | undefined;
    void values
      .next()
      .then(
        (next) => (result = next),
        (error: unknown) => this.fail(error),
      )
      .finally(() => this.#wake());
    while (this.isOpen && result === undefined) await this.#change();
    return this.isOpen && result?.done === false ? result.value : undefined;
  }

  interrupt(): void {
    this.stopped ??= "aborted";
    this.#grace ??= setTimeout(() => this.#abort(), GRACE_MS);
    this.#wake();
  }

  fail(error: unknown): void {
    this.#failure ??= { error };
    this.#abort();
    this.#wake();
  }

  /** Waits for the last task, and throws the first error. */
  async finish(): Promise<void> {
    while (this.#running.size > 0) await this.#change();
    clearTimeout(this.#grace);
    if (this.#failure !== undefined) throw this.#failure.error;
  }

  #hasRoom(isFree: boolean): boolean {
    const running = this.#running.size - this.#aside.tasks;
    const spare = Math.floor(this.#size / SLOTS_PER_SPARE);
    return running === 0 || (running < this.#size + spare && (isFree || this.#budget.hasRoomBeside(running)));
  }

  #readmit(): void {
    const aside = this.#aside;
    while (aside.returning.length > 0 && (!this.isOpen || this.#hasRoom(false))) {
      aside.tasks--;
      aside.returning.shift()?.();
    }
  }

  #abort(): void {
    for (const controller of [...this.#running, this.#beside]) controller?.abort(new Halted("aborted"));
  }

  #change(): Promise<void> {
    return new Promise((wake) => (this.#wake = wake));
  }
}
