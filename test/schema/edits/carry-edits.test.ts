import { format } from "oxfmt";
import { describe, expect, test } from "vitest";
import { parsePointer } from "../../../src/base/index.js";
import { carryEdits } from "../../../src/schema/edits/carry-edits.js";
import { generateModule } from "../../../src/schema/generate/generate-module.js";
import { loadModule } from "../../../src/schema/load/load-module.js";
import fc from "fast-check";

const text = { type: "string" };
const number = { type: "number" };
const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

const INVOICE = object({
  id: { ...text, description: "The invoice's number." },
  net: number,
  total: number,
  customer: object({ name: text, zip: text }),
  lines: { type: "array", items: object({ sku: text, count: number }) },
});
const VALID = {
  id: "INV-1",
  net: 1,
  total: 2,
  customer: { name: "Ada", zip: "123" },
  lines: [{ sku: "A", count: 1 }],
};

const ID_RULE = ["id: z.string()", 'id: z.string().refine((id) => id.startsWith("INV"), "starts with INV")'];
const ROOT_RULE = [
  "});\nexport type Invoice",
  '}).refine((invoice) => invoice.total >= invoice.net, "total covers net");\nexport type Invoice',
];
const ZIP_RULE = ["zip: z.string()", 'zip: z.string().refine((zip) => zip.length === 3, "three digits")'];
const above = (code) => ["export const Invoice", `${code}\n\nexport const Invoice`];

function edit(schema, ...replacements) {
  return replacements.reduce(
    (source, [from, to]) => {
      expect(source).toContain(from);
      return source.replace(from, () => to);
    },
    generateModule(schema, { name: "invoice" }),
  );
}

/** As an agent does it: from the schema that the edited module shows. */
function evolve(authored, edited, change, steps = []) {
  const moves = steps.map(({ from, to }) => ({ from: parsePointer(from), to: parsePointer(to) }));
  const next = structuredClone(loadModule(edited).jsonSchema);
  change(next);
  const carried = carryEdits({ name: "invoice", authored, edited, next, moves });
  const { validate } = loadModule(carried.source);
  const faults = (value) => (validate(value).issues ?? []).map(({ message }) => message).join("; ");
  return { ...carried, next, faults, problems: [...carried.lost, ...carried.undone] };
}

const addNote = (schema) => (schema.properties.note = text);

function remove(schema, key) {
  const field = schema.properties[key];
  delete schema.properties[key];
  schema.required = schema.required.filter((name) => name !== key);
  return field;
}

