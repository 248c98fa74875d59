import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const STANDARD_FORMATS =
  `date time date-time duration email hostname ipv4 ipv6 uri uri-reference uri-template uuid
  json-pointer relative-json-pointer regex`.split(/\s+/);

/** As JSON Schema asks, in Unicode mode; but many patterns in use are legal only without it. */
function regExp(pattern, flags) {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

const ajv = new Ajv2020({
  strict: false,
  logger: false,
  ownProperties: true,
  inlineRefs: false,
  multipleOfPrecision: 8,
  validateSchema: false,
  code: { regExp, optimize: false },
});
addFormats(ajv, STANDARD_FORMATS);

/** An independent validator for a 2020-12 schema. */
export function ajvJudge(schema) {
  try {
    return ajv.compile(schema);
  } finally {
    ajv.removeSchema(schema);
  }
}
