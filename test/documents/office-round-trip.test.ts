// Word and Excel files that LibreOffice writes from random content read back as that content.
// Samples are drawn at once and not shrunk, because each start of LibreOffice takes a second.
import fc from "fast-check";
import { expect, test } from "vitest";
import { escaped, flatFile, savedAs, withLibreOffice } from "./open-document.js";
import { read } from "./read-bytes.js";

const SAMPLES = { seed: 23, numRuns: 20 };
const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength });
const word = fc.string({ unit: fc.constantFrom(..."abgzÄéжλ語&<'".split("")), minLength: 2, maxLength: 7 });
const textStyle = (name, properties) =>
  `<style:style style:name="${name}" style:family="text"><style:text-properties ${properties}/></style:style>`;
const TEXT_STYLES =
  textStyle("raised", 'style:text-position="super 58%"') +
  textStyle("lowered", 'style:text-position="sub 58%"') +
  textStyle("struck", 'style:text-line-through-style="solid"') +
  textStyle("bold", 'fo:font-weight="bold"') +
  textStyle("hidden", 'text:display="none"');
const span = (style, text) => `<text:span text:style-name="${style}">${escaped(String(text))}</text:span>`;

// Each piece of content is its XML and the text that a person sees.
const marked = fc.oneof(
  word.map((text) => [escaped(text), text]),
  fc.tuple(word, word).map(([a, b]) => [escaped(a) + span("bold", b), a + b]),
  fc.tuple(word, fc.nat(99)).map(([a, b]) => [escaped(a) + span("raised", b), `${a}^${b}`]),
  fc.tuple(word, fc.nat(99)).map(([a, b]) => [escaped(a) + span("lowered", b), `${a}_${b}`]),
  word.map((text) => [span("struck", text), `~~${text}~~`]),
);
const link = fc
  .tuple(word, fc.nat())
  .map(([text, id]) => [
    `<text:a xlink:href="https://example.com/${id}">${escaped(text)}</text:a>`,
    `${text} [https://example.com/${id}]`,
  ]);
const joined = (pieces, xmlGap, textGap) => [
  pieces.map(([xml]) => xml).join(xmlGap),
  pieces.map(([, text]) => text).join(textGap),
];

