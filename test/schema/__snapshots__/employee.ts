// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Named = z.looseObject({
  name: z.string(),
});
export type Named = z.infer<typeof Named>;

export const Employee = Named.and(z.looseObject({
  team: z.string(),
}));
export type Employee = z.infer<typeof Employee>;

export default Employee;
