import { GedankenError } from "../../base/index.js";
import { Database, databaseError, type Query } from "../../store/backends/index.js";

/** The wait for another sync counts against no time-out. Afterwards nothing is sent while the store is read. */
const BEGIN = `begin isolation level read committed; set local statement_timeout = 0; set local lock_timeout = 0;
  select pg_advisory_xact_lock(hashtext('gedanken sync'));
  set local statement_timeout = default; set local lock_timeout = default;
  set local idle_in_transaction_session_timeout = '1h'`;

/**
 * Runs `work` in one transaction, while no other sync of the database runs. It is not a store's transaction, which would
 * hold up this process's writes to a store in the same database.
 */
export async function inTransaction<T>(url: string, work: (query: Query) => Promise<T>): Promise<T> {
  const database = new Database(url);
  let connection;
  try {
    const { query: unexplained } = (connection = await database.connect());
    const query: Query = (sql, values) =>
      unexplained<never>(sql, values).catch((error: unknown) => {
        throw explained(error, database.location);
      });
    await query(BEGIN);
    const result = await work(query);
    await query("commit");
    return result;
  } finally {
    // Closing the connection rolls back what is not committed.
    connection?.release(true);
    await database.close();
  }
}

/** The advice that a store gets would mislead here. The server's detail names the view or constraint that is in the way. */
function explained(cause: unknown, location: string): GedankenError {
  const error = databaseError(cause, location);
  if (error.code !== "store_unavailable") return error;
  const { message, detail } = cause as Error & { detail?: string };
  return new GedankenError(
    "sync_refused",
    `${location} refused the sync, and nothing was changed: ${message}${detail ? ` (${detail})` : ""}. Grant the role its rights, or drop what is in the way and make it again afterwards. --dry-run shows the SQL.`,
    { cause },
  );
}
