export type { Migration, MigrationStep } from "./evolution/migration.js";
export { GedankenError } from "./schema/gedanken-error.js";
export type { Issue, Verdict } from "./schema/issue.js";
export type { JsonObject, JsonValue } from "./schema/json.js";
export type { JsonSchema, SchemaObject } from "./schema/json-schema.js";
export type { LoadedModule, OutputType } from "./schema/output-type.js";
