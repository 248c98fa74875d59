// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Route = z.strictObject({
  points: z.array(z.tuple([z.number(), z.number(), z.number().optional()])),
  origin: z.tuple([z.literal(0), z.literal(0)]),
});
export type Route = z.infer<typeof Route>;

export default Route;
