import { describe, expect, test } from "vitest";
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
