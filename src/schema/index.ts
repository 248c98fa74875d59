// From a JSON Schema to a loaded module: dialects, lint, generating and loading.
export { toDraft2020 } from "./dialects/convert-document.js";
export { toDraft7 } from "./dialects/to-draft-7.js";
export { FORMATS } from "./generate/formats.js";
export { generateModule } from "./generate/generate-module.js";
export { checkDocument } from "./lint/check-document.js";
export { formatWarnings } from "./lint/format-warnings.js";
export { lintSchema } from "./lint/lint-schema.js";
export {
  compileSchema,
  hasHandRules,
  importedFiles,
  loadExport,
  loadModule,
  needsCode,
  schemaOfZod,
  transformedPaths,
} from "./load/load-module.js";
export { measureValue } from "./load/measure-value.js";
export type { LoadedModule, OutputType } from "./load/output-type.js";
export { zodInputSchema } from "./load/zod-internals.js";
