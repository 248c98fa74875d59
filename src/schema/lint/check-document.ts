import { type ConvertedDocument, convertDocument } from "../dialects/convert-document.js";
import type { FullSchema } from "../full-schema.js";
import { messageOf } from "../gedanken-error.js";
import { unknownReach } from "../generate/lower-unevaluated.js";
import { invalidSchema } from "../invalid-schema.js";
import type { Issue } from "../issue.js";
import { compilePattern } from "../pattern.js";
import { childPointer } from "../pointer.js";
import { metaSchemaIssues } from "./meta-schema-issues.js";
import { referenceIssues } from "./reference-issues.js";
import { sizeIssues } from "./size-issues.js";
import { usedSubschemas } from "./used-subschemas.js";

/** A schema as 2020-12, once it is certain that a module can honour it. Throws `invalid_schema` otherwise. */
export function checkDocument(schema: unknown): ConvertedDocument {
  // Each stage relies on the ones before it.
  refuse(sizeIssues(schema));
  const document = convertDocument(schema);
  refuse(metaSchemaIssues(document));
  const used = usedSubschemas(document);
  refuse([
    ...[...used].flatMap(([subschema, path]) => patternIssues(subschema, path)),
    ...referenceIssues(document, used.keys()),
  ]);
  refuse(
    [...used].flatMap(([subschema, path]) =>
      unknownReach(subschema, document.schema).map((keyword) => ({
        code: "unsupported_keyword",
        path: `${path}/${keyword}`,
        message: `What ${keyword} covers here depends on which subschemas a value matches, which a module cannot state. Close each branch with ${keyword === "unevaluatedItems" ? "items" : "additionalProperties"} instead.`,
      })),
    ),
  );
  return document;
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
    const message = `This is not a JavaScript regular expression (${reason}). Mend it; flags such as (?i) are not supported.`;
    return [{ code: "invalid_pattern", path, message }];
  }
}
