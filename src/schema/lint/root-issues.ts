import { childPointer, isList, isObject, type Issue } from "../../base/index.js";
import { acceptsAll } from "../model/index.js";

/** Deep enough for a list of tool definitions, as in `/tools/0/function/parameters`. */
const MAX_LEVELS = 4;
/** These hold data or prose, whatever it looks like. */
const NOT_SCHEMAS = new Set(["default", "examples", "example"]);
const MAX_NAMED = 3;

export const NO_KEYWORD: Issue = {
  code: "not_a_schema",
  path: "",
  message:
    'The root has no keyword that makes a rule, so any value would pass. Give a JSON Schema, such as { "type": "object", "properties": { … } }.',
};

/** For a document whose root is no schema but holds one: where that is. Tool definitions and data sets wrap schemas so. */
export function wrappedSchemaIssue(document: unknown): Issue | undefined {
  if (!isObject(document) || isSchemaItself(document)) return undefined;
  const fields = Object.values(document);
  const found = schemasIn(document);
  const [first] = found;
  if (first === undefined) return undefined;
  const issue = (path: string, advice: string): Issue => ({
    code: "not_a_schema",
    path,
    message: `The root has no schema keyword, so it is not the schema. ${advice}`,
  });
  const areFields = fields.every(hasType) && !(fields.length === 1 && fields.every(describesObject));
  if (areFields)
    return issue("", 'Its keys look like fields. Put them under "properties", beside "type": "object".');
  if (found.length === 1)
    return issue(
      first,
      `The value of ${JSON.stringify(first.split("/").at(-1))} looks like it: give that alone.`,
    );
  const more = found.length > MAX_NAMED ? ` and ${found.length - MAX_NAMED} more` : "";
  return issue(
    "",
    `These look like schemas: ${found.slice(0, MAX_NAMED).join(", ")}${more}. Give one of them alone.`,
  );
}

/** A wrapper may have a `type` of its own, as in `{ "type": "function", "function": … }`, or a `format`. */
function isSchemaItself({ type, format: _, ...keywords }: Record<string, unknown>): boolean {
  return (
    hasType({ type }) ||
    !acceptsAll(keywords) ||
    ["$dynamicRef", "$recursiveRef", "dependencies"].some((key) => key in keywords)
  );
}

/** The pointers of the shallowest values that look like schemas, and of those that describe objects if there are any. */
function schemasIn(document: unknown): string[] {
  let level: [string, unknown][] = [["", document]];
  for (let depth = 0; depth < MAX_LEVELS; depth++) {
    level = level.flatMap(([path, value]) =>
      Object.entries(isObject(value) || isList(value) ? value : {})
        .filter(([key]) => !NOT_SCHEMAS.has(key))
        .map(([key, child]): [string, unknown] => [childPointer(path, key), parsed(child)]),
    );
    for (const looksRight of [describesObject, hasType]) {
      const found = level.filter(([, value]) => looksRight(value));
      if (found.length > 0) return found.map(([path]) => path);
    }
  }
  return [];
}

function hasType(value: unknown): boolean {
  const type: unknown = isObject(value) ? [value.type].flat()[0] : undefined;
  return typeof type === "string" && /^(object|array|string|number|integer|boolean|null)$/.test(type);
}

function describesObject(value: unknown): boolean {
  return isObject(value) && (value.type === "object" || isObject(value.properties) || "$schema" in value);
}

/** A table's cell often holds a schema as JSON text. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*\{/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
