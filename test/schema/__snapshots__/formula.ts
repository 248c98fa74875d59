// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export type Operation = {
  operator: "+" | "-";
  operands: Expression[];
};
export const Operation: z.ZodType<Operation> = z.strictObject({
  operator: z.enum(["+", "-"]),
  operands: z.array(z.lazy(() => Expression)).min(2),
});

export type Expression = number | Operation;
export const Expression: z.ZodType<Expression> = z.union([z.number(), Operation]);

export const Formula = z.strictObject({
  body: Expression,
});
export type Formula = z.infer<typeof Formula>;

export default Formula;
