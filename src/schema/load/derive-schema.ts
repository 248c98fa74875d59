import { z } from "zod";
import { isList, isObject } from "../../base/index.js";
import { toDraft2020 } from "../dialects/convert-document.js";
import { definitionRef, type SchemaObject } from "../model/index.js";
import { deriveCheck, patternText } from "./derive-check.js";
import { addKeywords, addSchema, type Keywords, uniteSchemas } from "./merge-schemas.js";
import {
  checksOf,
  copiedFrom,
  definitionOf,
  isZodNode,
  lazyTarget,
  literalsOf,
  isOptionalNode,
  pipeInput,
  statedKeywords,
  templatePattern,
  textFormOf,
  type ZodCheck,
  type ZodNode,
} from "./zod-internals.js";

/**
 * The JSON Schema of what a Zod schema takes in. `names` has the schemas that become definitions.
 *
 * `z.toJSONSchema` cannot do this: it drops every check that Zod lacks a keyword for, pools the keys of intersected
 * objects, and buries formats and integers under patterns and bounds that the author never wrote.
 */
export function deriveSchema(root: ZodNode, names: ReadonlyMap<ZodNode, string>): SchemaObject {
  const derivation = new Derivation(root, names);
  const schema = derivation.body(root);
  const $defs = [];
  for (const [node, name] of derivation.used) $defs.push([name, derivation.body(node)]);
  if ($defs.length > 0) schema.$defs = Object.fromEntries($defs);
  return schema.$ref === undefined ? schema : toDraft2020(schema);
}

class Derivation {
  readonly used = new Map<ZodNode, string>();
  readonly #root: ZodNode;
  readonly #names: ReadonlyMap<ZodNode, string>;

  constructor(root: ZodNode, names: ReadonlyMap<ZodNode, string>) {
    this.#root = root;
    this.#names = names;
  }

  body(node: ZodNode): Keywords {
    // `Money.describe(…)` is a copy of `Money`, and should read as a reference to it.
    let origin = copiedFrom(node);
    while (origin && origin !== this.#root && !this.#names.has(origin)) origin = copiedFrom(origin);
    const schema = origin ? this.#derive(origin) : this.#structure(node);
    for (const check of checksOf(node).slice(origin ? checksOf(origin).length : 0))
      this.#addCheck(schema, check, node);
    const { id: _, ...metadata } = z.globalRegistry.get(node) ?? {};
    return Object.assign(schema, metadata);
  }

  readonly #derive = (node: ZodNode): Keywords => {
    if (node === this.#root) return { $ref: "#" };
    const name = this.#names.get(node);
    if (name === undefined) return this.body(node);
    this.used.set(node, name);
    return { $ref: definitionRef(name) };
  };

  #addCheck(schema: Keywords, check: ZodCheck, node: ZodNode): void {
    // The bounds of a date or a bigint say nothing that JSON Schema can state of its text.
    if (textFormOf(node) !== undefined) return;
    const stated = statedKeywords(check);
    if (stated === undefined) return addKeywords(schema, deriveCheck(check, definitionOf(node).type));
    const { allOf = [], ...keywords } = this.#deriveWithin(stated) as { allOf?: Keywords[] } & Keywords;
    if (isObject(keywords.patternProperties)) {
      const patterns = Object.entries(keywords.patternProperties);
      keywords.patternProperties = Object.fromEntries(
        patterns.map(([source, value]) => [patternText(source), value]),
      );
    }
    if (keywords.additionalProperties !== undefined)
      keywords.additionalProperties = shortForm(keywords.additionalProperties);
    addKeywords(schema, keywords);
    for (const member of allOf) addSchema(schema, member);
  }

  #deriveWithin(value: unknown): unknown {
    if (isZodNode(value)) return this.#derive(value);
    if (isList(value)) return value.map((item) => this.#deriveWithin(item));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, this.#deriveWithin(item)]));
  }

