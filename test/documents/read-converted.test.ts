import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { convert } from "../../src/documents/converted/libre-office.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { docx, xlsx } from "./make-files.js";
import { flatFile, savedAs, withLibreOffice } from "./open-document.js";
import { find, read } from "./read-bytes.js";

const RTF = String.raw`{\rtf1 Total 612.40}`;
const cell = (text) => `<table:table-cell><text:p>${text}</text:p></table:table-cell>`;
const sheet = (...rows) =>
  flatFile(
    "spreadsheet",
    `<table:table>${rows.map((row) => `<table:table-row>${row}</table:table-row>`).join("")}</table:table>`,
  );

afterEach(() => vi.unstubAllEnvs());

/** Puts a script in LibreOffice's place, which can write to the folder that this gives. */
function standIn(script: string) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "soffice"), `#!/bin/sh\nOWN='${folder}'\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
  return folder;
}

test.skipIf(process.platform !== "linux")("without LibreOffice, the refusal says to install it", async () => {
  vi.stubEnv("PATH", temporaryFolder());

  expect((await read("a.rtf", RTF)).text).toMatch(/needs LibreOffice\. Install it.*\.docx/);
});

test("a document is known without a conversion, and a workbook that is read twice is converted once", async () => {
  const folder = standIn('echo >> "$OWN/calls"; mkdir out; cp "$OWN/made" out/document.xlsx');
  writeFileSync(join(folder, "made"), xlsx({ A: [["n"], [1]] }));
  const old = Buffer.from("d0cf11e0a1b11ae1", "hex");

  expect(await find("a.rtf", RTF)).toMatchObject([{ hash: expect.any(String) }]);
  expect(existsSync(join(folder, "calls"))).toBe(false);
  expect([(await read("a.xls", old)).text, (await read("a.xls", old)).text]).toEqual(['{"n":1}', '{"n":1}']);
  expect(readFileSync(join(folder, "calls"), "utf8")).toBe("\n");
});

test("a conversion gets no key, and at its time limit leaves no process and no file", async () => {
  const folder = standIn('env > "$OWN/env"; sleep 100 & echo $! > "$OWN/pid"; wait');
  const temporary = temporaryFolder();
  vi.stubEnv("TMPDIR", temporary);
  vi.stubEnv("SOME_API_KEY", "secret");

  await expect(convert(Buffer.from(RTF), "docx", { seconds: 1 })).rejects.toThrow(
    /longer than the limit of 1 seconds/,
  );
  expect(readFileSync(join(folder, "env"), "utf8")).not.toContain("secret");
  expect(readdirSync(temporary)).toEqual([]);
  const status = `/proc/${readFileSync(join(folder, "pid"), "utf8").trim()}/status`;
  await expect.poll(() => existsSync(status) && !readFileSync(status, "utf8").includes("zombie")).toBe(false);
});

test.each([
  ["a.xls", "id\tname\n007\tAda\n", '{"id":"007","name":"Ada"}'],
  ["a.xls", "<table><tr><td>007<td>Ada</table>", "| 007 | Ada |"],
  ["a.xls", xlsx({ A: [["n"], [1]] }), '{"n":1}'],
  ["a.doc", docx("<w:p><w:r><w:t>Hello</w:t></w:r></w:p>"), "Hello"],
  ["a.doc", Buffer.from([1, 0, 255, 254]), expect.stringMatching(/binary/)],
])(
  "file %# under an old format's name is read as what it is, with no conversion",
  async (name, content, text) => {
    standIn("exit 1");

    expect((await read(name, content)).text).toEqual(text);
  },
);

withLibreOffice("through LibreOffice", () => {
  const SLOW = { timeout: 60_000 };
  const letter = flatFile("text", "<text:p>Größe 612.40</text:p>");
  const rows = sheet(cell("id") + cell("name"), cell("007") + cell("Zoë"));
  const slides = flatFile(
    "presentation",
    '<draw:page><draw:frame svg:width="9cm" svg:height="3cm"><draw:text-box><text:p>Sales 612.40</text:p></draw:text-box></draw:frame></draw:page>',
  );

  test.each([
    ["doc", { "a.fodt": letter }, "Größe 612.40"],
    ["odt", { "a.fodt": letter }, "Größe 612.40"],
    ["rtf", { "a.fodt": letter }, "Größe 612.40"],
    ["xls", { "a.fods": rows }, '{"id":"007","name":"Zoë"}'],
    ["ods", { "a.fods": rows }, '{"id":"007","name":"Zoë"}'],
    ["pptx", { "a.fodp": slides }, "Sales 612.40"],
  ])("a .%s file is known by its content, and read", SLOW, async (format, files, text) => {
    expect((await read("unnamed", savedAs(format, files)[0])).texts).toEqual([text]);
  });

  test("a damaged file fails with the likely causes", SLOW, async () => {
    const [whole] = savedAs("doc", { "a.fodt": letter });

    expect((await read("a.doc", whole.subarray(0, 3000))).text).toMatch(
      /could not convert it: it has a password, is damaged/,
    );
  });

  test("no link is followed, to a server or to a file", SLOW, async () => {
    const asked: unknown[] = [];
    const server = createServer((request, response) => response.end(String(asked.push(request.url))));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const address = `http://127.0.0.1:${server.address().port}`;
    const other = join(temporaryFolder(), "other.txt");
    writeFileSync(other, "private");
    const section = (href) =>
      `<text:section text:name="${href.length}"><text:section-source xlink:href="${href}" text:filter-name="Text"/><text:p>saved</text:p></text:section>`;
    const picture = `<text:p><draw:frame svg:width="4cm" svg:height="4cm"><draw:image xlink:href="${address}/a.png"/></draw:frame></text:p>`;
    const fetching = `<table:table-cell table:formula="of:=COM.MICROSOFT.WEBSERVICE(&quot;${address}/b&quot;)" office:value-type="string"><text:p>saved</text:p></table:table-cell>`;

    const { text } = await read(
      "a.fodt",
      flatFile("text", section(pathToFileURL(other).href) + section(`${address}/c`) + picture),
    );
    const { texts } = await read("a.fods", sheet(cell("id") + cell("name"), cell("A") + fetching));

    expect(text).toMatch(/^saved\s+saved/);
    expect(texts).toEqual([expect.stringContaining('"id":"A"')]);
    expect(asked).toEqual([]);
  });
});
