import { describe, expect, test } from "vitest";
import { docx, png } from "./make-files.js";
import { read } from "./read-bytes.js";

const run = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const p = (runs: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
const cell = (text: string, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${p(run(text))}</w:tc>`;
const step = (type, form = "") =>
  `<w:r><w:fldChar w:fldCharType="${type}"><w:ffData>${form}</w:ffData></w:fldChar></w:r>`;
const code = (text) => `<w:r><w:instrText>${text}</w:instrText></w:r>`;
const field = (text, result?, form?) =>
  step("begin", form) + code(text) + (result ? step("separate") + run(result) : "") + step("end");
const readWord = (...parts: Parameters<typeof docx>) => read("a.docx", docx(...parts));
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
      "<w:r><w:tab/></w:r>" +
      field("FORMCHECKBOX", undefined, "<w:checkBox><w:checked/></w:checkBox>"),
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
  const text = await textOf(
    heading +
      [0, 1, 1, 0, 1].map(item).join("") +
      '<w:sectPr><w:headerReference w:type="default" r:id="r2"/></w:sectPr>',
    {
      styles: '<w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>',
      numbering: `<w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "%1.")}${level(1, "lowerLetter", "%1(%2)")}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
      header: p(run("Acme")),
      footnotes: `<w:footnote w:id="2">${p(run("Net"))}</w:footnote>`,
    },
  );

  expect(text).toBe(
    "Acme\n\n## Terms [footnote 1]\n\nI. x\n  I(a) x\n  I(b) x\nII. x\n  II(a) x\n\n[footnote 1]: Net",
  );
});

test.each([
  [Buffer.from("d0cf11e0a1b11ae1", "hex"), /password/],
  [docx(p(run("x"))).subarray(0, 100), /cannot be read as a Word document/],
  [docx(p('<w:r><a:blip r:link="r0"/></w:r>'), { image: "https://example.com/scan.png" }), /only pictures/],
])("bad file %# fails with its cause", async (bytes, reason) => {
  expect((await read("a.docx", bytes)).text).toMatch(reason);
});

describe("equations", () => {
  const m = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
  const math = (name, parts, properties = "") =>
    `<m:${name}><m:${name}Pr>${properties}</m:${name}Pr>${Object.entries(parts)
      .map(([part, xml]) => `<m:${part}>${String(xml)}</m:${part}>`)
      .join("")}</m:${name}>`;
  const quarter = math("f", { num: m(1), den: m(4) });

  test.each([
    ["1/4", quarter],
    ["2 1/4", m(2) + quarter],
    ["(a+b)/(2c)", math("f", { num: m("a+b"), den: m("2c") })],
    ["(1/4)/3", math("f", { num: quarter, den: m(3) })],
    ["10^(-3) m", math("sSup", { e: m(10), sup: m("-3") }) + m("m")],
    ["x_1^2", math("sSubSup", { e: m("x"), sub: m(1), sup: m(2) })],
    ["√(x+1)", math("rad", { deg: "", e: m("x+1") })],
    ["8^(1/3)", math("rad", { deg: m(3), e: m(8) })],
    ["2 8^(1/3) 5", m(2) + math("rad", { deg: m(3), e: m(8) }) + m(5)],
    ["2 10^3", m(2) + math("sSup", { e: m(10), sup: m(3) })],
    ["∑_(i=1)^n i", math("nary", { sub: m("i=1"), sup: m("n"), e: m("i") }, '<m:chr m:val="∑"/>')],
    ["2(3+4)", m(2) + math("d", { e: m("3+4") })],
    ["log 10", math("func", { fName: m("log"), e: m(10) })],
    [
      "[1, 2; 3, 4]",
      `<m:m>${[1, 3].map((n) => `<m:mr><m:e>${m(n)}</m:e><m:e>${m(n + 1)}</m:e></m:mr>`).join("")}</m:m>`,
    ],
    ["5", m(5) + math("phant", { e: m(0) }, '<m:show m:val="0"/>')],
  ])("%s keeps its structure", async (text, xml) => {
    expect(await textOf(p(`<m:oMath>${xml}</m:oMath>`))).toBe(text);
  });

  test("a whole number before a fraction stays apart, and so do two equations", async () => {
    const equation = `<m:oMath>${quarter}</m:oMath>`;

    expect(
      await textOf(p(run("2") + equation) + p(`<m:oMathPara>${equation}${equation}</m:oMathPara>`)),
    ).toBe("2 1/4\n1/4\n1/4");
  });
});

