// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Url = z.string().regex(new RegExp("^https?\\:"));
export type Url = z.infer<typeof Url>;

export const Legacy = z.looseObject({
  constructor: z.string().optional(),
  weight: z.number().gt(0).optional(),
  home: Url.optional(),
}).apply(ownKeys).or(notAnObject()).meta({ title: "Legacy" });
export type Legacy = z.infer<typeof Legacy>;

export default Legacy;

/** A schema without a type lets these pass. */
function notAnObject() {
  return z.union([z.string(), z.number(), z.boolean(), z.null(), z.array(z.unknown())]);
}

/** Zod would take inherited members such as `constructor` for fields, and skip `__proto__`. */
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
}

function report(context: z.RefinementCtx, schema: z.core.$ZodType, value: unknown, ...path: string[]) {
  for (const issue of z.safeParse(schema, value).error?.issues ?? []) {
    context.addIssue({ ...issue, path: [...path, ...issue.path] });
  }
}

/** A check that Zod lacks, with the JSON Schema keywords that state it to the model. */
function rule<T>(jsonSchema: object, check: (value: T, context: z.RefinementCtx) => void) {
  return Object.assign(z.superRefine<T>(check), { jsonSchema });
}