describe("what is carried", () => {
  test.each([
    ["refine", [ID_RULE], { id: "X" }, "starts with INV"],
    ["a rule on the root", [ROOT_RULE], { total: 0 }, "total covers net"],
    ["a rule in a nested object", [ZIP_RULE], { customer: { name: "A", zip: "1" } }, "three digits"],
    [
      "superRefine in a list",
      [
        [
          "count: z.number()",
          'count: z.number().superRefine((n, context) => { if (n > 9) context.addIssue("too many"); })',
        ],
      ],
      { lines: [{ sku: "A", count: 10 }] },
      "too many",
    ],
    [
      "check",
      [["net: z.number()", 'net: z.number().check(z.refine((n) => n !== 0, "not zero"))']],
      { net: 0 },
      "not zero",
    ],
    [
      "a regex flag",
      [["id: z.string()", 'id: z.string().regex(/^inv/i, "needs the prefix")']],
      { id: "X" },
      "needs the prefix",
    ],
    [
      "a message of one's own",
      [["id: z.string()", 'id: z.string().min(4, "too short for an id")']],
      { id: "X" },
      "too short for an id",
    ],
    [
      "constants and functions",
      [
        above("const LIMIT = 5;\nfunction isSmall(n: number) {\n  return n < LIMIT;\n}"),
        ["total: z.number()", 'total: z.number().refine(isSmall, "too large")'],
      ],
      { total: 6 },
      "too large",
    ],
    [
      "a schema of one's own",
      [
        above('const Code = z.string().refine((code) => code !== "?", "no code");'),
        ["sku: z.string()", "sku: Code"],
        ["zip: z.string()", "zip: Code"],
      ],
      { lines: [{ sku: "?", count: 1 }] },
      "no code",
    ],
    [
      "a function that makes a schema",
      [
        above('const money = () => z.number().refine((n) => n >= 0, "negative");'),
        ["net: z.number()", "net: money()"],
      ],
      { net: -1 },
      "negative",
    ],
    [
      "a function around the root",
      [
        above(
          'const strictly = <T extends z.ZodType<{ net: number }>>(schema: T) => schema.refine(({ net }) => net > 0, "free");',
        ),
        ["Invoice = z.strictObject(", "Invoice = strictly(z.strictObject("],
        ["});\nexport type", "}));\nexport type"],
      ],
      { net: 0 },
      "free",
    ],
    [
      "a spread",
      [
        ["net: z.number()", "...common"],
        above('const common = { net: z.number().refine((n) => n !== 0, "not zero") };'),
      ],
      { net: 0 },
      "not zero",
    ],
    [
      "a rule on the default export",
      [["export default Invoice", 'export default Invoice.refine(({ net }) => net > 0, "free")']],
      { net: 0 },
      "free",
    ],
  ])("%s", (_, edits, bad, message) => {
    const { faults, problems } = evolve(INVOICE, edit(INVOICE, ...edits), (schema) => {
      addNote(schema);
      addNote(schema.properties.customer);
      addNote(schema.properties.lines.items);
    });

    expect(problems).toEqual([]);
    expect(faults({ ...VALID, note: "new", customer: { ...VALID.customer, note: "new" } })).toBe("");
    expect(faults({ ...VALID, ...bad })).toContain(message);
  });

  test("the person's text changes only where the schema does", () => {
    const edited = edit(
      INVOICE,
      above("// Agreed with accounts.\nconst MAX = 100;"),
      ["  net: z.number(),", "  // Before tax.\n  net: z.number().max(MAX), // in euros"],
      [
        "total: z.number()",
        'total: z\n    .number()\n    // Credit notes are another type.\n    .refine((n) => n > 0, "positive")\n    .describe("Old.")',
      ],
    );
    const { source, problems } = evolve(INVOICE, edited, (schema) => {
      schema.required = ["id", "net", "customer", "lines"];
      schema.properties.total.minimum = 1;
      schema.properties.payer = object({ email: { type: "string", format: "email" } });
    });

    expect(problems).toEqual([]);
    expect(source).toMatchSnapshot();
  });

  test("through four versions, each rewritten by a formatter", async () => {
    let authored = INVOICE;
    let edited = edit(INVOICE, ID_RULE, ZIP_RULE, ROOT_RULE, ["  net:", "  // Before tax.\n  net:"]);
    for (const [index, printWidth] of [40, 200, 60, 80].entries()) {
      const style = {
        printWidth,
        singleQuote: true,
        semi: index % 2 === 0,
        useTabs: index === 2,
        trailingComma: "none",
        arrowParens: "avoid",
      };
      const { source, next, problems, faults } = evolve(
        authored,
        (await format("a.ts", edited, style)).code,
        (schema) => {
          schema.properties[`extra ${index}`] = { type: "integer" };
          schema.properties.customer.properties.zip.maxLength = 9 - index;
        },
      );

      expect(problems).toEqual([]);
      expect(faults({ ...VALID, [`extra ${index}`]: 1 })).toBe("");
      expect(faults({ ...VALID, id: "X", total: 0, customer: { name: "", zip: "1" } })).toMatch(
        /INV.*three digits.*covers net/,
      );
      expect(source.match(/Before tax|function integer/g)).toEqual(["Before tax", "function integer"]);
      [authored, edited] = [next, source];
    }
  });

  test("a file with CRLF and a byte order mark keeps its line ends", () => {
    const edited = `\uFEFF${edit(INVOICE, ID_RULE).replaceAll("\n", "\r\n")}`;
    const { source, faults } = evolve(INVOICE, edited, addNote);

    expect(source).not.toMatch(/[^\r]\n/);
    expect(faults({ ...VALID, id: "X" })).toContain("starts with INV");
  });

  test("a field that becomes optional, nullable and bounded keeps its rule, which is never given null", () => {
    const { faults, problems } = evolve(INVOICE, edit(INVOICE, ID_RULE), (schema) => {
      schema.properties.id = { type: ["string", "null"], maxLength: 6, description: "Reworded." };
      schema.required.shift();
    });

    expect(problems).toEqual([]);
    expect([null, undefined, "X"].map((id) => faults({ ...VALID, id }))).toEqual(["", "", "starts with INV"]);
    expect(faults({ ...VALID, id: "INV-1000" })).not.toBe("");
  });

  test("a bound that the person spelt another way can be tightened", () => {
    const edited = edit(INVOICE, [
      "net: z.number()",
      'net: z.number().positive().refine((n) => n !== 7, "unlucky")',
    ]);
    const { faults, problems } = evolve(
      INVOICE,
      edited,
      (schema) => (schema.properties.net.exclusiveMinimum = 5),
    );

    expect(problems).toEqual([]);
    expect([5, 6, 7].map((net) => faults({ ...VALID, net }) === "")).toEqual([false, true, false]);
  });

  test("a helper does not clash with a person's constant of the same name", () => {
    const edited = edit(INVOICE, above("const email = /@/;"), [
      "id: z.string()",
      'id: z.string().refine((id) => !email.test(id), "an address")',
    ]);
    const { faults, problems } = evolve(
      INVOICE,
      edited,
      (schema) => (schema.properties.to = { ...text, format: "email" }),
    );

    expect(problems).toEqual([]);
    expect(faults({ ...VALID, id: "a@b", to: "a@example.com" })).toBe("an address");
    expect(faults({ ...VALID, to: "nobody" })).toContain("email");
  });

  test("a comment outlives its field", () => {
    const edited = edit(INVOICE, ["  net:", "  // Ask accounts first.\n  net:"]);
    const { source, problems } = evolve(INVOICE, edited, (schema) => remove(schema, "net"));

    expect(problems).toEqual([]);
    expect(source).toContain("// Ask accounts first.");
  });
});