withLibreOffice("what LibreOffice writes", () => {
  test("in Word reads back", { timeout: 120_000 }, async () => {
    const hidden = fc.tuple(word, word).map(([a, b]) => [escaped(a) + span("hidden", b), a]);
    const line = list(fc.oneof(marked, link, hidden), 1, 4).map((pieces) => joined(pieces, " ", " "));
    const paragraph = line.map(([xml, text]) => [`<text:p>${xml}</text:p>`, text]);
    const clauses = list(fc.tuple(paragraph, list(paragraph, 0, 2)), 1, 3).map((items) => [
      `<text:list text:style-name="clauses">${items.map(([[xml], inner]) => `<text:list-item>${xml}${inner.length > 0 ? `<text:list>${inner.map(([one]) => `<text:list-item>${one}</text:list-item>`).join("")}</text:list>` : ""}</text:list-item>`).join("")}</text:list>`,
      items
        .flatMap(([[, text], inner], at) => [
          `${at + 1}. ${text}`,
          ...inner.map(([, one], sub) => `  ${at + 1}.${sub + 1}. ${one}`),
        ])
        .join("\n"),
    ]);
    const row = (cell) =>
      list(cell, 3, 3).map((cells) => joined(cells, "</table:table-cell><table:table-cell>", " | "));
    const sparse = row(fc.oneof(paragraph, fc.constant(["<text:p/>", ""]))).filter(([, text]) =>
      /[^ |]/.test(text),
    );
    const table = fc
      .tuple(row(paragraph), list(sparse, 0, 3))
      .map(([head, body]) => [
        `<table:table><table:table-column table:number-columns-repeated="3"/>${[head, ...body].map(([xml]) => `<table:table-row><table:table-cell>${xml}</table:table-cell></table:table-row>`).join("")}</table:table><text:p/>`,
        [head, ...body].map(([, text]) => `| ${text} |`).join("\n"),
      ]);
    const levels = [1, 2].map(
      (level) =>
        `<text:list-level-style-number text:level="${level}" style:num-format="1" style:num-suffix="." text:display-levels="${level}"/>`,
    );
    const styles = `${TEXT_STYLES}<text:list-style style:name="clauses">${levels.join("")}</text:list-style>`;
    const samples = fc
      .sample(list(fc.oneof(paragraph, clauses, table), 1, 6), SAMPLES)
      .map((blocks) => joined(blocks, "", "\n"));
    const files = savedAs(
      "docx",
      Object.fromEntries(samples.map(([xml], at) => [`${at}.fodt`, flatFile("text", xml, styles)])),
    );

    for (const [at, file] of files.entries())
      expect((await read("a.docx", file)).text.replaceAll("\n\n", "\n")).toBe(samples[at][1]);
  });

  test("in Excel reads back", { timeout: 120_000 }, async () => {
    const cell = (attributes, inner = "") => `<table:table-cell ${attributes}>${inner}</table:table-cell>`;
    const text = ([xml, shown]) => [cell('office:value-type="string"', `<text:p>${xml}</text:p>`), shown];
    const typed = (type, key, value, style = "plain") =>
      cell(`table:style-name="${style}" office:value-type="${type}" office:${key}="${value}"`);
    const amount = fc.integer({ min: -1e8, max: 1e8 }).map((cents) => cents / 100);
    const day = fc.nat(20_000).map((days) => new Date(days * 86_400_000).toISOString().slice(0, 10));
    const kinds = [
      marked.map(text),
      link.map(text),
      fc.nat(999).map((code) => text([`0${code}`, `0${code}`])),
      amount.map((value) => [typed("float", "value", value), value]),
      amount.map((value) => [cell(`table:formula="of:=${value}*2"`), value * 2]),
      day.map((value) => [typed("date", "date-value", value, "day"), value]),
      fc.nat(999).map((tenths) => [typed("percentage", "value", tenths / 1000, "share"), `${tenths / 10}%`]),
      fc.boolean().map((value) => [typed("boolean", "boolean-value", value, "flag"), value]),
    ];
    const blank = fc.constantFrom([cell(""), ""], [cell('table:formula="of:=1/0"'), ""]);
    const table = list(fc.constantFrom(...kinds), 1, 4).chain((columns) =>
      fc.record({
        names: fc.uniqueArray(word, { minLength: columns.length + 1, maxLength: columns.length + 1 }),
        rows: list(
          fc.tuple(
            word.map((one) => text([escaped(one), one])),
            ...columns.map((kind) =>
              fc.oneof({ arbitrary: kind, weight: 6 }, { arbitrary: blank, weight: 1 }),
            ),
          ),
          2,
          6,
        ),
        margin: fc.nat(2),
      }),
    );
    const tableXml = ({ names, rows, margin }) =>
      [
        names.map((name) => [
          cell('table:style-name="head" office:value-type="string"', `<text:p>${escaped(name)}</text:p>`),
        ]),
        ...rows,
        [],
      ]
        .map(
          (cells) =>
            `<table:table-row>${cell("").repeat(margin)}${cells.map(([xml]) => xml).join("")}${cell("")}</table:table-row>`,
        )
        .join("");
    const styles = `${TEXT_STYLES}
      <number:date-style style:name="N-day"><number:day/><number:text>.</number:text><number:month/><number:text>.</number:text><number:year/></number:date-style>
      <number:percentage-style style:name="N-share"><number:number number:decimal-places="1" number:min-integer-digits="1"/><number:text>%</number:text></number:percentage-style>
      <number:boolean-style style:name="N-flag"><number:boolean/></number:boolean-style>
      ${["day", "share", "flag"].map((name) => `<style:style style:name="${name}" style:family="table-cell" style:data-style-name="N-${name}"/>`).join("")}
      <style:style style:name="head" style:family="table-cell"><style:text-properties fo:font-weight="bold" style:font-weight-asian="bold"/></style:style>`;
    const samples = fc.sample(list(list(table, 1, 2), 1, 2), SAMPLES);
    const bookXml = (sheets) =>
      sheets
        .map(
          (tables, at) => `<table:table table:name="S${at}">${tables.map(tableXml).join("")}</table:table>`,
        )
        .join("");
    const files = savedAs(
      "xlsx",
      Object.fromEntries(
        samples.map((sheets, at) => [`${at}.fods`, flatFile("spreadsheet", bookXml(sheets), styles)]),
      ),
    );

    for (const [at, file] of files.entries())
      expect((await read("a.xlsx", file)).texts).toEqual(
        samples[at]
          .flat()
          .flatMap(({ names, rows }) =>
            rows.map((cells) =>
              JSON.stringify(Object.fromEntries(cells.map(([, value], column) => [names[column], value]))),
            ),
          ),
      );
  });
});
