/** Ends a check that has done all the work it may. */
export class OutOfBudget extends Error {}

/** Counts work in steps and not in time, so that a verdict is the same on every machine. */
export class Budget {
  #left: number;

  constructor(steps: number) {
    this.#left = steps;
  }

  spend(steps = 1): void {
    this.#left -= steps;
    if (this.#left < 0) throw new OutOfBudget("the comparison needs more work than one check is allowed");
  }

  /** Gives the work an allowance of its own, so that it cannot starve what comes after it. */
  apart<T>(steps: number, work: () => T): T {
    const left = this.#left;
    this.#left = steps;
    try {
      return work();
    } finally {
      this.#left = left;
    }
  }
}
