// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Metrics = z.strictObject({
  counts: z.record(z.string(), z.number()),
  labels: z.record(z.string().regex(/^[a-z]{2}$/u), z.string()).check(minProperties(1)),
  settings: z.looseObject({
    version: z.number(),
  }).apply(patternProperties, [[/^x-/u, z.string()]], z.never()),
});
export type Metrics = z.infer<typeof Metrics>;

export default Metrics;

function minProperties(count: number) {
  return rule({ minProperties: count }, (object: object, context) => {
    if (Object.keys(object).length < count) context.addIssue(`Expected at least ${count} keys`);
  });
}

/** Checks each value whose key matches. `others` is for keys that are neither fields nor matched. */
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
