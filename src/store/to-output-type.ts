import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import type { SchemaObject } from "../schema/json-schema.js";
import type { LoadedModule, OutputType } from "../schema/output-type.js";
import { parsePointer } from "../schema/pointer.js";
import type { VersionId } from "./manifest.js";

export function toOutputType(
  { name, version }: VersionId,
  module: LoadedModule,
  jsonSchema: SchemaObject,
): OutputType {
  const { source, zod, validate } = module;
  const convert = (options: StandardJSONSchemaV1.Options): Record<string, unknown> =>
    options.target === "draft-2020-12"
      ? structuredClone(jsonSchema)
      : zod["~standard"].jsonSchema.input(options);
  return {
    name,
    version,
    source,
    zod,
    jsonSchema,
    validate,
    "~standard": {
      version: 1,
      vendor: "gedanken",
      jsonSchema: { input: convert, output: convert },
      validate(value) {
        const verdict = validate(value);
        if (verdict.ok) return { value: verdict.value };
        return { issues: verdict.issues.map(({ path, message }) => ({ message, path: parsePointer(path) })) };
      },
    },
  };
}