const font = (name) => `<w:rFonts w:ascii="${name}" w:hAnsi="${name}"/>`;
const symbol = (name, char) => `<w:r><w:sym w:font="${name}" w:char="${char}"/></w:r>`;
const control = (properties, content) =>
  `<w:sdt><w:sdtPr>${properties}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
const style = (id, xml, attributes = "") => `<w:style w:styleId="${id}" ${attributes}>${xml}</w:style>`;
const styled = (id) => `<w:pStyle w:val="${id}"/>`;
const moved = (rise) => `<w:position w:val="${rise}"/>`;
const PROMPT = "<w:showingPlcHdr/>";

test.each([
  ["10 µF", run("10 ") + run("m", font("Symbol")) + run("F")],
  ["≥ 3 Ω", run("\uf0b3", font("Symbol")) + run(" 3 ") + symbol("Symbol", "0057")],
  ["±", field('SYMBOL 177 \\f "Symbol"')],
  ["α", run("a", '<w:rStyle w:val="Greek"/>')],
  ["a", run("a", '<w:rStyle w:val="Greek"/><w:rFonts w:asciiTheme="minorHAnsi"/>')],
  ["[x][ ]✓", run("þ¨ü", font("Wingdings"))],
  ["[x][ ]", symbol("Wingdings 2", "F054") + symbol("Webdings", "F063")],
  ["[ ]", symbol("Wingdings 2", "F02A")],
  ["10^3 kg", run("10") + run("3", moved(8)) + run(" kg")],
  ["H_2O", run("H") + run("2", moved(-4)) + run("O")],
  ["103", run("10", moved(8)) + run("3", moved(9))],
  ["Total 103", run("Total ") + run("103", moved(8))],
  ["[x] a [ ] b", run("☒ a ☐ b")],
  ["[x]", control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("●"))],
  ["Ada", control('<w:showingPlcHdr w:val="0"/>', run("Ada"))],
  [
    "L",
    field(
      "FORMDROPDOWN",
      undefined,
      '<w:ddList><w:result w:val="1"/><w:listEntry w:val="S"/><w:listEntry w:val="L"/></w:ddList>',
    ),
  ],
  ["terms [https://example.com/terms]", field('HYPERLINK "https://example.com/terms"', "terms")],
  [
    "Dear Ada",
    step("begin") +
      code("IF ") +
      field("MERGEFIELD Sex", "F") +
      step("separate") +
      run("Dear Ada") +
      step("end"),
  ],
  ["~~10^4~~", run("10", "<w:strike/>") + run("4", '<w:strike/><w:vertAlign w:val="superscript"/>')],
  ["m^2", run("m") + run("2", '<w:rStyle w:val="Raised"/>')],
  ["DRAFT", '<w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>'],
  [
    "☺",
    `<mc:AlternateContent><mc:Choice><w:r><w16se:symEx/></w:r></mc:Choice><mc:Fallback>${run("☺")}</mc:Fallback></mc:AlternateContent>`,
  ],
  [
    "Box",
    `<w:r><mc:AlternateContent><mc:Choice><wp:positionH><wp:posOffset>9</wp:posOffset></wp:positionH><w:txbxContent>${p(run("Box"))}</w:txbxContent></mc:Choice><mc:Fallback><w:txbxContent>${p(run("Box"))}</w:txbxContent></mc:Fallback></mc:AlternateContent></w:r>`,
  ],
])("%j is read as it is shown, with no note", async (text, runs) => {
  const styles =
    style("Greek", `<w:rPr>${font("Symbol")}</w:rPr>`) +
    style("Raised", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>');

  expect(await readWord(p(runs), { styles })).toMatchObject({ text, notes: [] });
});

test("a prompt is no value, around a paragraph or around a cell", async () => {
  const cells = [
    cell("A") + cell("1") + cell("2"),
    `${cell("B")}<w:tc>${control(PROMPT, p(run("Type")))}</w:tc>${cell("3")}`,
    cell("C") + control(PROMPT, cell("Type")) + cell("4"),
  ];

  expect(await textOf(`<w:tbl>${cells.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`)).toBe(
    "| A | 1 | 2 |\n| B |  | 3 |\n| C |  | 4 |",
  );
});

test.each([
  ["a tracked deletion of its mark", "<w:rPr><w:del/></w:rPr>", "1250"],
  ["a drop cap", '<w:framePr w:dropCap="drop"/>', "1250"],
  ["a hidden mark", "<w:rPr><w:vanish/></w:rPr>", "12 50"],
  ["a tracked insertion of its mark", "<w:rPr><w:ins/></w:rPr>", "12\n50"],
])("a paragraph with %s ends as Word shows it", async (_, properties, text) => {
  expect(await textOf(p(run("12"), properties) + p(run("50")))).toBe(text);
});

test("a style hides text, and a second style or direct formatting shows it again", async () => {
  const styles = style("Secret", "<w:rPr><w:vanish/></w:rPr>") + style("Memo", '<w:basedOn w:val="Secret"/>');
  const secret = '<w:rStyle w:val="Secret"/>';
  const body =
    p(run("a") + run("X", secret)) +
    p(run("X"), styled("Memo")) +
    p(run("X") + run("b", secret) + run("c", '<w:vanish w:val="0"/>'), styled("Memo"));

  expect(await readWord(body, { styles })).toMatchObject({
    text: "a\nbc",
    notes: [expect.stringMatching(/hidden/)],
  });
});

describe("numbers", () => {
  const level = (depth, text, xml = "") =>
    `<w:lvl w:ilvl="${depth}">${xml}<w:lvlText w:val="${text}"/></w:lvl>`;
  const definition = (id, xml) => `<w:abstractNum w:abstractNumId="${id}">${xml}</w:abstractNum>`;
  const list = (id, of, xml = "") => `<w:num w:numId="${id}"><w:abstractNumId w:val="${of}"/>${xml}</w:num>`;
  const inList = (id, depth?) =>
    `<w:numPr>${depth === undefined ? "" : `<w:ilvl w:val="${depth}"/>`}<w:numId w:val="${id}"/></w:numPr>`;
  const labels = async (properties, numbering, styles = "") =>
    (await textOf(properties.map((xml) => p(run("_"), xml)).join(""), { numbering, styles }))
      .split("\n")
      .map((line) => line.slice(0, -1).trim());
  const OUTLINE = definition(0, level(0, "%1") + level(1, "%1.%2")) + list(1, 0);

  test("come from a list style", async () => {
    const numbering = OUTLINE + definition(1, '<w:numStyleLink w:val="Legal"/>') + list(2, 1);

    expect(
      await labels(
        [inList(2), inList(2, 1), inList(1)],
        numbering,
        style("Legal", `<w:pPr>${inList(1)}</w:pPr>`),
      ),
    ).toEqual(["1", "1.1", "2"]);
  });

  test("come from the level that names a paragraph's style", async () => {
    const numbering =
      definition(0, level(0, "%1", styled("A")) + level(1, "%1.%2", styled("B"))) + list(1, 0);
    const styles =
      style("A", `<w:pPr>${inList(1)}</w:pPr>`) +
      style("B", '<w:basedOn w:val="A"/>') +
      style("C", '<w:basedOn w:val="B"/>');

    expect(
      await labels(
        [styled("A"), styled("B"), styled("C"), styled("A") + inList(0), styled("A")],
        numbering,
        styles,
      ),
    ).toEqual(["1", "1.1", "1.2", "", "2"]);
  });

  test("start again where a list says so, and count a level that was skipped", async () => {
    const numbering =
      OUTLINE + list(2, 0, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>');

    expect(await labels([inList(1, 1), inList(1), inList(2), inList(2)], numbering)).toEqual([
      "1.1",
      "2",
      "7",
      "8",
    ]);
  });

  test("go on through a level that never restarts", async () => {
    const numbering =
      definition(0, level(0, "%1") + level(1, "(%2)", '<w:lvlRestart w:val="0"/>')) + list(1, 0);

    expect(
      await labels(
        [0, 1, 0, 1].map((depth) => inList(1, depth)),
        numbering,
      ),
    ).toEqual(["1", "(1)", "2", "(2)"]);
  });

  test.each([
    ['<w:numFmt w:val="ordinal"/><w:start w:val="22"/>', "%1", "22nd"],
    ['<w:numFmt w:val="russianLower"/><w:start w:val="3"/>', "%1)", "в)"],
    ['<mc:Choice><w:numFmt w:val="custom" w:format="001, 002, 003, ..."/></mc:Choice>', "R%1", "R001"],
    [`<w:numFmt w:val="bullet"/><w:rPr>${font("Wingdings")}</w:rPr>`, "\uf0fe", "[x]"],
    [`<w:numFmt w:val="bullet"/><w:rPr>${font("Wingdings")}</w:rPr>`, "\uf0a8", "[ ]"],
    [`<w:numFmt w:val="bullet"/><w:rPr>${font("Symbol")}</w:rPr>`, "\uf0b7", "-"],
  ])("are spelled by their format %#", async (xml, text, label) => {
    expect(await labels([inList(1)], definition(0, level(0, text, xml)) + list(1, 0))).toEqual([label]);
  });

  test("number the rows of a table, whose cells hold nothing else", async () => {
    const rows = ["Tea", "Jam"].map((item) => `<w:tr><w:tc>${p("", inList(1))}</w:tc>${cell(item)}</w:tr>`);

    expect(await textOf(`<w:tbl>${rows.join("")}</w:tbl>`, { numbering: OUTLINE })).toBe(
      "| 1 | Tea |\n| 2 | Jam |",
    );
  });
});

test.each([
  ["no switch", "", "", "odd\n\nx"],
  ["a first page of its own in a later section", "<w:titlePg/>", "", "odd\n\nfirst\n\nx"],
  ["even pages of their own", "", "<w:evenAndOddHeaders/>", "odd\n\neven\n\nx"],
])("the headers of a document with %s are those that it shows", async (_, section, settings, text) => {
  const references = ["default", "first", "even"].map(
    (type, id) => `<w:headerReference w:type="${type}" r:id="r${id}"/>`,
  );
  const body = `${p(run("x"), `<w:sectPr>${references.join("")}</w:sectPr>`)}<w:sectPr>${section}</w:sectPr>`;
  const [header1, header2, header3] = ["odd", "first", "even"].map((word) => p(run(word)));

  expect(await readWord(body, { header1, header2, header3, settings })).toMatchObject({
    text,
    notes: [expect.stringMatching(/switched off/)],
  });
});

test("SmartArt is a list that keeps who stands under whom", async () => {
  const points = ["", "Bo", "Ada", "Cy"].map(
    (text, id) => `<dgm:pt modelId="${id}"><dgm:t><a:p><a:r><a:t>${text}</a:t></a:r></a:p></dgm:t></dgm:pt>`,
  );
  const links =
    '<dgm:cxn srcId="0" destId="2"/><dgm:cxn srcId="2" destId="1" srcOrd="1"/><dgm:cxn srcId="2" destId="3" srcOrd="0"/>';

  expect(
    await textOf(p('<w:r><w:drawing><dgm:relIds r:dm="r0"/></w:drawing></w:r>'), {
      diagramData: points.join("") + links,
    }),
  ).toBe("- Ada\n  - Cy\n  - Bo");
});

test.each([
  ["<x:novel>42</x:novel>", /<novel>, was not read/],
  ["<w:r><w:drawing><c:chart/></w:drawing></w:r>", /charts/],
  ["<w:r><w:object><o:OLEObject/></w:object></w:r>", /embeds another file/],
  ["<w:r><w:commentReference/></w:r>", /comments/],
  ['<w:del><w:r><w:footnoteReference w:id="1"/></w:r></w:del>', /tracked changes/],
  [field("LISTNUM"), /only Word works out/],
  [step("begin") + run("lost"), /never ends/],
])("%s is left out with a note", async (xml, note) => {
  const footnotes = `<w:footnote w:id="1">${p(run("gone"))}</w:footnote>`;

  expect(await readWord(p(run("x")) + p(xml), { footnotes })).toMatchObject({
    text: "x",
    notes: [expect.stringMatching(note)],
  });
});

describe("pictures", () => {
  const picture = (id, width, height) =>
    `<w:r><w:drawing><wp:extent cx="${width * 12_700}" cy="${height * 12_700}"/><a:blip r:embed="${id}"/></w:drawing></w:r>`;
  const images = { image1: png(), image2: png(20, 20), image3: Buffer.from("a drawing in EMF") };

  test("a logo is marked and offered once, a scan is shown, an icon is neither, and an EMF is noted", async () => {
    const body =
      p(run("Cafe\u0301  ")) +
      p(picture("r0", 90, 30) + picture("r0", 12, 12)) +
      p(picture("r1", 450, 640)) +
      p(picture("r0", 90, 30)) +
      p(picture("r2", 90, 30));
    const { documents, notes } = await readWord(body, images);

    expect(documents).toMatchObject([
      {
        text: `Café${"\n[picture]".repeat(4)}`,
        onRequest: [{ start: 5, end: 14, mediaType: "image/png", base64: png().toString("base64") }],
        attachments: [{ start: 15, end: 24, isOptional: true }],
      },
    ]);
    expect(notes).toEqual([expect.stringMatching(/^1 of its pictures cannot be shown/)]);
  });

  test("a document of pictures alone needs a model that can see", async () => {
    const file = docx(p(picture("r0", 200, 200)), images);

    expect((await read("a.docx", file)).documents).toMatchObject([{ attachments: [{ isOptional: false }] }]);
    expect((await read("a.docx", file, { vision: "never" })).text).toMatch(
      /only pictures, and --vision is never/,
    );
  });
});

test("a prompt that is left out is noted", async () => {
  expect(await readWord(p(run("Name: ") + control(PROMPT, run("Click here"))))).toMatchObject({
    text: "Name:",
    notes: [expect.stringMatching(/prompts.*left out/)],
  });
});

test("a drop cap that a style makes joins its word", async () => {
  const styles = style("Initial", '<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>');

  expect(await textOf(p(run("T"), styled("Initial")) + p(run("wice")), { styles })).toBe("Twice");
});
