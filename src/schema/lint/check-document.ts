import { childPointer, isObject, type Issue, messageOf } from "../../base/index.js";
import { convertDocument, type ConvertedDocument } from "../dialects/convert-document.js";
import { lowerKeyword, reachSize, UNEVALUATED } from "../generate/lower-unevaluated.js";
import {
  compilePattern,
  forEachSubschema,
  type FullSchema,
  invalidSchema,
  LIMITS,
  referenced,
  type SchemaObject,
} from "../model/index.js";
import { metaSchemaIssues } from "./meta-schema-issues.js";
import { referenceIssues } from "./reference-issues.js";
import { wrappedSchemaIssue } from "./root-issues.js";
import { jsonIssues, sizeIssues } from "./size-issues.js";

export interface CheckedDocument extends ConvertedDocument {
  /** The subschemas that the root leads to, each with its place in the document as written. */
  readonly used: ReadonlyMap<FullSchema, string>;
}

/** A cache of one: a draft is linted and then generated, and both check it first. */
let latest: { readonly json: string; readonly document: CheckedDocument } | undefined;

/**
 * A schema as 2020-12, once it is certain that a module can honour it. Throws `invalid_schema` otherwise, and for a
 * document that only wraps a schema. `asSpecified` lets that one accept everything, as the specification has it.
 */
export function checkDocument(schema: unknown, { asSpecified = false } = {}): CheckedDocument {
  refuse(jsonIssues(schema));
  if (!asSpecified) refuse([wrappedSchemaIssue(schema) ?? []].flat());
  const json = JSON.stringify(schema ?? null);
  if (latest?.json !== json) latest = { json, document: checkJson(json) };
  return latest.document;
}

/** Each stage relies on the ones before it. */
function checkJson(json: string): CheckedDocument {
  const schema: unknown = JSON.parse(json);
  refuse(sizeIssues(schema, Buffer.byteLength(json)));
  const document = convertDocument(schema);
  refuse(metaSchemaIssues(document));
  const used = usedSubschemas(document);
  refuse([
    ...[...used].flatMap(([subschema, path]) => patternIssues(subschema, path)),
    ...referenceIssues(document, used.keys()),
  ]);
  refuse(unevaluatedIssues(document.schema, used));
  return { ...document, used };
}

function refuse(issues: readonly Issue[]): void {
  if (issues.length > 0) throw invalidSchema(issues);
}

function patternIssues({ pattern, patternProperties }: FullSchema, path: string): Issue[] {
  const issues = pattern === undefined ? [] : patternIssue(pattern, `${path}/pattern`);
  for (const key of Object.keys(patternProperties ?? {}))
    issues.push(...patternIssue(key, childPointer(`${path}/patternProperties`, key)));
  return issues;
}

function patternIssue(pattern: string, path: string): Issue[] {
  try {
    compilePattern(pattern);
    return [];
  } catch (error) {
    const reason = messageOf(error).split(": ").at(-1);
    const message = `This is not a JavaScript regular expression (${reason}). Correct it, and use no flags such as (?i).`;
    return [{ code: "invalid_pattern", path, message }];
  }
}

function usedSubschemas({ schema: root, origins }: ConvertedDocument): Map<FullSchema, string> {
  const used = new Map<FullSchema, string>();
  const add = (schema: unknown, fallback: string): void => {
    if (isObject(schema) && !used.has(schema)) used.set(schema, origins.get(schema) ?? fallback);
  };
  add(root, "");
  for (const [schema, path] of used) {
    if (schema.$ref !== undefined) add(referenced(root, schema.$ref), path);
    forEachSubschema(schema, "", (child, _, keyword) => {
      if (keyword !== "$defs") add(child, path);
    });
  }
  return used;
}

/** The `unevaluated` keywords that a module cannot state. */
function unevaluatedIssues(root: SchemaObject, used: ReadonlyMap<FullSchema, string>): Issue[] {
  const issues: Issue[] = [];
  // A module repeats the evaluated names at each use, which can square the size of a schema.
  let room = 2 * LIMITS.subschemas;
  for (const [schema, at] of used) {
    for (const [keyword, plainKeyword] of UNEVALUATED) {
      if (schema[keyword] === undefined) continue;
      const path = `${at}/${keyword}`;
      room -= reachSize(schema, root);
      if (room < 0)
        return [
          {
            code: "too_large",
            path,
            message: `The uses of ${keyword} reach too many subschemas. Use ${plainKeyword} instead.`,
          },
        ];
      if (lowerKeyword(schema, keyword, root) !== undefined) continue;
      const message = `What ${keyword} covers here depends on which subschemas a value matches, which a module cannot state. Close each branch with ${plainKeyword} instead.`;
      issues.push({ code: "unsupported_keyword", path, message });
    }
  }
  return issues;
}
