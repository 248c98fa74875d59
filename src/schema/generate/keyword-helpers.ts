/** The source of the checks that a module may need because Zod lacks them, or draws the line elsewhere. */
export const KEYWORD_HELPERS = {
  integer: `
/** Any whole number: z.int() stops at 2^53. */
function integer() {
  return z.number().refine(Number.isInteger, "Expected an integer").meta({ type: "integer" });
}`,

  multipleOf: `
/** In decimal arithmetic: .multipleOf() lets near misses through. */
function multipleOf(step: number) {
  const decimal = (number: number) => {
    const text = Math.abs(number).toExponential().replace(".", "");
    const [digits = "", exponent = ""] = text.split("e");
    return { digits, exponent: Number(exponent) - digits.length };
  };
  return rule({ multipleOf: step }, (value: number, context) => {
    const [a, b] = [decimal(value), decimal(step)];
    const zeros = (count: number) => "0".repeat(Math.max(count, 0));
    const dividend = BigInt(a.digits + zeros(a.exponent - b.exponent));
    const divisor = BigInt(b.digits + zeros(b.exponent - a.exponent));
    if (dividend % divisor) context.addIssue(\`Expected a multiple of \${step}\`);
  });
}`,

  notAnObject: `
/** A schema without a type lets these pass. */
function notAnObject() {
  return z.union([z.string(), z.number(), z.boolean(), z.null(), z.array(z.unknown())]);
}`,

  notAnArray: `
/** A schema without a type lets these pass. */
function notAnArray() {
  return z.union([z.string(), z.number(), z.boolean(), z.null(), z.looseObject({})]);
}`,

  uniqueItems: `
function uniqueItems() {
  const sortKeys = (_key: string, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return rule({ uniqueItems: true }, (items: unknown[], context) => {
    const seen = new Set<string>();
    items.forEach((item, index) => {
      const json = JSON.stringify(item, sortKeys);
      if (seen.has(json)) {
        context.addIssue({ code: "custom", path: [index], message: "Repeats an earlier item" });
      }
      seen.add(json);
    });
  });
}`,

  contains: `
function contains(schema: z.ZodType, counts: { minContains?: number; maxContains?: number } = {}) {
  const { minContains = 1, maxContains = Infinity } = counts;
  return rule({ contains: schema, ...counts }, (items: unknown[], context) => {
    const count = items.filter((item) => schema.validate(item)).length;
    if (count < minContains) context.addIssue(\`At least \${minContains} of the items must match "contains"\`);
    if (count > maxContains) context.addIssue(\`At most \${maxContains} of the items may match "contains"\`);
  });
}`,

  required: `
function required(names: string[]) {
  return rule({ required: names }, (object: object, context) => {
    for (const name of names) {
      if (Object.hasOwn(object, name)) continue;
      context.addIssue({ code: "custom", path: [name], message: "Required" });
    }
  });
}`,

  minProperties: `
function minProperties(count: number) {
  return rule({ minProperties: count }, (object: object, context) => {
    if (Object.keys(object).length < count) context.addIssue(\`Expected at least \${count} keys\`);
  });
}`,

  maxProperties: `
function maxProperties(count: number) {
  return rule({ maxProperties: count }, (object: object, context) => {
    if (Object.keys(object).length > count) context.addIssue(\`Expected at most \${count} keys\`);
  });
}`,

  propertyNames: `
function propertyNames(schema: z.ZodType) {
  return rule({ propertyNames: schema }, (object: object, context) => {
    for (const key of Object.keys(object)) {
      for (const { message } of schema.safeParse(key).error?.issues ?? []) {
        context.addIssue({ code: "custom", path: [key], message: \`Invalid key. \${message}\` });
      }
    }
  });
}`,

  patternProperties: `
/** Checks each value whose key matches. \`others\` is for keys that are neither fields nor matched. */
function patternProperties<T extends z.ZodType<object> & { shape: object }>(
  schema: T,
  patterns: [RegExp, z.ZodType][],
  others?: z.ZodType,
) {
  const bySource = Object.fromEntries(patterns.map(([pattern, values]) => [pattern.source, values]));
  return schema.check(
    rule({ patternProperties: bySource, additionalProperties: others }, (object: object, context) => {
      for (const [key, value] of Object.entries(object)) {
        const matched = patterns.filter(([pattern]) => pattern.test(key));
        for (const [, values] of matched) report(context, values, value, key);
        const isOther = matched.length === 0 && !Object.hasOwn(schema.shape, key);
        if (others && isOther) report(context, others, value, key);
      }
    }),
  );
}`,

  dependentRequired: `
function dependentRequired(dependents: { [name: string]: string[] }) {
  return rule({ dependentRequired: dependents }, (object: object, context) => {
    for (const [name, others] of Object.entries(dependents)) {
      if (!Object.hasOwn(object, name)) continue;
      for (const other of others.filter((key) => !Object.hasOwn(object, key))) {
        const message = \`Required when "\${name}" is given\`;
        context.addIssue({ code: "custom", path: [other], message });
      }
    }
  });
}`,

  dependentSchemas: `
/** Each schema applies to the whole object when its key is present. */
function dependentSchemas(dependents: { [name: string]: z.ZodType }) {
  return rule({ dependentSchemas: dependents }, (object: object, context) => {
    for (const [name, schema] of Object.entries(dependents)) {
      if (Object.hasOwn(object, name)) report(context, schema, object);
    }
  });
}`,

  ownKeys: `
/** Zod would take inherited members such as \`constructor\` for fields, and skip \`__proto__\`. */
function ownKeys<T extends z.ZodObject>(schema: T) {
  const key = "__proto__";
  const check = rule({ allOf: [schema] }, (value: unknown, context) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      return context.addIssue({ code: "invalid_type", expected: "object", continue: false });
    }
    const own = Object.assign(Object.create(null), value);
    report(context, schema, own);
    const isField = Object.hasOwn(schema.shape, key);
    const field = isField ? schema.shape[key] : schema.def.catchall;
    if (key in own && field) report(context, field, own[key], key);
    else if (isField && !(field instanceof z.ZodOptional)) {
      context.addIssue({ code: "custom", path: [key], message: "Required" });
    }
  });
  return Object.assign(z.unknown().check(check) as z.ZodType<z.output<T>>, { shape: schema.shape });
}`,

  allOf: `
/** Unlike .and(), this keeps a strict object strict. */
function allOf(...schemas: z.ZodType[]) {
  return rule({ allOf: schemas }, (value: unknown, context) => {
    for (const schema of schemas) report(context, schema, value);
  });
}`,

  not: `
function not(schema: z.ZodType) {
  return rule({ not: schema }, (value: unknown, context) => {
    if (schema.validate(value)) context.addIssue('Matches what "not" rules out');
  });
}`,

  conditional: `
function conditional(schemas: { if: z.ZodType; then?: z.ZodType; else?: z.ZodType }) {
  return rule(schemas, (value: unknown, context) => {
    const branch = schemas.if.validate(value) ? schemas.then : schemas.else;
    if (branch) report(context, branch, value);
  });
}`,

  report: `
function report(context: z.RefinementCtx, schema: z.core.$ZodType, value: unknown, ...path: string[]) {
  for (const issue of z.safeParse(schema, value).error?.issues ?? []) {
    context.addIssue({ ...issue, path: [...path, ...issue.path] });
  }
}`,

  rule: `
/** A check that Zod lacks, with the JSON Schema keywords that state it to the model. */
function rule<T>(jsonSchema: object, check: (value: T, context: z.RefinementCtx) => void) {
  return Object.assign(z.superRefine<T>(check), { jsonSchema });
}`,
};
