import { invalidOption } from "../../../base/index.js";
import { digest } from "../digest.js";

export const DEFAULT_SCHEMA = "gedanken";

/** Not `schema`, which the URLs that Prisma writes have for another purpose. */
export const SCHEMA_PARAMETER = "gedanken_schema";

/** The server cuts a longer name short, which would put two tenants in one schema. */
const MAX_NAME_BYTES = 63;

/** The schema that the option or the URL names, and the URL without it. */
export function splitSchema(given: string, option?: string): { url: string; schema: string } {
  const [base = "", query = ""] = given.split(/\?(.*)/s);
  const isOurs = (pair: string) => pair.split("=")[0] === SCHEMA_PARAMETER;
  const inUrl = new URLSearchParams(query).getAll(SCHEMA_PARAMETER);
  const [schema = DEFAULT_SCHEMA, other] = new Set(option === undefined ? inUrl : [option, ...inUrl]);
  if (other !== undefined)
    throw invalidOption(`Two schemas are named. Give either \`schema\`, or ${SCHEMA_PARAMETER} in the URL.`);
  if (
    typeof schema !== "string" ||
    /^$|^pg_|[\0\p{Surrogate}]/u.test(schema) ||
    Buffer.byteLength(schema) > MAX_NAME_BYTES
  ) {
    throw invalidOption(
      `Give the schema's name as text of 1 to ${MAX_NAME_BYTES} bytes that does not begin with pg_.`,
    );
  }
  const rest = query.split("&").filter((pair) => !isOurs(pair));
  return { url: rest.join("") === "" ? base : `${base}?${rest.join("&")}`, schema };
}

/** Our SQL is written for the default store, in `gedanken.` and `gedanken_queue`. Gives it for the store in `schema`. */
export function inSchema(sql: string, schema: string): string {
  if (schema === DEFAULT_SCHEMA) return sql;
  return sql.replaceAll(/\bgedanken(?:\.|_queue\b)/g, (found) =>
    // pg-boss takes only a plain name.
    found.endsWith(".") ? `${identifier(schema)}.` : `${found}_${digest(schema).slice(0, 16)}`,
  );
}

/** All but letters and digits are escaped, so a name can end neither its quotes nor the dollar quotes of a `do` block. */
export function identifier(name: string): string {
  const escape = (char: string) => `\\+${char.codePointAt(0)!.toString(16).padStart(6, "0")}`;
  return `U&"${name.replaceAll(/[^a-z0-9]/gu, escape)}"`;
}
