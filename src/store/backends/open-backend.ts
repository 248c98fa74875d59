import { GedankenError } from "../../base/index.js";
import type { Backend } from "./backend.js";
import { FilesBackend } from "./files/files-backend.js";
import { isPostgresUrl, MEMORY_LOCATION, refuseSchema } from "./location.js";
import { MemoryBackend } from "./memory/memory-backend.js";
import { Database } from "./postgres/database.js";
import { PostgresBackend } from "./postgres/postgres-backend.js";

/** Touches nothing until the first read or write. */
export function openBackend(location: string, schema?: string): Backend {
  if (typeof location === "string" && isPostgresUrl(location))
    return new PostgresBackend(new Database(location, undefined, schema));
  refuseSchema(schema);
  if (location === MEMORY_LOCATION) return new MemoryBackend();
  if (typeof location !== "string" || location === "" || /^[a-z][a-z0-9+]+:\/\//i.test(location)) {
    // The location stays out of the message, since a URL may hold a password.
    throw new GedankenError(
      "invalid_option",
      `A store is a folder, a postgres:// URL or ${MEMORY_LOCATION}. Give one of those.`,
    );
  }
  return new FilesBackend(location);
}
