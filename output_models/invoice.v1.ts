// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Invoice = z.strictObject({
  invoice_number: z.string().describe("The document's 'invoice_number' key."),
  issued: z.iso.date().describe("The document's 'issued' key."),
  supplier: z.strictObject({
    name: z.string().describe("The 'name' key under supplier."),
    country: z.string().describe("The 'country' key under supplier."),
  }).describe("The document's 'supplier' key."),
  lines: z.array(z.strictObject({
    item: z.string().describe("The 'item' key under lines.*."),
    quantity: integer().describe("The 'quantity' key under lines.*."),
    unit_price: z.number().describe("The 'unit_price' key under lines.*."),
  })).describe("The document's 'lines' key."),
  currency: z.string().describe("The document's 'currency' key."),
  total: z.number().describe("The document's 'total' key."),
}).describe("One invoice.");
export type Invoice = z.infer<typeof Invoice>;

export default Invoice;

/** Any whole number: z.int() stops at 2^53. */
function integer() {
  return z.number().refine(Number.isInteger, "Expected an integer").meta({ type: "integer" });
}
