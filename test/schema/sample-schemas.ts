// oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema
const string = { type: "string" };
const number = { type: "number" };
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const listOf = (items, rest = {}) => ({ type: "array", items, ...rest });
const open = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const closed = (properties, required) => ({ ...open(properties, required), additionalProperties: false });

/** A dozen schemas, by type name, that between them use each way of writing a module. */
export const SAMPLE_SCHEMAS = {
  person: {
    ...closed(
      {
        name: { ...string, minLength: 1, description: "Full name, as written." },
        born: { type: ["integer", "null"], minimum: 1, maximum: 2100, description: "Year of birth." },
        email: { ...string, format: "email" },
        role: { enum: ["author", "editor"], default: "author" },
      },
      ["name", "born"],
    ),
    description: "Someone whom a document is about.",
  },
  invoice: {
    ...closed({
      number: { ...string, pattern: "^INV/\\d{4}$" },
      issued: { ...string, format: "date" },
      lines: listOf(
        closed({ item: string, quantity: { type: "integer", exclusiveMinimum: 0 }, price: ref("money") }),
        { minItems: 1 },
      ),
      total: { ...ref("money"), description: "With tax." },
    }),
    $defs: {
      money: closed({ amount: { ...number, multipleOf: 0.01 }, currency: ref("currency") }),
      currency: { enum: ["EUR", "USD"] },
    },
  },
  payment: {
    oneOf: [
      closed({ method: { const: "card" }, last4: string }),
      closed({ method: { const: "transfer" }, iban: string, memo: string }, ["method", "iban"]),
    ],
  },
  incident: closed(
    {
      started: {
        ...string,
        format: "date-time",
        description: "When the first alert fired, with its offset from UTC. Not when the report was written.",
      },
      services: listOf(string, { uniqueItems: true }),
      status_page: { anyOf: [{ ...string, format: "uri" }, { type: "null" }] },
      severity: { enum: [1, 2, 3] },
    },
    ["started"],
  ),
  comment: closed(
    { text: string, replies: listOf({ $ref: "#" }), "reply-to": { type: ["string", "number"] } },
    ["text"],
  ),
  formula: {
    ...closed({ body: ref("expression") }),
    $defs: {
      expression: { oneOf: [number, ref("operation")] },
      operation: closed({
        operator: { enum: ["+", "-"] },
        operands: listOf(ref("expression"), { minItems: 2 }),
      }),
    },
  },
  employee: { allOf: [ref("Named"), open({ team: string })], $defs: { Named: open({ name: string }) } },
  address: {
    ...closed({ country: string, zip: string, state: string }, ["country"]),
    if: { properties: { country: { const: "US" } } },
    then: { required: ["state"] },
    dependentRequired: { state: ["zip"] },
  },
  metrics: closed({
    counts: { type: "object", additionalProperties: number },
    labels: {
      type: "object",
      patternProperties: { "^[a-z]{2}$": string },
      additionalProperties: false,
      minProperties: 1,
    },
    settings: { ...closed({ version: number }), patternProperties: { "^x-": string } },
  }),
  route: closed({
    points: listOf({ type: "array", prefixItems: [number, number, number], minItems: 2, items: false }),
    origin: { const: [0, 0] },
  }),
  contact: {
    ...closed({ phone: string, email: string }, []),
    anyOf: [{ required: ["phone"] }, { required: ["email"] }],
  },
  legacy: {
    $schema: "http://json-schema.org/draft-04/schema#",
    title: "Legacy",
    properties: {
      constructor: string,
      weight: { ...number, minimum: 0, exclusiveMinimum: true },
      home: { $ref: "#/definitions/url" },
    },
    definitions: { url: { ...string, pattern: "^https?\\:" } },
  },
};