  #structure(node: ZodNode): Keywords {
    const definition = definitionOf(node);
    switch (definition.type) {
      case "string":
      case "number":
      case "boolean":
      case "null":
        return { type: definition.type };
      case "date":
      case "bigint":
        return { ...textFormOf(node) };
      case "never":
        return { not: {} };
      case "enum":
      case "literal":
        return deriveValues(
          literalsOf(node).filter((value) => value !== undefined),
          definition.type,
        );
      case "template_literal":
        return { type: "string", pattern: patternText(templatePattern(node)?.source ?? "") };
      case "object":
        return this.#object(definition);
      case "record":
        return this.#record(definition);
      case "array":
        return { type: "array", ...unlessEmpty("items", shortForm(this.#derive(definition.element))) };
      case "tuple":
        return this.#tuple(definition);
      case "union": {
        const branches = definition.options.map(this.#derive);
        if (branches.length === 0) return { not: {} };
        return definition.inclusive === false ? { oneOf: branches } : uniteSchemas(branches);
      }
      case "nullable":
        return uniteSchemas([this.#derive(definition.innerType), { type: "null" }]);
      case "intersection":
        return this.#intersection(definition);
      case "default":
      case "prefault": {
        const value = definition.defaultValue;
        // These are no JSON, and a date's default is often the present moment, which would change the schema at each load.
        const isStated = !(value instanceof Date) && typeof value !== "bigint";
        return { ...this.#derive(definition.innerType), ...(isStated && { default: value }) };
      }
      case "lazy":
        return this.#derive(lazyTarget(node));
      case "pipe":
        return this.#derive(pipeInput(definition));
      default:
        return "innerType" in definition ? this.#derive(definition.innerType) : {};
    }
  }

  #object({ shape, catchall }: z.core.$ZodObjectDef): Keywords {
    const fields = Object.entries<ZodNode>(shape);
    return {
      type: "object",
      ...unlessEmpty(
        "properties",
        Object.fromEntries(fields.map(([name, field]) => [name, this.#derive(field)])),
      ),
      ...unlessEmpty(
        "required",
        fields.filter(([, field]) => isRequired(field)).map(([name]) => name),
      ),
      ...unlessEmpty("additionalProperties", catchall ? shortForm(this.#derive(catchall)) : {}),
    };
  }

  /** Zod rejects an unknown key only if both sides do, whereas under `allOf` one side is enough. */
  #intersection({ left, right }: z.core.$ZodIntersectionDef): Keywords {
    const opened = (side: ZodNode): Keywords => {
      if (!isStrict(side)) return this.#derive(side);
      const { additionalProperties: _, ...rest } = this.#structure(side);
      return rest;
    };
    const [schema, other] = [opened(left), opened(right)];
    if (isStrict(left) && isStrict(right)) {
      const names = Object.keys(other.properties ?? {}).map((name): [string, boolean] => [name, true]);
      schema.properties = Object.fromEntries([...names, ...Object.entries(schema.properties ?? {})]);
      schema.additionalProperties = false;
    }
    addSchema(schema, other);
    return schema;
  }

  #record(definition: z.core.$ZodRecordDef): Keywords {
    const { keyType, valueType, mode } = definition;
    const { type, ...keyRules } = this.#derive(keyType);
    const values = shortForm(this.#derive(valueType));
    if (mode === "loose" && typeof keyRules.pattern === "string")
      return { type: "object", patternProperties: { [keyRules.pattern]: values } };
    const isNumeric = type === "number" || type === "integer";
    const isExhaustive = Reflect.get(definition, "partial") !== true && isRequired(valueType);
    return {
      type: "object",
      ...unlessEmpty("propertyNames", isNumeric ? { pattern: z.regexes.number.source } : keyRules),
      ...unlessEmpty("required", isExhaustive ? literalsOf(keyType).map(String) : []),
      ...unlessEmpty("additionalProperties", values),
    };
  }

  #tuple({ items, rest }: z.core.$ZodTupleDef): Keywords {
    const minItems = items.findLastIndex(isRequired) + 1;
    return {
      type: "array",
      ...unlessEmpty("prefixItems", items.map(this.#derive)),
      ...unlessEmpty("items", rest ? shortForm(this.#derive(rest)) : false),
      ...(minItems > 0 && { minItems }),
    };
  }
}

function isStrict(node: ZodNode): boolean {
  const definition = definitionOf(node);
  if (definition.type === "intersection") return isStrict(definition.left) && isStrict(definition.right);
  return (
    definition.type === "object" &&
    !!definition.catchall &&
    definitionOf(definition.catchall).type === "never"
  );
}

function isRequired(node: ZodNode): boolean {
  const definition = definitionOf(node);
  if (definition.type === "nullable" || definition.type === "readonly")
    return isRequired(definition.innerType);
  // Zod counts every `z.preprocess` as optional, since its function might fill the gap.
  return definition.type === "pipe" ? isRequired(pipeInput(definition)) : !isOptionalNode(node);
}

function deriveValues(values: readonly unknown[], kind: "enum" | "literal"): Keywords {
  if (values.length === 0) return { not: {} };
  const types = new Set(
    values.map((value) => (value === null ? "null" : Number.isInteger(value) ? "integer" : typeof value)),
  );
  if (types.has("number")) types.delete("integer");
  const type = types.size === 1 ? [...types][0] : [...types];
  return kind === "literal" && values.length === 1 ? { type, const: values[0] } : { type, enum: values };
}

/** `false` for the schema of `z.never()`. */
function shortForm(schema: unknown): unknown {
  const isNever =
    isObject(schema) &&
    Object.keys(schema).length === 1 &&
    isObject(schema.not) &&
    Object.keys(schema.not).length === 0;
  return isNever ? false : schema;
}

function unlessEmpty(keyword: string, value: unknown): Keywords {
  return (isObject(value) || isList(value)) && Object.keys(value).length === 0 ? {} : { [keyword]: value };
}
