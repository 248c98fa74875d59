/** Below this, one value more or less can change a verdict. */
const EXACT_UP_TO = 200;

/** A count of values, which a record takes back when it leaves. Only the first can, so that the others cost no memory. */
export class Tally {
  count = 0;

  /** `counted` is the record's list of what to take back. */
  add(counted: Tally[]): void {
    if (this.count++ < EXACT_UP_TO) counted.push(this);
  }
}