describe("unions and definitions", () => {
  const variant = (kind, fields) => object({ kind: { const: kind }, ...fields });
  const PAID = object({
    payment: { oneOf: [variant("card", { ref: text }), variant("bank", { ref: number })] },
  });
  const cardRule = ["ref: z.string()", 'ref: z.string().refine((ref) => ref.length === 4, "last four")'];
  const branchesOf = ({ properties: { payment } }) => payment.oneOf ?? payment.anyOf;

  test("a rule stays with its variant when variants are added and reordered", () => {
    const { faults, problems } = evolve(PAID, edit(PAID, cardRule), (schema) => {
      addNote(branchesOf(schema)[0]);
      branchesOf(schema)
        .reverse()
        .unshift(variant("cash", { ref: text }));
    });

    expect(problems).toEqual([]);
    expect(["card", "cash"].map((kind) => faults({ payment: { kind, ref: "1" } }))).toEqual([
      "last four",
      "",
    ]);
  });

  test("a rule is lost with its variant", () => {
    const { lost } = evolve(
      PAID,
      edit(PAID, cardRule),
      (schema) => (branchesOf(schema)[0] = variant("cash", { ref: text })),
    );

    expect(lost).toMatchObject([{ path: "/payment/ref", message: expect.stringContaining("last four") }]);
  });

  const address = { $ref: "#/$defs/address" };
  const SHIPPED = { ...object({ from: address, to: address }), $defs: { address: object({ zip: text }) } };

  test.each([
    [
      "gains a field and a use",
      (schema) => addNote(schema.$defs.Address) && (schema.properties.via = schema.properties.to),
    ],
    [
      "is renamed",
      (schema) =>
        Object.assign(schema, object({ from: { $ref: "#/$defs/place" }, to: { $ref: "#/$defs/place" } }), {
          $defs: { place: object({ zip: text, note: text }, ["zip"]) },
        }),
    ],
    [
      "is written out, differently for each use",
      (schema) =>
        Object.assign(
          schema,
          object({ from: object({ zip: text }), to: object({ zip: text, note: text }, ["zip"]) }),
          { $defs: {} },
        ),
    ],
    [
      "refers to a new one",
      (schema) =>
        (schema.$defs.Note = text) && (schema.$defs.Address.properties.note = { $ref: "#/$defs/Note" }),
    ],
  ])("a rule holds in every use of a definition that %s", (_, change) => {
    const { faults, problems } = evolve(SHIPPED, edit(SHIPPED, ZIP_RULE), change);

    expect(problems).toEqual([]);
    expect(faults({ from: { zip: "1" }, to: { zip: "1", note: "new" } })).toBe("three digits; three digits");
  });

  test("a definition's rule is lost only with its last use", () => {
    const edited = edit(SHIPPED, ZIP_RULE);

    expect(evolve(SHIPPED, edited, (schema) => remove(schema, "from")).lost).toEqual([]);
    expect(
      evolve(SHIPPED, edited, (schema) => remove(schema, "from") && remove(schema, "to")).lost,
    ).toHaveLength(1);
  });

  test("a recursive type keeps its rule, and its TypeScript type follows", () => {
    const tree = object({ zip: text, parts: { type: "array", items: { $ref: "#" } } });
    const { source, faults, problems } = evolve(tree, edit(tree, ZIP_RULE), addNote);

    expect(problems).toEqual([]);
    expect(faults({ zip: "123", parts: [{ zip: "1", parts: [], note: "new" }] })).toBe("three digits");
    expect(source).toContain("note?: string");
  });
});

