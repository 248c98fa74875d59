// Where a store keeps its bytes. A door of its own, because it does not load Zod.
export { digest } from "./digest.js";
export { diskError } from "./files/disk-error.js";
export { OWNER_ONLY, replaceFile, syncFolder } from "./files/durable.js";
export { acquireLock } from "./files/lock.js";
export { readIfPresent } from "./files/read-file.js";
export { format1Position } from "./format-1.js";
export { DEFAULT_LOCATION, isPostgresUrl, refuseSchema } from "./location.js";
export { openBackend } from "./open-backend.js";
export { databaseError } from "./postgres/database-error.js";
export { Database, type Query, type Retry } from "./postgres/database.js";
export { NamedLocks } from "./postgres/named-locks.js";
export { PostgresBackend } from "./postgres/postgres-backend.js";
export { Tables } from "./postgres/tables.js";
