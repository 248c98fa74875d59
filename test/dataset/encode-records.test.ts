import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { encodeRecords } from "../../src/dataset/export/encode-records.js";
import { describeWith } from "../support/describe-with.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const object = (properties: object) => ({ type: "object", properties }) as any;
const listOf = (items: object) => ({ type: "array", items });

async function encode(schema: any, records: unknown[], options = {}) {
  async function* read() {
    for (const [index, data] of records.entries()) yield { id: `r${index + 1}`, data };
  }
  const chunks: Buffer[] = [];
  for await (const chunk of encodeRecords(read, {
    name: "invoice",
    schema,
    format: "csv",
    ...options,
  }))
    chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

const tableOf = async (schema: any, records: unknown[], options = {}) =>
  parse(await encode(schema, records, options));

const INVOICE = object({
  number: { type: "string" },
  due: { type: "string", format: "date" },
  lines: listOf(object({ sku: {}, taxes: listOf(object({ rate: {} })) })),
  tags: listOf({ type: "string" }),
});
const INVOICES = [
  {
    number: "007",
    due: "2026-03-04",
    lines: [{ sku: "a", taxes: [{ rate: 0.2 }] }, { sku: "b" }],
    tags: ["x", "y"],
  },
  { number: "8" },
];
const CONTACT = {
  name: "Zoë Größl",
  zip: "01067",
  parcel: "94001234567890123456",
  phone: "+44 20 7946 0000",
  size: "1-2",
  gene: "MARCH1",
  answer: "true",
  formula: '=1+1&"x"',
};

describe("CSV", () => {
  test("declared objects are spread over columns, and lists and free keys stay JSON", async () => {
    const schema = object({
      to: object({ city: {}, zip: {} }),
      tags: { type: "array" },
      extra: { type: "object" },
      paid: {},
    });
    const records = [
      { paid: false, to: { city: 'A, "B"\nC' }, tags: ["x"], extra: { k: 1 }, undeclared: 1 },
      { to: null },
    ];

    expect(await tableOf(schema, records)).toEqual([
      ["to.city", "to.zip", "tags", "extra", "paid", "undeclared"],
      ['A, "B"\nC', "", '["x"]', '{"k":1}', "false", "1"],
      ["", "", "", "", "", ""],
    ]);
  });

  test("no two columns have the same name", async () => {
    const schema = object({ a: object({ b: {} }), "a.b": {}, _source: {} });

    expect(
      await tableOf(schema, [{ a: { b: 1 }, "a.b": 2, _source: 3 }], {
        origin: { source: { kind: "text" } },
      }),
    ).toEqual([
      ["/a/b", "/a.b", "_source", "__source"],
      ["1", "2", "3", ""],
    ]);
  });

  test.each(["=1+1", "+1", "-1+1", "@SUM(A1)", "\tx", "\r=1", " =1", "＝1"])(
    "%j is not run, as a cell or as a header",
    async (formula) => {
      expect(await tableOf(object({}), [{ [formula]: formula }])).toEqual([[`'${formula}`], [`'${formula}`]]);
    },
  );

  test("negative numbers stay numbers", async () => {
    expect((await tableOf(object({}), [{ a: -1.5, b: "-2" }]))[1]).toEqual(["-1.5", "-2"]);
  });

  test("for Excel it has a byte order mark, and guards only what a spreadsheet would change", async () => {
    const bytes = await encode(
      INVOICE,
      [{ number: "007", due: "2026-03-04", to: "12 High St", total: -2.5 }],
      { format: "excel-csv" },
    );

    expect(String(bytes)).toBe(
      '\ufeffnumber,due,lines,tags,to,total\r\n"=""007""",2026-03-04,,,12 High St,-2.5\r\n',
    );
  });
});

test("TSV quotes only what a tab, a line or a spreadsheet would split, and runs no formula", async () => {
  const record = { a: "Acme, Inc.; Berlin", b: "x\ty", c: "1\n2", d: "=1+1", e: "a,=1+1" };

  expect(String(await encode(object({}), [record], { format: "tsv" }))).toBe(
    'a\tb\tc\td\te\nAcme, Inc.; Berlin\t"x\ty"\t"1\n2"\t\'=1+1\t"a,=1+1"\n',
  );
});

describe("--table", () => {
  test("gives a list's items as rows, with the record's id and their paths", async () => {
    expect(await tableOf(INVOICE, INVOICES, { table: "/lines" })).toEqual([
      ["_id", "_path", "sku", "taxes"],
      ["r1", "/lines/0", "a", '[{"rate":0.2}]'],
      ["r1", "/lines/1", "b", ""],
    ]);
    expect(await tableOf(INVOICE, INVOICES, { table: "tags" })).toEqual([
      ["_id", "_path", "value"],
      ["r1", "/tags/0", "x"],
      ["r1", "/tags/1", "y"],
    ]);
    expect(String(await encode(INVOICE, INVOICES, { table: "/lines/*/taxes", format: "jsonl" }))).toBe(
      '{"_id":"r1","_path":"/lines/0/taxes/0","rate":0.2}\n',
    );
  });

  test("keeps an item's own _id", async () => {
    const lines = await encode(INVOICE, [{ lines: [{ _id: 5 }] }], { table: "/lines", format: "jsonl" });

    expect(JSON.parse(String(lines))).toEqual({ __id: "r1", _path: "/lines/0", _id: 5 });
  });

  test("names the lists when it is given something else", async () => {
    await expect(encode(INVOICE, [], { table: "/number" })).rejects.toThrow(
      "one of /lines, /lines/*/taxes, /tags.",
    );
  });
});

test("a sheet with more columns than Excel has is refused", async () => {
  const wide = Object.fromEntries(Array.from({ length: 16_384 }, (_, index) => [`f${index}`, 1]));

  await expect(encode(object({}), [wide], { format: "xlsx" })).rejects.toMatchObject({
    code: "export_too_large",
  });
});

describeWith("LibreOffice's soffice on the PATH", spawnSync("soffice", ["--version"]).status === 0)(
  "in LibreOffice",
  () => {
    /** Each sheet as it is shown, with text cells in quotes. */
    function opener(file: string, bytes: Uint8Array) {
      const folder = temporaryFolder();
      writeFileSync(join(folder, file), bytes);
      const options = [
        `-env:UserInstallation=${pathToFileURL(join(folder, "profile")).href}`,
        ...(file.endsWith(".csv") ? ["--infilter=CSV:44,34,76,1,,1033,false,true"] : []),
        "--headless",
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true,true,true,false,false,-1",
      ];
      execFileSync("soffice", [...options, "--outdir", "out", file], { cwd: folder, stdio: "ignore" });
      return (sheet: string) => readFileSync(join(folder, "out", `book-${sheet}.csv`), "utf8");
    }

    test("a workbook has typed cells, text that stays text, and a sheet for each list of objects", async () => {
      const long = `${"x".repeat(32_765)}😀${"y".repeat(10)}`;
      const schema = object({
        ...INVOICE.properties,
        at: { type: "string", format: "date-time" },
        History: listOf(object({ a: {} })),
      });
      const typed = {
        number: "2026-03-04",
        at: "2026-03-04T09:30:00Z",
        paid: true,
        total: 1250.5,
        ean: 4006381333931,
        big: 2 ** 53 - 1,
      };
      const awkward = {
        ...CONTACT,
        odd: " <a> & _x0041_ \u0001 ",
        at: "2026-03-04T09:30:00+01:00",
        due: "1850-01-01",
        long,
      };
      const sheet = opener(
        "book.xlsx",
        await encode(schema, [...INVOICES, typed, awkward], { format: "xlsx" }),
      );
      const [, first, , third] = sheet("invoice").split("\n");
      const { long: start, "long (2)": rest, ...last } = parse(sheet("invoice"), { columns: true })[3] as any;

      expect(first).toMatch(/^"r1","007",2026-03-04,"\[""x"",""y""\]",,/);
      expect(third).toMatch(
        /^"r3","2026-03-04",,,2026-03-04 09:30:00 UTC,TRUE,1250.5,4006381333931,"9007199254740991",,/,
      );
      expect({ ...last, long: start + rest }).toMatchObject(awkward);
      expect(sheet("lines")).toBe('"_id","_path","sku"\n"r1","/lines/0","a"\n"r1","/lines/1","b"\n');
      expect(sheet("lines.taxes")).toBe('"_id","_path","rate"\n"r1","/lines/0/taxes/0",0.2\n');
      expect(sheet("History (2)")).toBe('"_id","_path","a"\n');
    });

    test("CSV for Excel keeps accents, zeros, digits and a phone's plus, and runs no formula", async () => {
      const sheet = opener("book.csv", await encode(object({}), [CONTACT], { format: "excel-csv" }));

      expect(parse(sheet("book"), { columns: true })).toEqual([CONTACT]);
    });
  },
);
