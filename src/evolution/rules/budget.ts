/** Ends a check that has done all the work it may. */
export class OutOfBudget extends Error {}

/** Counts work in steps and not in time, so that a verdict is the same on every machine. */
export class Budget {
  #left = 0;

  constructor(steps: number) {
    this.refill(steps);
  }

  refill(steps: number): void {
    this.#left = steps;
  }

  spend(steps = 1): void {
    this.#left -= steps;
    if (this.#left < 0) throw new OutOfBudget("the schemas need more work to compare than one check is allowed");
  }
}
