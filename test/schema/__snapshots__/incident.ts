// Written by gedanken and yours to edit. It judges every answer, and your edits carry forward.
import { z } from "zod";

export const Incident = z.strictObject({
  started: dateTime().describe(
    "When the first alert fired, with its offset from UTC. Not when the report was written.",
  ),
  services: z.array(z.string()).check(uniqueItems()).optional(),
  status_page: uri().nullable().optional(),
  severity: z.literal([1, 2, 3]).optional(),
});
export type Incident = z.infer<typeof Incident>;

export default Incident;

function dateTime() {
  return z.stringFormat("date-time", isDateTime);
}

/** RFC 3339, which unlike z.iso.datetime() allows lower case and leap seconds. */
function isDateTime(text: string) {
  const clock = /^T([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;
  if (!z.regexes.date.test(text.slice(0, 10)) || !clock.test(text.slice(10))) return false;
  if (!text.includes(":60")) return true;
  return new Date(text.toUpperCase().replace(":60", ":59")).toISOString().includes("T23:59");
}

/** RFC 3986. z.url() would trim the value and accept spaces. */
function uri() {
  return z.stringFormat("uri", (text) => /^[^/?#]+:/.test(text) && isUriReference(text));
}

function isUriReference(text: string) {
  const parts = /^(?:([^:/?#]*):)?(?:\/\/([^/?#]*))?([^#]*)#?(.*)$/s.exec(text) ?? [];
  const [, scheme = "none", authority = "", path = "", fragment = ""] = parts;
  const host =
    /^(?:[\w.~%!$&'()*+,;=:-]*@)?(?:\[(.+)\]|[\w.~%!$&'()*+,;=-]*)(?::\d*)?$/.exec(authority);
  return (
    /^[a-z][a-z\d+.-]*$/i.test(scheme) &&
    host !== null &&
    (host[1] === undefined || z.ipv6().validate(host[1])) &&
    /^[\w.~%!$&'()*+,;=:@/?-]*$/.test(path + fragment) &&
    !/%(?![\da-f]{2})/i.test(text)
  );
}

function uniqueItems() {
  const sortKeys = (_key: string, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return rule({ uniqueItems: true }, (items: unknown[], context) => {
    const seen = new Set<string>();
    items.forEach((item, index) => {
      const json = JSON.stringify(item, sortKeys);
      if (seen.has(json)) {
        context.addIssue({ code: "custom", path: [index], message: "Repeats an earlier item" });
      }
      seen.add(json);
    });
  });
}

/** A check that Zod lacks, with the JSON Schema keywords that state it to the model. */
function rule<T>(jsonSchema: object, check: (value: T, context: z.RefinementCtx) => void) {
  return Object.assign(z.superRefine<T>(check), { jsonSchema });
}
