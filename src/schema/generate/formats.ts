import type { HelperName } from "./helpers.js";

type Format = { readonly example: string } & ({ readonly zod: string } | { readonly helper: HelperName });

/** The formats that JSON Schema defines. Zod's own check is used where it draws the same line. */
export const FORMATS: ReadonlyMap<string, Format> = new Map<string, Format>([
  ["date", { zod: "z.iso.date", example: "2025-03-04" }],
  ["date-time", { helper: "dateTime", example: "2025-03-04T09:15:00Z" }],
  ["time", { helper: "time", example: "09:15:00Z" }],
  ["duration", { helper: "duration", example: "P1DT2H30M" }],
  ["email", { helper: "email", example: "name@example.com" }],
  ["idn-email", { helper: "idnEmail", example: "name@example.com" }],
  ["hostname", { zod: "z.hostname", example: "www.example.com" }],
  ["idn-hostname", { helper: "idnHostname", example: "www.example.com" }],
  ["ipv4", { zod: "z.ipv4", example: "192.0.2.1" }],
  ["ipv6", { zod: "z.ipv6", example: "2001:db8::1" }],
  ["uri", { helper: "uri", example: "https://example.com/a%20b" }],
  ["uri-reference", { helper: "uriReference", example: "/a%20b?c=d" }],
  ["iri", { helper: "iri", example: "https://example.com/café" }],
  ["iri-reference", { helper: "iriReference", example: "/café?c=d" }],
  ["uri-template", { helper: "uriTemplate", example: "/users/{id}" }],
  ["uuid", { zod: "z.guid", example: "123e4567-e89b-12d3-a456-426614174000" }],
  ["json-pointer", { helper: "jsonPointer", example: "/lines/0" }],
  ["relative-json-pointer", { helper: "relativeJsonPointer", example: "1/lines/0" }],
  ["regex", { helper: "regex", example: "^[a-z]+$" }],
]);
