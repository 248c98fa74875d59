// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Address = z.strictObject({
  country: z.string(),
  zip: z.string().optional(),
  state: z.string().optional(),
}).check(dependentRequired({ state: ["zip"] })).check(conditional({
  if: z.looseObject({
    country: z.literal("US").optional(),
  }),
  then: z.looseObject({ state: z.unknown() }),
}));
export type Address = z.infer<typeof Address>;

export default Address;

function dependentRequired(dependents: { [name: string]: string[] }) {
  return rule({ dependentRequired: dependents }, (object: object, context) => {
    for (const [name, others] of Object.entries(dependents)) {
      if (!Object.hasOwn(object, name)) continue;
      for (const other of others.filter((key) => !Object.hasOwn(object, key))) {
        const message = `Required when "${name}" is given`;
        context.addIssue({ code: "custom", path: [other], message });
      }
    }
  });
}

function conditional(schemas: { if: z.ZodType; then?: z.ZodType; else?: z.ZodType }) {
  return rule(schemas, (value: unknown, context) => {
    const branch = schemas.if.validate(value) ? schemas.then : schemas.else;
    if (branch) report(context, branch, value);
  });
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
