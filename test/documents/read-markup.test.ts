import { describe, expect, test } from "vitest";
import { docx } from "./make-files.js";
import { find, read } from "./read-bytes.js";

describe("HTML", () => {
  test.each([
    [
      "<title>Order</title><style>p{}</style><script>run()</script><h2>Caf&eacute;</h2>a\n b<br>c",
      "Order\n\n## Café\n\na b\nc",
    ],
    [
      "<del>$24</del> $19<sup>99</sup>, 10<sup>4</sup>5, H<sub>2</sub>O, 1<sup>st</sup>",
      "~~$24~~ $19^99, 10^4 5, H_2O, 1st",
    ],
    ['<span style="text-decoration: line-through">24 </span>19', "~~24~~ 19"],
    [
      'Qty<input value="7"><input type=hidden value=x><input type=checkbox checked>A<input type=radio>B',
      "Qty 7 [x] A [ ] B",
    ],
    [
      "<select><option>No<option selected>Yes</select><select><option>S<option>M</select><textarea>Hi</textarea>",
      "Yes S Hi",
    ],
    ['<script type="application/ld+json">{\n "price": "19.99" }</script>', '{ "price": "19.99" }'],
    [
      '<ol start=3><li>a<ul><li>b</ul><li><a href="/c">c</a></ol><pre>x\n  y</pre>',
      "3. a\n  - b\n4. c [/c]\n\nx\n  y",
    ],
    [
      "<table><tr><th>A<th>B<th>C<tr><td><p>x<p>y<td><td><div>1|2</div></table>",
      "| A | B | C |\n| x; y |  | 1\\|2 |",
    ],
    [
      "<table><tr><th rowspan=2>Item<th colspan=2>2025<tr><th>Out<th>In<tr><td colspan=2>Sum<td>5</table>",
      "| Item | 2025 | 2025 |\n| Item | Out | In |\n| Sum |  | 5 |",
    ],
    ["<table><tr><td>a<td rowspan=2>b<td>c<tr><td>d<td>e</table>", "| a | b | c |\n| d | b | e |"],
    ["<table><tr><td><b>a<td>b<tr><td>c<td>d</table>", "| a | b |\n| c | d |"],
    ["<table><tr><td><table><tr><td>a<td>b<tr><td>c<td>d</table></table>", "| a | b |\n| c | d |"],
    ["<table><tr><td>x<td><table><tr><td>a<td>b<tr><td>c<td>d</table></table>", "| x | a, b; c, d |"],
    ['<table><caption>Order</caption><tr><td colspan="100000000">Total:<td>2</table>', "Order\nTotal: 2"],
  ])("%s reads as %j", async (html, text) => {
    expect((await read("a.html", html)).text).toBe(text);
  });

  test.each([
    ["a declared charset", Buffer.from('<meta charset="windows-1252">No\xebl \x80', "latin1"), {}],
    [
      "a charset in http-equiv",
      Buffer.from('<meta http-equiv content="text/html; charset=ISO-8859-15">No\xebl \xa4', "latin1"),
      { encoding: "koi8-r" },
    ],
    ["a byte order mark", Buffer.from("\ufeffNoël €", "utf16le"), {}],
    ["--encoding", Buffer.from("No\xebl \x80", "latin1"), { encoding: "cp1252" }],
    ["UTF-8 under an old declaration", Buffer.from('<meta charset="latin1">Noël €'), {}],
  ])("%s decides the encoding", async (_, bytes, options) => {
    expect((await read("a.html", bytes, options)).text).toBe("Noël €");
  });

  test("a page that an older reader recorded is unchanged, unless its file is newer than its record", async () => {
    const [found] = await find("a.html", "<h1>Lamp</h1>");
    const recordedOn = (createdAt, reader = 1) => found.isSameAs({ hash: "other", reader, createdAt });

    expect(await recordedOn("2026-06-02")).toBe(true);
    expect(await recordedOn("2026-05-31")).toBe(false);
    expect(await recordedOn("2026-06-02", found.reader)).toBe(false);
  });

  test.each([
    ["<div>".repeat(200_000), /limit of 1,000 levels/],
    ["<br>".repeat(500_001), /limit of 500,000 elements/],
    [
      `<table><tr><td rowspan=0>${"x".repeat(100_000)}${"<tr><td>y".repeat(100)}`,
      /limit of 5,000,000 characters/,
    ],
  ])("hostile page %# is refused", async (html, reason) => {
    expect((await read("a.html", html)).text).toMatch(reason);
  });
});

describe("Word", () => {
  const run = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const p = (runs: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
  const cell = (text: string, properties = "") =>
    `<w:tc><w:tcPr>${properties}</w:tcPr>${p(run(text))}</w:tc>`;
  const textOf = async (...parts: Parameters<typeof docx>) => (await read("a.docx", docx(...parts))).text;

  test("runs are joined, with tracked changes accepted and markings kept", async () => {
    const body = p(
      run("1") +
        run("0") +
        run("4", '<w:vertAlign w:val="superscript"/>') +
        `<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins>${run(" new ")}</w:ins>` +
        run("$2", "<w:strike/>") +
        run("4", "<w:strike/>") +
        run("secret", "<w:vanish/>") +
        "<w:r><w:tab/><w:instrText>PAGE</w:instrText><w:checkBox><w:checked/></w:checkBox></w:r>",
    );

    expect(await textOf(body)).toBe("10^4 new ~~$24~~\t[x]");
  });

  test("a table keeps its grid", async () => {
    const rows = [
      cell("Item") + cell("Out") + cell("In"),
      cell("Tea", '<w:vMerge w:val="restart"/>') + cell("") + cell("5"),
      cell("", "<w:vMerge/>") + cell("7") + cell(""),
      cell("Sum", '<w:gridSpan w:val="2"/>') + cell("2"),
    ];

    expect(await textOf(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`)).toBe(
      "| Item | Out | In |\n| Tea |  | 5 |\n| Tea | 7 |  |\n| Sum |  | 2 |",
    );
  });

  test("clauses have their numbers, and headings, headers and footnotes are read", async () => {
    const level = (depth: number, format: string, text: string) =>
      `<w:lvl w:ilvl="${depth}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const item = (depth: number) =>
      p(run("x"), `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="1"/></w:numPr>`);
    const heading = p(
      `${run("Terms")}<w:r><w:footnoteReference w:id="2"/></w:r>`,
      '<w:pStyle w:val="Titre2"/>',
    );
    const text = await textOf(heading + [0, 1, 1, 0, 1].map(item).join(""), {
      styles: '<w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>',
      numbering: `<w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "%1.")}${level(1, "lowerLetter", "%1(%2)")}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
      header: p(run("Acme")),
      footnotes: `<w:footnote w:id="2">${p(run("Net"))}</w:footnote>`,
    });

    expect(text).toBe(
      "Acme\n\n## Terms [footnote 2]\n\nI. x\n  I(a) x\n  I(b) x\nII. x\n  II(a) x\n\n[footnote 2]: Net",
    );
  });

  test.each([
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), /password/],
    [docx(p(run("x"))).subarray(0, 100), /cannot be read as a Word document/],
    [docx(p("<w:r><a:blip/></w:r>")), /only pictures/],
  ])("bad file %# fails with its cause", async (bytes, reason) => {
    expect((await read("a.docx", bytes)).text).toMatch(reason);
  });
});
