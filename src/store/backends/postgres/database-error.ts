import { codeOf, GedankenError, messageOf } from "../../../base/index.js";

/** The server is away, restarting or full of clients, or it ended the transaction: SQLSTATE classes and codes. */
const PASSING_STATE = /^(08|40|57P0[1235]|53300|25P03)/;

/** By `statement_timeout`, which counts the wait for a lock, by `lock_timeout`, or by `transaction_timeout`. */
const TIMED_OUT = new Set(["57014", "55P03", "25P04"]);

/** The driver's own complaints about a password, TLS or a certificate's file, which carry no code of their own. */
const WRONG_SETTING = /SASL|SSL|certificate|, open '/;

/** What the driver threw, as an error that says what to do. Only `database_unreachable` can pass by itself. */
export function databaseError(error: unknown, location: string): GedankenError {
  if (error instanceof GedankenError) return error;
  const options = { cause: error };
  // A name with several addresses fails with an AggregateError, which has no message of its own.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  const state = error instanceof Error && "severity" in error ? codeOf(error) : undefined;
  if (state === undefined ? !WRONG_SETTING.test(cause) : PASSING_STATE.test(state)) {
    return new GedankenError(
      "database_unreachable",
      `Cannot reach ${location} (${cause}). Check the URL's host and port, and that the server is running.`,
      options,
    );
  }
  if (TIMED_OUT.has(state ?? "")) {
    return new GedankenError(
      "database_unreachable",
      `${location} gave up on a query (${cause}). Try again and, if it lasts, raise that time-out for the role.`,
      options,
    );
  }
  if (state === "53100") {
    return new GedankenError(
      "disk_full",
      `There is no room to write in ${location}. What was stored is intact; free some space and try again.`,
      options,
    );
  }
  return new GedankenError(
    "store_unavailable",
    `Cannot use ${location} (${cause}). ${advice(state)}`,
    options,
  );
}

function advice(state: string | undefined): string {
  switch (state) {
    case undefined:
    case "28000":
    case "28P01":
      return "Check the URL's user, password, sslmode and certificates.";
    case "3D000":
      return "Create the database first, as with `createdb`.";
    case "42501":
      return "Grant the role its rights on the store's schema (by default gedanken) and, for the queue, on gedanken_queue, or connect as another.";
    case "25006":
      return "Write to the primary server, as a role that may write.";
    case "22P05":
      return "Use a database whose encoding is UTF8.";
    default:
      return "The server's log says more.";
  }
}
