import { GedankenError } from "../../base/index.js";
import { checkDocument } from "../lint/check-document.js";
import {
  ANY_TYPE,
  compilePattern,
  exportName,
  full,
  inPlaceSubschemas,
  type JsonSchema,
  nameIssue,
  possibleTypesIn,
  referenced,
  type SchemaObject,
} from "../model/index.js";
import { regex } from "./code.js";
import { Constants } from "./constants.js";
import { annotated, emitRules } from "./emit-schema.js";
import { chained, type Scope } from "./emitted.js";
import { declareHelpers, type HelperName } from "./helpers.js";

const HEADER = `// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";`;
const SCRIPT_HEADER = '"use strict"; const { z } = require("zod");';

const ANY_VALUE = { allowed: ANY_TYPE, known: ANY_TYPE };

interface GeneratedScript {
  readonly source: string;
  readonly script: string;
  readonly helpers: readonly string[];
}

let latest: GeneratedScript | undefined;

/**
 * The source of a Zod module that accepts exactly what the schema accepts. The same schema gives the same bytes.
 * Throws `invalid_schema`, with an issue for each thing that it cannot honour, or `invalid_name`.
 */
export function generateModule(schema: unknown, { name }: { readonly name: string }): string {
  const issue = nameIssue(name);
  if (issue) throw new GedankenError("invalid_name", issue.message, { issues: [issue] });
  const root = checkDocument(schema, { asSpecified: true }).schema;
  const rootName = exportName(name);
  const helpers = new Set<HelperName>();
  const constants = new Constants(rootName, (ref) => {
    const target = referenced(root, ref);
    return annotated(emitRules(target, scope, ANY_VALUE), target);
  });
  const scope: Scope = {
    root,
    namesProto: JSON.stringify(root).includes('"__proto__"'),
    possibleTypes: possibleTypesIn(root),
    isClosed: closednessIn(root),
    emit: (subschema, context = ANY_VALUE) =>
      annotated(constants.withinReach(emitRules(subschema, scope, context), "Part"), subschema),
    emitField(name, subschema, isRequired) {
      const rules = constants.withinReach(emitRules(subschema, scope, ANY_VALUE), name);
      return annotated(isRequired ? rules : chained(rules, "optional"), subschema);
    },
    reference: (ref) => constants.reference(ref),
    regex: (pattern) =>
      regex(compilePattern(pattern), rootName === "RegExp" ? "globalThis.RegExp" : "RegExp"),
    helper(helper) {
      helpers.add(helper);
      return helper;
    },
  };
  constants.reference("#");
  const helperSources = declareHelpers(helpers, rootName);
  const source = `${[HEADER, ...constants.declarations, `export default ${rootName};`, ...helperSources].join("\n\n")}\n`;
  const script = [SCRIPT_HEADER, ...constants.scripts, `exports.default = ${rootName};`].join("\n");
  latest = { source, script, helpers: helperSources };
  return source;
}

/**
 * If `source` is the module that was generated last, its constants as CommonJS and its helpers as TypeScript. A draft
 * is loaded right after it is generated, and parsing it again would take a quarter of the time from draft to validator.
 */
export function scriptOf(source: string): GeneratedScript | undefined {
  return latest?.source === source ? latest : undefined;
}

function closednessIn(root: SchemaObject): (schema: JsonSchema) => boolean {
  const known = new Map<JsonSchema, boolean>();
  return function isClosed(subschema): boolean {
    const schema = full(subschema);
    const { additionalProperties = true, unevaluatedProperties, propertyNames } = schema;
    const closes =
      additionalProperties !== true ||
      (unevaluatedProperties ?? propertyNames ?? schema.enum ?? schema.const) !== undefined;
    const answer = known.get(subschema) ?? (closes || inPlaceSubschemas(root, schema).some(isClosed));
    known.set(subschema, answer);
    return answer;
  };
}
