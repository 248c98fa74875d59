import { type Database, digest, NamedLocks, type Query, Tables } from "../../store/backends/index.js";
import type { HeldSession, SessionBackend } from "./session-backend.js";

/** Sessions as rows of `gedanken.sessions`, beside a store's tables or on their own. */
export function postgresSessions(database: Database): SessionBackend {
  const tables = new Tables(database);
  const locks = new NamedLocks(database);
  return {
    read: (id) => sessionRow(tables.read, id).read(),
    async hold(id, signal, work) {
      await tables.prepare();
      return locks.hold(`session ${id}`, signal, (query) => work(sessionRow(query, id)));
    },
    close: () => database.close(),
  };
}

function sessionRow(query: Query, id: string): HeldSession {
  const key = digest(id);
  return {
    async read() {
      const rows = await query<{ session: string }>(
        "select session from gedanken.sessions where id_digest = $1",
        [key],
      );
      return rows[0]?.session;
    },
    async write(text) {
      await query(
        `insert into gedanken.sessions (id_digest, id, session, updated_at) values ($1, $2, $3, now())
         on conflict (id_digest) do update set session = excluded.session, updated_at = excluded.updated_at`,
        [key, JSON.stringify(id), JSON.stringify(text)],
      );
    },
    async remove() {
      await query("delete from gedanken.sessions where id_digest = $1", [key]);
    },
  };
}
