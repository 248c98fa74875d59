// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Payment = z.discriminatedUnion("method", [
  z.strictObject({
    method: z.literal("card"),
    last4: z.string(),
  }),
  z.strictObject({
    method: z.literal("transfer"),
    iban: z.string(),
    memo: z.string().optional(),
  }),
]);
export type Payment = z.infer<typeof Payment>;

export default Payment;
