import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { GedankenError, messageOf } from "../schema/gedanken-error.js";
import type { Issue, Verdict } from "../schema/issue.js";
import { isObject } from "../schema/json.js";
import type { SchemaObject } from "../schema/json-schema.js";
import { toPointer } from "../schema/pointer.js";
import { toDraft2020 } from "../schema/to-draft-2020.js";

/** What a model is shown of a user's schema, and the check of what it sends. */
export interface Judge<T = unknown> {
  readonly jsonSchema: SchemaObject;
  readonly validate: (value: unknown) => Verdict<T> | Promise<Verdict<T>>;
}

export function isStandardSchema(schema: unknown): schema is StandardSchemaV1 {
  // ArkType's schemas are functions.
  return (isObject(schema) || typeof schema === "function") && "~standard" in schema;
}

/** Throws `invalid_option` for a schema that cannot give its JSON Schema. */
export function judgeFor<T>(schema: StandardSchemaV1<unknown, T>): Judge<T> {
  return {
    jsonSchema: jsonSchemaOf(schema),
    async validate(value) {
      const result = await schema["~standard"].validate(value);
      return result.issues
        ? { ok: false, issues: result.issues.map(toIssue) }
        : { ok: true, value: result.value };
    },
  };
}

function jsonSchemaOf(schema: StandardSchemaV1): SchemaObject {
  const standard: Partial<StandardJSONSchemaV1.Props> | undefined = isStandardSchema(schema)
    ? schema["~standard"]
    : undefined;
  try {
    if (standard?.jsonSchema === undefined) throw new TypeError("it does not implement Standard JSON Schema");
    return toDraft2020(standard.jsonSchema.input({ target: "draft-2020-12" }));
  } catch (error) {
    throw new GedankenError(
      "invalid_option",
      `A model cannot be shown this schema: ${messageOf(error)}. Give a Zod schema of JSON values, or another Standard Schema that can give its JSON Schema.`,
      { cause: error },
    );
  }
}

function toIssue({ message, path = [] }: StandardSchemaV1.Issue): Issue {
  const keys = path.map((segment) => (typeof segment === "object" ? segment.key : segment));
  return { code: "rule_failed", path: toPointer(keys), message };
}
