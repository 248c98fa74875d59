// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Currency = z.enum(["EUR", "USD"]);
export type Currency = z.infer<typeof Currency>;

export const Money = z.strictObject({
  amount: z.number().check(multipleOf(0.01)),
  currency: Currency,
});
export type Money = z.infer<typeof Money>;

export const Invoice = z.strictObject({
  number: z.string().regex(/^INV\/\d{4}$/u),
  issued: z.iso.date(),
  lines: z.array(z.strictObject({
    item: z.string(),
    quantity: integer().gt(0),
    price: Money,
  })).min(1),
  total: Money.describe("With tax."),
});
export type Invoice = z.infer<typeof Invoice>;

export default Invoice;

/** Any whole number: z.int() stops at 2^53. */
function integer() {
  return z.number().refine(Number.isInteger, "Expected an integer").meta({ type: "integer" });
}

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
    if (dividend % divisor) context.addIssue(`Expected a multiple of ${step}`);
  });
}

/** A check that Zod lacks, with the JSON Schema keywords that state it to the model. */
function rule<T>(jsonSchema: object, check: (value: T, context: z.RefinementCtx) => void) {
  return Object.assign(z.superRefine<T>(check), { jsonSchema });
}