describe("moves", () => {
  const edited = edit(INVOICE, ID_RULE, ZIP_RULE, ["    zip:", "    // Local codes.\n    zip:"]);

  test("a rule follows a renamed field, and not a new field of its old name", () => {
    const change = (schema) => Object.assign(schema.properties, { ref: schema.properties.id, id: text });
    const { faults, problems } = evolve(INVOICE, edited, change, [{ from: "/id", to: "/ref" }]);

    expect(problems).toEqual([]);
    expect(faults({ ...VALID, id: "X", ref: "INV" })).toBe("");
    expect(faults({ ...VALID, ref: "X" })).toBe("starts with INV");
  });

  test("a rule and its comment follow a field into a new object", () => {
    const change = (schema) =>
      (schema.properties.address = object({ postcode: remove(schema.properties.customer, "zip") }));
    const { source, faults, problems } = evolve(INVOICE, edited, change, [
      { from: "/customer/zip", to: "/address/postcode" },
    ]);

    expect(problems).toEqual([]);
    expect(faults({ ...VALID, customer: { name: "A" }, address: { postcode: "1" } })).toBe("three digits");
    expect(source).toContain("    // Local codes.\n    postcode:");
  });

  test("rules and bounds follow a renamed list and a field renamed in its items", () => {
    const bounded = edit(INVOICE, [
      "sku: z.string()",
      'sku: z.string().min(1).refine((sku) => sku !== "?", "no code")',
    ]);
    const change = (schema) => {
      const { items } = (schema.properties.rows = remove(schema, "lines"));
      items.properties.code = remove(items, "sku");
    };
    const moves = [
      { from: "/lines", to: "/rows" },
      { from: "/rows/*/sku", to: "/rows/*/code" },
    ];
    const { faults, problems } = evolve(INVOICE, bounded, change, moves);
    const { lines, ...rest } = VALID;

    expect(problems).toEqual([]);
    expect(faults({ ...rest, rows: [{ code: "?", count: 1 }] })).toBe("no code");
  });
});

