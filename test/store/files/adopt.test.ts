import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyChanges } from "../../../src/evolution/index.js";
import { compileSchema } from "../../../src/schema/index.js";
import { adopt, checkStore, coreOf, openStore } from "../../../src/store/index.js";
import { currentPerson } from "../../../src/store/versions/index.js";
import { gedanken, node, ROOT } from "../../support/cli.js";
import { dataOf } from "../../support/store.js";
import { temporaryFolder } from "../../support/temporary-folder.js";
import { userProject } from "../../support/user-project.js";

const FILES = {
  "tsconfig.json":
    '{\n  // As Next.js has it.\n  "compilerOptions": { "paths": { "@/*": ["./src/*"] }, },\n}',
  "src/lib/iban.ts": "export const isIban = (text: string): boolean => /^[A-Z]{2}\\d{4}$/.test(text);",
  "src/lib/totals.ts":
    "export const addsUp = (bill: { net: number; total: number }) => bill.net <= bill.total;",
  "src/lib/index.ts": 'export * from "./address.js";',
  "src/lib/address.ts": `import { z } from "zod";
const BLOCKED = new Set(["Atlantis"]);
export const Country = z.enum(["DE", "FR"]);
/** Where a bill goes. */
export const Address = z.object({
  city: z.string().refine((city) => !BLOCKED.has(city), "No such city"),
  country: Country.optional(),
});`,
  "src/invoice.ts": `// Billing's own schemas.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { isIban } from "@/lib/iban";
import { Address } from "./lib/index.js";
import { addsUp } from "./lib/totals.js";

export const customerSchema = z.object({ since: z.date() });

export const invoiceSchema = z
  .object({
    // As printed, without spaces.
    iban: z.string().trim().refine(isIban, "Give an IBAN"),
    address: Address,
    net: z.number(),
    total: z.number(),
  })
  .refine(addsUp, "The total is below the net sum");
export type Invoice = z.infer<typeof invoiceSchema>;

export const newId = () => randomUUID();
`,
};
const GOOD = { iban: " DE1234 ", address: { city: "Bonn" }, net: 1, total: 2 };
const BAD = [{ iban: "x" }, { address: { city: "Atlantis" } }, { net: 3 }];

function project(files = {}, root = temporaryFolder()) {
  const write = (file, text) => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  };
  for (const [file, text] of Object.entries({ ...FILES, ...files })) write(file, text);
  const store = openStore(join(root, "output_models"));
  const adoptFile = (options = {}, into = store) =>
    adopt(coreOf(into), {
      name: "invoice",
      file: join(root, "src/invoice.ts"),
      reason: "",
      actor: currentPerson(),
      ...options,
    });
  const change = async (...changes) => {
    const { schema, migration } = applyChanges(
      (await store.activeOutputType("invoice")).jsonSchema,
      changes,
    ).value;
    return store.author("invoice", schema, { migration });
  };
  return { root, store, write, adoptFile, change };
}

async function adopted() {
  const made = project();
  await made.adoptFile({ exported: "invoiceSchema" });
  await made.store.activate("invoice", 1);
  return made;
}

const messagesOf = ({ validate }) => BAD.map((bad) => validate({ ...GOOD, ...bad }).issues?.[0].message);
const MESSAGES = ["Give an IBAN", "No such city", "The total is below the net sum"];

test("the module is the chosen schema, with what it needs and no more", async () => {
  const outputType = await (await adopted()).store.activeOutputType();

  expect(outputType.validate(GOOD)).toMatchObject({ value: { iban: "DE1234" } });
  expect(messagesOf(outputType)).toEqual(MESSAGES);
  expect(outputType.source).toMatchSnapshot();
});

test("rules, comments and imports carry over, and a new optional field is backward compatible", async () => {
  const { store, change } = await adopted();
  await store.configure({ compatibility: "backward" });
  const next = await change({ op: "add", path: "/due", schema: { type: "string" } });
  await store.activate("invoice", 2);

  expect(messagesOf(next)).toEqual(MESSAGES);
  expect(next.source).toBe(
    (await store.outputType("invoice", 1)).source.replace(
      "total: z.number(),",
      "$&\n    due: z.string().optional(),",
    ),
  );
});

