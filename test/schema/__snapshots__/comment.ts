// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export type Comment = {
  text: string;
  replies?: Comment[];
  "reply-to"?: string | number;
};
export const Comment: z.ZodType<Comment> = z.strictObject({
  text: z.string(),
  replies: z.array(z.lazy(() => Comment)).optional(),
  "reply-to": z.union([z.string(), z.number()]).optional(),
});

export default Comment;