describe("lost", () => {
  const helper = [
    above("const margin = ({ total, net }: { total: number; net: number }) => total - net;"),
    [ROOT_RULE[0], '}).refine((invoice) => margin(invoice) > 0, "total covers net");\nexport type Invoice'],
  ];

  test.each([
    ["its field is removed", [ID_RULE], (schema) => remove(schema, "id"), "/id", "starts with INV"],
    [
      "its field changes type",
      [ID_RULE],
      (schema) => (schema.properties.id = number),
      "/id",
      "starts with INV",
    ],
    [
      "its field takes another type too",
      [ID_RULE],
      (schema) => (schema.properties.id.type = ["string", "number"]),
      "/id",
      "starts with INV",
    ],
    [
      "the object that holds it is removed",
      [ZIP_RULE],
      (schema) => remove(schema, "customer"),
      "/customer/zip",
      "three digits",
    ],
    ["it reads a removed field", [ROOT_RULE], (schema) => remove(schema, "net"), "", "reads /net"],
    [
      "it reads a field that may now be absent",
      [ROOT_RULE],
      (schema) => schema.required.splice(1, 1),
      "",
      "reads /net",
    ],
    [
      "a function that it calls reads a retyped field",
      helper,
      (schema) => (schema.properties.total = text),
      "",
      "reads /total",
    ],
    [
      "the pattern under its flag changes",
      [["id: z.string()", "id: z.string().regex(/^inv/i)"]],
      (schema) => (schema.properties.id.pattern = "^x"),
      "/id",
      "/^inv/i",
    ],
    [
      "the module cannot be merged into",
      [ID_RULE, ["});\nexport type", "}).partial(Object.fromEntries([['net', true]]));\nexport type"]],
      (schema) => schema.required.push("net"),
      "/id",
      "cannot be merged",
    ],
  ])("a rule is named when %s", (_, edits, change, path, words) => {
    const { lost, source, next } = evolve(INVOICE, edit(INVOICE, ...edits), change);

    expect(lost).toEqual([{ code: "rule_lost", path, message: expect.stringContaining(words) }]);
    expect(Object.keys(loadModule(source).jsonSchema.properties)).toEqual(Object.keys(next.properties));
  });

  test("a root rule is named when a field that it reads is renamed", () => {
    const change = (schema) => (schema.properties.amount = remove(schema, "total"));
    const { lost } = evolve(INVOICE, edit(INVOICE, ROOT_RULE), change, [{ from: "/total", to: "/amount" }]);

    expect(lost).toMatchObject([{ message: expect.stringMatching(/total covers net.*moved to \/amount/) }]);
  });

  test("a root rule is kept when a field that it does not read is removed", () => {
    expect(
      evolve(INVOICE, edit(INVOICE, ROOT_RULE), (schema) => remove(schema, "customer")).problems,
    ).toEqual([]);
  });

  test("the generator's own checks are no rules", () => {
    const schema = object({
      id: text,
      count: { type: "integer", multipleOf: 2 },
      tags: { type: "array", items: text, uniqueItems: true },
    });
    const { problems, source } = evolve(
      schema,
      edit(schema, ID_RULE),
      (next) => remove(next, "count") && remove(next, "tags"),
    );

    expect(problems).toEqual([]);
    expect(source).not.toContain("function");
  });
});

describe("undone", () => {
  const optionalNote = object(
    { ...INVOICE.properties, note: text, state: { enum: ["open", "paid"] } },
    INVOICE.required,
  );
  const stated = [
    ["a bound", ["id: z.string()", "id: z.string().min(4)"], "/id", "set minLength to 4"],
    [
      "a bound in a list",
      ["count: z.number()", "count: z.number().max(9)"],
      "/lines/*/count",
      "set maximum to 9",
    ],
    ["a description", ["The invoice's number.", "As printed."], "/id", '"As printed."'],
    ["an added field", ["  net:", "  tax: z.number().optional(),\n  net:"], "/tax", "added this field"],
    ["a removed field", ["  net: z.number(),\n", ""], "/net", "removed this field"],
    ["a field made required", ["note: z.string().optional()", "note: z.string()"], "/note", "required"],
    ["a type", ["net: z.number()", "net: z.int()"], "/net", "integer"],
    ["a value taken out of an enum", ['"open", "paid"', '"open"'], "/state", "enum"],
  ];

  test.each(stated)("%s is named if reverted, and not if kept", (_, replacement, path, words) => {
    const edited = edit(optionalNote, replacement);
    const { undone, lost, source } = carryEdits({
      name: "invoice",
      authored: optionalNote,
      edited,
      next: optionalNote,
      moves: [],
    });

    expect(undone).toEqual([{ code: "edit_undone", path, message: expect.stringContaining(words) }]);
    expect(lost).toEqual([]);
    expect(loadModule(source).jsonSchema).toMatchObject({ properties: optionalNote.properties });
    expect(evolve(optionalNote, edited, (schema) => (schema.properties.more = text)).problems).toEqual([]);
  });

  test("a bound may be tightened, but not loosened", () => {
    const edited = edit(INVOICE, stated[0][1]);
    const undoneBy = (minLength) =>
      evolve(INVOICE, edited, (schema) => (schema.properties.id.minLength = minLength)).undone;

    expect([undoneBy(5).length, undoneBy(3).length]).toEqual([0, 1]);
  });
});

