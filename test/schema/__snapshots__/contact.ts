// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Contact = z.strictObject({
  phone: z.string().optional(),
  email: z.string().optional(),
}).check(allOf(z.union([
  z.looseObject({ phone: z.unknown() }),
  z.looseObject({ email: z.unknown() }),
])));
export type Contact = z.infer<typeof Contact>;

export default Contact;

/** Unlike .and(), this keeps a strict object strict. */
function allOf(...schemas: z.ZodType[]) {
  return rule({ allOf: schemas }, (value: unknown, context) => {
    for (const schema of schemas) report(context, schema, value);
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