test("an imported schema is copied in when a change falls inside it, with its rules", async () => {
  const { root, store, change } = await adopted();
  await store.configure({ compatibility: "backward" });
  const next = await change({ op: "add", path: "/address/zip", schema: { type: "string" } });
  await store.activate("invoice", 2);

  expect(messagesOf(next)).toEqual(MESSAGES);
  expect(next.validate({ ...GOOD, address: { city: "Bonn", zip: 1 } }).ok).toBe(false);
  expect(next.source).toMatchSnapshot();
  expect(readFileSync(join(root, "src/lib/address.ts"), "utf8")).toBe(FILES["src/lib/address.ts"]);
});

test.each([
  [{ op: "rename", path: "/net", to: "subtotal" }, /addsUp.*reads \/net/],
  [{ op: "remove", path: "/address/city" }, /No such city/],
])("a rule in another file is not lost in silence by %j", async (step, message) => {
  const { store, change } = await adopted();
  await change(step);

  await expect(store.activate("invoice", 2)).rejects.toThrow(message);
});

test("an edit of an imported file judges the next answer, and a fault in one names both files", async () => {
  const { store, write } = await adopted();
  write("src/lib/iban.ts", "export const isIban = () => true;");
  expect(messagesOf(await store.activeOutputType())[0]).toBeUndefined();
  write("src/lib/iban.ts", "export const = ;");

  await expect(store.activeOutputType()).rejects.toThrow(/invoice\.v1\.ts:4: .*iban\.ts did not load/);
});

test("adopting again makes a version only if the file has changed, and asks before a rule goes", async () => {
  const { store, write, adoptFile } = await adopted();
  expect(await adoptFile({ exported: "invoiceSchema" })).toMatchObject({
    isExisting: true,
    version: { version: 1 },
  });
  write("src/invoice.ts", FILES["src/invoice.ts"].replace('.refine(isIban, "Give an IBAN")', ""));
  await adoptFile({ exported: "invoiceSchema" });

  await expect(store.activate("invoice", 2)).rejects.toThrow(/Give an IBAN/);
});

describe("choosing the export", () => {
  test.each([
    [
      "the only one",
      'import * as zod from "zod";\nexport const bill = zod.object({ a: zod.string().trim() });',
    ],
    [
      "an anonymous default",
      'import z from "zod";\nexport const b = z.null();\nexport default z.object({ a: z.string().trim() });',
    ],
    [
      "one that is renamed",
      'import { z } from "zod";\r\nconst a = z.object({ a: z.string().trim() })\r\nexport { a as Bill }\r\n',
    ],
    ["one from another file", 'export { Bill as default } from "./bill";'],
  ])("%s is adopted, and can be extended", async (_, source) => {
    const bill = 'import { z } from "zod";\nexport const Bill = z.object({ a: z.string().trim() });';
    const { store, adoptFile, change } = project({ "src/invoice.ts": source, "src/bill.ts": bill });
    await adoptFile();
    await store.activate("invoice", 1);
    const next = await change({ op: "add", path: "/b", schema: { type: "integer" } });
    await store.activate("invoice", 2);

    expect([next.validate({ a: " x", b: 1 }).value, next.validate({ a: "", b: 0.5 }).ok]).toEqual([
      { a: "x", b: 1 },
      false,
    ]);
  });

  test.each([
    [{}, {}, /several schemas. Choose one of customerSchema, invoiceSchema with --export/],
    [{}, { exported: "newId" }, /no schema named newId/],
    [{}, { exported: "customerSchema" }, /src.invoice\.ts:8: The field \/since is z\.date\(\)/],
    [{ "src/invoice.ts": "export const a = 1;" }, {}, /exports no Zod 4 schema/],
    [{ "src/invoice.ts": 'import "./gone.js";' }, {}, /invoice\.ts:1: Cannot find "\.\/gone\.js"/],
    [{}, { file: "nowhere.ts" }, /There is no file nowhere\.ts/],
  ])("%j with %j is refused", async (files, options, message) => {
    const { store, adoptFile } = project(files);

    await expect(adoptFile(options)).rejects.toThrow(message);
    expect(await store.list()).toEqual([]);
  });
});

