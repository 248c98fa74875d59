// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Person = z.strictObject({
  name: z.string().min(1).describe("Full name, as written."),
  born: z.int().min(1).max(2100).nullable().describe("Year of birth."),
  email: email().optional(),
  role: z.enum(["author", "editor"]).optional().meta({ default: "author" }),
}).describe("Someone whom a document is about.");
export type Person = z.infer<typeof Person>;

export default Person;

/** RFC 5321, which allows more than z.email() does. */
function email() {
  return z.stringFormat("email", isEmail);
}

function isEmail(text: string) {
  const at = text.lastIndexOf("@");
  const [name, host] = [text.slice(0, Math.max(at, 0)), text.slice(at + 1)];
  const plainName = /^[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*$/;
  if (!plainName.test(name) && !/^"([ !#-[\]-~]|\\[ -~])*"$/.test(name)) return false;
  if (/^\[IPv6:.*\]$/.test(host)) return z.ipv6().validate(host.slice(6, -1));
  if (/^\[.*\]$/.test(host)) return z.regexes.ipv4.test(host.slice(1, -1));
  return z.regexes.hostname.test(host) && !host.endsWith(".");
}
