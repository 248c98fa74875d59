import { GedankenError, refuseUnknownOptions } from "../../base/index.js";
import { Database, isPostgresUrl, refuseSchema } from "../../store/backends/index.js";
import { fileSessions } from "./file-sessions.js";
import { memorySessions } from "./memory-sessions.js";
import { postgresSessions } from "./postgres-sessions.js";
import { SessionKeeper } from "./session-keeper.js";
import type { Sessions } from "./sessions.js";

/** Sessions in a folder, in Postgres or, with no location, in memory. Nothing is touched until one is used. */
export function openSessions(
  location?: string,
  options: { readonly schema?: string | undefined } = {},
): Sessions {
  refuseUnknownOptions(options, ["schema"], "openSessions()");
  if (typeof location === "string" && isPostgresUrl(location))
    return new SessionKeeper(postgresSessions(new Database(location, undefined, options.schema)));
  refuseSchema(options.schema);
  if (location === undefined) return new SessionKeeper(memorySessions(), { durable: false });
  if (typeof location !== "string" || location === "" || /^[a-z][a-z0-9+]+:\/\//i.test(location)) {
    // The location stays out of the message, since a URL may hold a password.
    throw new GedankenError(
      "invalid_option",
      "Sessions are kept in a folder or at a postgres:// URL. Give one of those.",
    );
  }
  return new SessionKeeper(fileSessions(location));
}
