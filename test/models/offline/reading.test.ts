import { expect, test } from "vitest";
import { offlineAgent } from "./run-offline.js";

test.each([
  [
    "labels",
    "text",
    "Invoice #: 0042\nTotal: 12.50\nPaid: true\nDue date:2025-03-04\nPO:",
    { invoice_number: "0042", total: 12.5, paid: true, due_date: "2025-03-04" },
  ],
  [
    "aligned labels with CRLF",
    "text",
    "\uFEFFCustomer : Ada\r\n   Total : 3\r\n",
    { customer: "Ada", total: 3 },
  ],
  [
    "values with colons",
    "text",
    "Link: https://example.com/a\nStart: 09:30\nRef: #12",
    { link: "https://example.com/a", start: "09:30", ref: "#12" },
  ],
  [
    "numbers that are not quantities",
    "text",
    "Zip: 10115\nVersion: 1.10\nAgent: 007\nSerial key: 12345678901234567890\nPrice: 1.200",
    { zip: "10115", version: "1.10", agent: "007", serial_key: "12345678901234567890", price: "1.200" },
  ],
  [
    "Markdown",
    "markdown",
    "# Bug report\n\n- **Owner:** Ada\n- **Level**: 2\n\n**Steps:**\n\n1. Open it\n2. Wait: long\n\nIt then fails.\n```\nkey: value\n```",
    {
      owner: "Ada",
      level: 2,
      steps: ["Open it", "Wait: long"],
      heading: "Bug report",
      text: "It then fails.\n```\nkey: value\n```",
    },
  ],
  [
    "front matter",
    "markdown",
    "---\ntitle: Hello\ntags: [a, b]\ntext: short\n---\nJust some prose, at length.",
    { title: "Hello", tags: ["a", "b"], text: "short", text_2: "Just some prose, at length." },
  ],
  [
    "repeated labels and continued lines",
    "text",
    "To: Ada\nTo: Bob\nAddress:\n1 High St\nLondon\nNote: first\n  second",
    { to: ["Ada", "Bob"], address: "1 High St\nLondon", note: "first\nsecond" },
  ],
  [
    "nested labels",
    "text",
    "Order: A1\nBuyer:\n  Name: Ada\n  City: Bath\nLines:\n- Item: pen\n  Count: 2\n- Item: ink\n  Count: 1",
    {
      order: "A1",
      buyer: { name: "Ada", city: "Bath" },
      lines: [
        { item: "pen", count: 2 },
        { item: "ink", count: 1 },
      ],
    },
  ],
  ["other scripts", "text", "Größe: 3\n名前：花子", { größe: 3, 名前: "花子" }],
  [
    "YAML",
    "yaml",
    "agent: 007\nhex: 0x1F\nid: 5\nversion: 1.10\nprice: 2.50\nnone: ~\n01: x\nbase: &b {a: 1}\nmore: {<<: *b}",
    {
      agent: "007",
      hex: "0x1F",
      id: 5,
      version: "1.10",
      price: 2.5,
      none: null,
      "01": "x",
      base: { a: 1 },
      more: { a: 1 },
    },
  ],
  [
    "JSON with long numbers",
    "json",
    '{"id": 12345678901234567890, "pi": 3.14159265358979323846, "n": 0.30000000000000004, "s": "1e999"}',
    { id: "12345678901234567890", pi: "3.14159265358979323846", n: 0.30000000000000004, s: "1e999" },
  ],
  ["a JSON list", "json", "[1, 2]", { items: [1, 2] }],
])("reads %s", async (_, format, text, expected) => {
  const { output } = await offlineAgent().read("a", format, text);

  expect(output).toEqual(expected);
});

test.each([
  '{"name": "Ada", "born": 1815}',
  'Extract this:\n```json\n{"name": "Ada", "born": 1815}\n```',
  "name: Ada\nborn: 1815",
  "Name: Ada\nBorn: 1815",
])("reads the bare prompt %j", async (prompt) => {
  expect(await offlineAgent().run(prompt)).toMatchObject({
    output: { name: "Ada", born: 1815 },
    outputType: { name: "person" },
  });
});

test.each([
  "Ada Lovelace, born 1815 in London, mathematician.",
  "Extract the person: Ada Lovelace was born in London in 1815.",
  "We met at 10:30 and read https://example.com together.\nShe said: fine.\nThen we left.",
])("asks for a language model on the prose %j", async (prompt) => {
  await expect(offlineAgent().run(prompt)).rejects.toMatchObject({
    code: "needs_language_model",
    message: expect.stringContaining("--model"),
  });
});

test.each([
  ["json", "{oops"],
  ["yaml", "a: [1"],
  ["yaml", "a: &a [*a]"],
])("names a broken %s document", async (format, text) => {
  await expect(offlineAgent().read("a", format, text)).rejects.toMatchObject({ code: "invalid_document" });
});