describe("a field that converts its text", () => {
  const withField = (field) =>
    project({ "src/invoice.ts": `import { z } from "zod";\nexport const Bill = z.object({ a: ${field} });` });

  test.each([
    ["z.coerce.date()", "2026-04-01", new Date("2026-04-01"), "soon"],
    [
      "z.coerce.date().min(0).default(() => new Date())",
      "2026-04-01T10:00:00+02:00",
      new Date("2026-04-01T08:00Z"),
      "1969-01-01",
    ],
    ["z.preprocess((text) => new Date(text), z.date())", "2026-04-01", new Date("2026-04-01"), "soon"],
    ["z.string().pipe(z.coerce.date())", "2026-04-01", new Date("2026-04-01"), "soon"],
    ["z.coerce.bigint().multipleOf(2n).default(0n)", "12345678901234567890", 12345678901234567890n, "3"],
    ["z.coerce.number().int()", 12, 12, 1.5],
    ["z.stringbool()", "yes", true, "perhaps"],
  ])("as %s does is adopted, and outlasts a change", async (field, given, value, bad) => {
    const { store, adoptFile, change } = withField(field);
    await adoptFile();
    await store.activate("invoice", 1);
    await change({ op: "widen", path: "/a", schema: { type: "null" } });
    await store.activate("invoice", 2);

    const { validate, source, jsonSchema } = await store.activeOutputType();
    expect(source).toContain(`a: ${field}`);
    expect([given, null, bad].map((a) => validate({ a }).value?.a)).toEqual([value, null, undefined]);
    expect(compileSchema(jsonSchema)({ a: given }).ok).toBe(true);
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
  });

  test.each([null, 20260304, true])("does not take %j for a time in 1970", async (given) => {
    const { store, adoptFile } = withField("z.array(z.coerce.date().optional())");
    await adoptFile();
    const { validate } = await store.outputType("invoice", 1);

    expect(validate({ a: ["1970-01-01", given] }).issues).toMatchObject([
      { code: "wrong_type", path: "/a/1" },
    ]);
  });
});

describe("an alias", () => {
  const PATHS = (target) => `// Shared.\n{ "compilerOptions": { "paths": { "@/*": ["${target}/*"], }, }, }`;
  const adoptUnder = (files) => project(files).adoptFile({ exported: "invoiceSchema" });

  test.each([
    [
      "a chain of extends",
      {
        "tsconfig.json": '{ "extends": "./config/app" }',
        "config/app.json": '{ "extends": "./base.json" }',
        "config/base.json": PATHS("../src"),
      },
    ],
    [
      "a list of extends",
      {
        "tsconfig.json": '{ "extends": ["./a.json", "./b.json"] }',
        "a.json": PATHS("./gone"),
        "b.json": PATHS("./src"),
      },
    ],
    [
      "a package",
      {
        "tsconfig.json": '{ "extends": "@team/config/tsconfig.json" }',
        "node_modules/@team/config/tsconfig.json": PATHS("${configDir}/src"),
      },
    ],
    [
      "a reference",
      {
        "tsconfig.json":
          '{ "files": [], "references": [{ "path": "." }, { "path": "./tsconfig.app.json" }] }',
        "tsconfig.app.json": PATHS("./src"),
      },
    ],
    [
      "a nearer jsconfig.json",
      { "tsconfig.json": "{}", "src/jsconfig.json": PATHS("."), "output_models/.keep": "" },
    ],
    [
      "a file with a byte order mark and CRLF",
      { "tsconfig.json": `\uFEFF${PATHS("./src").replaceAll("\n", "\r\n")}` },
    ],
  ])("is followed through %s", async (_, files) => {
    const { store, adoptFile } = project(files);
    await adoptFile({ exported: "invoiceSchema" });

    expect(messagesOf(await store.outputType("invoice", 1))).toEqual(MESSAGES);
  });

  test("is never read by running the tsconfig", async () => {
    await expect(adoptUnder({ "tsconfig.json": "(globalThis.ranConfig = {})" })).rejects.toThrow(
      /Cannot find "@\/lib\/iban"/,
    );
    expect(globalThis.ranConfig).toBeUndefined();
  });

  test("under a tsconfig that cannot be read names that file, while packages still load", async () => {
    const broken = { "tsconfig.json": '{ "extends": "./gone.json" }' };
    const noAlias = FILES["src/invoice.ts"].replace("@/lib", "./lib");

    await expect(adoptUnder(broken)).rejects.toThrow(/tsconfig\.json cannot be read.*gone\.json/);
    await expect(adoptUnder({ ...broken, "src/invoice.ts": noAlias })).resolves.toBeDefined();
  });
});

test("author says each kind of warning once, with a count", async () => {
  const properties = Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [`f${index}`, { type: "string", nullable: true }]),
  );
  const { root: cwd } = project({
    "a.json": JSON.stringify({ type: "object", description: "A bill.", properties }),
  });

  const { stderr } = await gedanken(["author", "bill", "a.json"], { cwd });

  expect(stderr).toMatchInlineSnapshot(`
    "Warnings:
    - "nullable" is not a keyword, so it enforces nothing. To allow null, add "null" to type. (30 places: /properties/f0/nullable, /properties/f1/nullable, /properties/f2/nullable, …)
    - This object accepts any other key. Add "additionalProperties": false, or a schema for those keys.
    - This property has no description. Say what belongs in it. (30 places: /properties/f0, /properties/f1, /properties/f2, …)
    "
  `);
});