test("for any two schemas, a comment survives and the module accepts what the next schema accepts", () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        text,
        number,
        { type: "integer", minimum: 1 },
        { ...text, minLength: 2, description: "d" },
        { type: ["string", "null"] },
        { enum: ["a", "bb"] },
        { type: ["string", "number"] },
        { $ref: "#/$defs/shared" },
      ),
      tie("schema").map((items) => ({ type: "array", items })),
      tie("schema").map((additionalProperties) => ({ type: "object", additionalProperties })),
      fc.tuple(tie("schema"), tie("schema")).map((anyOf) => ({ anyOf })),
      fc
        .tuple(tie("schema"), tie("schema"), fc.subarray(["a", "b"]))
        .map(([a, b, required]) => object({ a, b }, required)),
    ),
  }));
  const root = fc
    .tuple(schema, schema, fc.constantFrom(text, object({ a: number }), object({ b: text })))
    .map(([a, b, shared]) => ({ ...object({ id: text, a, b }, ["id"]), $defs: { shared } }));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("a", "bb", 0, 1.5, null),
      fc.array(tie("value"), { maxLength: 1 }),
      fc.record({ a: tie("value"), b: tie("value") }, { requiredKeys: [] }),
    ),
  }));
  const property = fc.property(root, root, fc.array(value, { minLength: 20 }), (authored, next, values) => {
    const edited = edit(authored, ID_RULE, ["  id:", "  // Mine.\n  id:"]);
    const { source, lost, undone } = carryEdits({ name: "invoice", authored, edited, next, moves: [] });
    const [carried, plain] = [loadModule(source), loadModule(generateModule(next, { name: "invoice" }))];
    const samples = values.flatMap((one) => [
      { id: "INV", a: one },
      { id: "INV", b: one },
    ]);

    expect([...lost, ...undone]).toEqual([]);
    expect(source).toContain("  // Mine.\n  id:");
    expect(samples.map((one) => carried.validate(one).ok)).toEqual(
      samples.map((one) => plain.validate(one).ok),
    );
    expect(carried.validate({ id: "X" }).ok).toBe(false);
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

describe("an object that is put together from pieces", () => {
  const FIELD = '\n  // Asked for by audit.\n  net: z.number().refine((net) => net !== 0, "not zero"),\n';
  const NO_NET = ["  net: z.number(),\n", ""];
  const after = (code) => ["});\nexport type", `})${code};\nexport type`];
  const PIECES = Object.entries({
    extend: [NO_NET, after(`.extend({${FIELD}})`)],
    "extend over a field": [after(`.extend({${FIELD}})`)],
    "extend of a constant": [
      NO_NET,
      ["export const Invoice", "const Piece"],
      after(`;\nexport const Invoice = Piece.extend({${FIELD}})`),
    ],
    "a spread": [["net: z.number()", "...Piece"], above(`const Piece = {${FIELD}};`)],
    "a spread shape": [["net: z.number()", "...Piece.shape"], above(`const Piece = z.object({${FIELD}});`)],
    "strict, then extend": [["z.strictObject", "z.object"], after(`.strict().extend({${FIELD}})`)],
  });

  test.each(PIECES)("%s takes a change inside the piece, and keeps every rule", (_, edits) => {
    const { problems, faults, source } = evolve(INVOICE, edit(INVOICE, ID_RULE, ...edits), (schema) => {
      schema.properties.net.maximum = 9;
      delete schema.additionalProperties;
    });

    expect(problems).toEqual([]);
    expect(faults({ ...VALID, other: 1 })).toBe("");
    expect(faults({ ...VALID, net: 10 })).toContain("9");
    expect(faults({ ...VALID, id: "X", net: 0 })).toBe("starts with INV; not zero");
    expect(source).toMatch(/Asked for by audit.\n +net:/);
    expect(source).not.toContain("Piece");
  });

  test.each(PIECES)("%s stays as written when the change is elsewhere", (_, edits) => {
    const { problems, source } = evolve(INVOICE, edit(INVOICE, ...edits), addNote);

    expect(problems).toEqual([]);
    expect(source).toMatch(/\.extend\(|\.\.\.Piece/);
  });
});
