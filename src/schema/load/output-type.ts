import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { ZodType } from "zod";
import type { Verdict } from "../../base/index.js";
import type { SchemaObject } from "../model/index.js";

/** A module's source, evaluated. */
export interface LoadedModule<T = unknown> {
  readonly source: string;
  readonly zod: ZodType<T>;
  /** In draft 2020-12, and never a bare `$ref` at the root. */
  readonly jsonSchema: SchemaObject;
  readonly validate: (value: unknown) => Verdict<T>;
}

/** One version of a named type. Its `jsonSchema` is the authored one until the module is edited, then the derived one. */
export interface OutputType<T = unknown> extends LoadedModule<T> {
  readonly name: string;
  readonly version: number;
  /** So that the JSON of a result, an event or an error names the type, and holds neither its code nor Zod's insides. */
  readonly toJSON: () => { readonly name: string; readonly version: number };
  readonly "~standard": StandardSchemaV1.Props<unknown, T> & StandardJSONSchemaV1.Props<unknown, T>;
}