test("a store that holds no code refuses rules, unless told to leave them out", async () => {
  const { adoptFile } = project();
  const memory = openStore(":memory:");

  await expect(adoptFile({ exported: "invoiceSchema" }, memory)).rejects.toMatchObject({
    code: "code_not_stored",
  });
  await adoptFile({ exported: "invoiceSchema", withoutRules: true }, memory);
  expect((await memory.outputType("invoice", 1)).validate({ ...GOOD, iban: "x" }).ok).toBe(true);
});

test("a transform is applied on reading and not on disk, and author and check say so", async () => {
  const source =
    'import { z } from "zod";\nexport const Card = z.object({ owner: z.string().trim(), number: z.string().transform((n) => n.slice(-4)) });';
  const { root: cwd, store } = project({
    "src/card.ts": source,
  });
  const outputs = [];
  for (const command of ["author card src/card.ts --activate", "check"])
    outputs.push(await gedanken(command.split(" "), { cwd }));
  await store.addRecord("card", { owner: "Ada", number: "4111111111111234" });
  const records = join(cwd, "output_models/records");

  for (const { status, stdout, stderr } of outputs) {
    expect(status, stderr).toBe(0);
    expect((stdout + stderr).match(/\/\w+(?=: The transform runs when a record is read)/g)).toEqual([
      "/number",
    ]);
  }
  expect(await dataOf(store, "card")).toEqual([{ owner: "Ada", number: "1234" }]);
  expect(
    readdirSync(records)
      .map((file) => readFileSync(join(records, file), "utf8"))
      .join(),
  ).toContain("4111111111111234");
});

describe("index.ts", () => {
  const MAIN =
    'import { Invoice } from "./output_models/index.js";\nconst bill: Invoice = Invoice.parse({ a: "x" });\nconsole.log(bill.a.length);\n';

  async function withRenamedExport() {
    const { root, store, write } = project({ "main.ts": MAIN }, userProject());
    for (const properties of [{ a: { type: "string" } }, { a: { type: "string" }, b: { type: "null" } }])
      await store.activate(
        "invoice",
        (await store.author("invoice", { type: "object", properties, required: ["a"] })).version,
      );
    const file = "output_models/invoice.v2.ts";
    const rewrite = (edit) => write(file, edit(readFileSync(join(root, file), "utf8")));
    rewrite((source) => source.replace(/(const|typeof|default) Invoice/g, "$1 Bill"));
    return { cwd: root, store, write, rewrite };
  }

  test("compiles with plain tsc and runs, after an export is renamed", async () => {
    const { cwd, store } = await withRenamedExport();
    const flags =
      "--ignoreConfig --strict --module nodenext --skipLibCheck --types node --outDir dist main.ts".split(
        " ",
      );

    expect(await node([`${ROOT}node_modules/typescript/bin/tsc`, ...flags], { cwd })).toMatchObject({
      status: 0,
      stdout: "",
    });
    expect(await node(["dist/main.js"], { cwd })).toMatchObject({ stdout: "1\n" });
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
    expect(readdirSync(join(cwd, "output_models")).filter((file) => file.endsWith(".js"))).toEqual([
      "invoice.v2.js",
    ]);
  });

  test.runIf(process.features.typescript)("runs in plain Node", async () => {
    const { cwd, write } = await withRenamedExport();
    write("main.ts", MAIN.replace("index.js", "index.ts"));

    expect(await node(["main.ts"], { cwd })).toMatchObject({ stdout: "1\n" });
  });

  test("check finds an export that the index cannot import, and repair mends an index from format 1", async () => {
    const { cwd, store, write, rewrite } = await withRenamedExport();
    const codes = async () => (await checkStore(coreOf(store))).findings.map(({ code }) => code);
    write("output_models/index.ts", 'export { Invoice } from "./invoice.v2.js";');
    expect(await codes()).toEqual(["index_outdated"]);
    expect(await gedanken(["check", "--repair"], { cwd })).toMatchObject({ status: 0 });
    rewrite((source) => source.replace("export default Bill;", ""));

    expect(await codes()).toEqual(["no_default_export"]);
  });
});
