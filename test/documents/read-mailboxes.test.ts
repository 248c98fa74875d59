import { burn } from "@kenjiuno/msgreader/lib/Burner.js";
import { expect, test } from "vitest";
import { findDocuments } from "../../src/documents/index.js";
import { archive } from "./make-archives.js";
import { at, pdf, png, SCAN } from "./make-files.js";
import { read } from "./read-bytes.js";

const FROM = "From ila@example.com Wed Mar  4 09:00:00 2026\n";
const mbox = (...mails: string[]) => mails.map((mail) => `${FROM}${mail}\n\n`).join("");

test.each(["\n", "\r\n"])("each mail of a mailbox is a document, with line ends %j", async (end) => {
  const file = mbox(
    "Subject: One\n\n>From here\n>>From there\n\nFrom 9:00 to 10:00 we met\nand left",
    "Subject: Two\n\nHi",
  );
  const { documents, texts } = await read(
    "a.mbox",
    `\ufeff${file}From ${end}Subject: Three${end}${end}Ho`.replaceAll(/\r?\n/g, end),
  );

  expect(documents.map(({ source }) => source)).toEqual(["a.mbox#1", "a.mbox#2", "a.mbox#3"]);
  expect(texts).toEqual([
    "Subject: One\n\nFrom here\n>From there\n\nFrom 9:00 to 10:00 we met\nand left",
    "Subject: Two\n\nHi",
    "Subject: Three\n\nHo",
  ]);
});

test("a mailbox is streamed, wherever its chunks end", async () => {
  const file = Buffer.from(
    mbox(...Array.from({ length: 40 }, (_, number) => `Subject: ${number}\n\n${"é".repeat(number)}`)),
  );
  let given = 0;
  async function* open() {
    for (; given < file.length; given += 7) yield file.subarray(given, given + 7);
  }
  const [texts, givenAt] = [[], []];
  for await (const found of findDocuments({ source: "a.mbox", extension: ".mbox", isStream: false, open })) {
    givenAt.push(given);
    texts.push((await found.read()).text);
  }

  expect(texts).toEqual((await read("inbox", file)).texts);
  expect([texts.length, givenAt[0] < 200]).toEqual([40, true]);
});

test("a mail is the same once it has been read, a deleted one is noted, and one that is too large fails alone", async () => {
  const [[unread], { documents, notes }] = [
    (await read("a.mbox", mbox("Subject: One\n\nHi"))).documents,
    await read(
      "a.mbox",
      mbox(
        "Status: RO\nSubject: One\n\nHi",
        "X-Mozilla-Status: 0009\n\nGone",
        `To: a\n\n${"x".repeat(40e6)}`,
        "Subject: Last\n\nHo",
      ),
    ),
  ];

  expect(documents).toMatchObject([
    { hash: unread.hash },
    { reason: expect.stringContaining("40 MB") },
    { row: 3, text: "Subject: Last\n\nHo" },
  ]);
  expect(notes).toEqual([expect.stringMatching(/deleted.*: 1/)]);
  expect((await read("a.mbox", "Subject: One\n\nHi")).text).toMatch(/--format eml/);
});

type Storage = { [name: string]: Storage | Buffer };

/** Properties by their tag. A string is Unicode and a number is fixed in length, as in MS-OXMSG. */
function properties(headerBytes: number, values: Record<string, string | Buffer | number>): Storage {
  const entries = Object.entries(values);
  const fixed = entries.flatMap(([tag, value]) =>
    typeof value === "number"
      ? Buffer.from(new Uint32Array([Number.parseInt(`${tag}0003`, 16), 0, value, 0]).buffer)
      : [],
  );
  const streams = entries.flatMap(([tag, value]) => {
    if (typeof value === "number") return [];
    return [
      typeof value === "string"
        ? [`__substg1.0_${tag}001F`, Buffer.from(value, "utf16le")]
        : [`__substg1.0_${tag.padEnd(8, "0102")}`, value],
    ];
  });
  return {
    ...Object.fromEntries(streams),
    "__properties_version1.0": Buffer.concat([Buffer.alloc(headerBytes), ...fixed]),
  };
}

function msg(values: Parameters<typeof properties>[1], storages: Storage = {}) {
  const entries: any[] = [];
  const add = (name: string, content: Storage | Buffer): number => {
    const entry: any = Buffer.isBuffer(content)
      ? { name, type: 2, length: content.length, binaryProvider: () => new Uint8Array(content) }
      : { name, type: entries.length === 0 ? 5 : 1, length: 0 };
    const index = entries.push(entry) - 1;
    if (!Buffer.isBuffer(content)) entry.children = Object.entries(content).map((child) => add(...child));
    return index;
  };
  add("Root Entry", { ...properties(32, values), "__nameid_version1.0": {}, ...storages });
  return Buffer.from(burn(entries));
}

const storedRtf = (rtf: string) =>
  Buffer.concat([
    Buffer.from(new Uint32Array([rtf.length + 12, rtf.length, 0x414c454d, 0]).buffer),
    Buffer.from(rtf),
  ]);

test("an Outlook mail reads as any other, with its attachments and the mails in it", async () => {
  const file = msg(
    {
      "0037": "Größl",
      "0C1A": "Ila",
      "0C1F": "/O=ORG/CN=ILA",
      "5D01": "ila@example.com",
      1000: "See\r\nthis.",
      "007D": "Date: Wed, 4 Mar 2026 23:00 -0800\r\n",
    },
    {
      "__recip_version1.0_#00000000": properties(8, { 3001: "Tom", 3003: "tom@example.com", "0C15": 2 }),
      "__attach_version1.0_#00000000": properties(8, { 3707: "bill.pdf", 3701: pdf([at(50, 700, "HB-1")]) }),
      "__attach_version1.0_#00000001": {
        ...properties(8, { 3001: "Fwd" }),
        "__substg1.0_3701000D": properties(24, { "0037": "Inner", 1000: "Hi" }),
      },
    },
  );
  const expected =
    "From: Ila <ila@example.com>\nCc: Tom <tom@example.com>\nDate: Wed, 4 Mar 2026 23:00 -0800\nSubject: Größl\n\nSee\nthis.\n\n--- Attachment: bill.pdf ---\nHB-1\n\n--- Attachment: Fwd.msg ---\nSubject: Inner\n\nHi";

  expect([(await read("a.msg", file)).text, (await read("mail", file)).text]).toEqual([expected, expected]);
});

test.each([
  ["in a code page", { "1000001E": Buffer.from([0xd1, 0xf7, 0xb8, 0xf2]), "3FFD": 1251 }, "Счёт"],
  ["in HTML", { 1013: Buffer.from("<p>5 €"), "3FDE": 65001 }, "5 €"],
  [
    "in HTML within RTF",
    {
      1000: "Tea 5",
      1009: storedRtf(
        String.raw`{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag1 <table><tr><td>}\htmlrtf {\b x}\htmlrtf0 Tea{\*\htmltag2 <td>}5 \'80{\*\htmltag3 </table>}}`,
      ),
    },
    "| Tea | 5 € |",
  ],
  [
    "in RTF alone",
    { 1009: storedRtf(String.raw`{\rtf1{\*\generator x;}One \{1\}\par Z` + "\\u" + "322?oty}") },
    "One {1}\nZłoty",
  ],
])("an Outlook mail's body %s is read", async (_, values, expected) => {
  expect((await read("a.msg", msg(values))).text).toBe(expected);
});

test("an Outlook mail that is cut short, runs in a circle or is none fails with its reason", async () => {
  const file = msg({ "0037": "Hi" });
  const [chain, tree] = [Buffer.from(file), Buffer.from(file)];
  const directory = file.readUInt32LE(48);
  chain.writeUInt32LE(directory, (file.readUInt32LE(76) + 1) * 512 + 4 * directory);
  for (const entry of [1, 2, 3]) tree.writeUInt32LE(entry, (directory + 1) * 512 + 128 * entry + 68);

  expect((await read("a.msg", chain)).text).toMatch(/run in a circle/);
  expect((await read("a.msg", tree)).text).toMatch(/run in a circle/);
  expect((await read("a.msg", file.subarray(0, 600))).text).toMatch(/cannot be read as an Outlook mail/);
  expect((await read("a.msg", "Subject: Hi\n\nHo")).text).toMatch(/--format eml/);
});

const carrying = (...files: [name: string, content: string | Buffer][]) =>
  `Subject: S\nContent-Type: multipart/mixed; boundary=b\n\n${files.map(([name, content]) => `--b\nContent-Type: application/octet-stream; name="${name}"\nContent-Transfer-Encoding: base64\n\n${Buffer.from(content).toString("base64")}\n`).join("")}--b--\n`;

test("attached archives, XML and Outlook mails are read, and each picture has a name of its own", async () => {
  const zipped = archive({
    "a.xml": "<a>1</a>",
    "b.msg": msg({ 1000: "Hi" }),
    "c.mbox": mbox("To: t\n\nHo"),
  });
  const scans = pdf([SCAN, at(9, 9, "Text"), SCAN]);
  const [{ text, attachments }] = (
    await read("a.eml", carrying(["z.zip", zipped], ["p.png", png()], ["p.png", png()], ["s.pdf", scans]))
  ).documents;

  expect(text.split(/\s*--- Attachment: | ---\n/).slice(1, 7)).toEqual([
    "z.zip/a.xml",
    "a: 1",
    "z.zip/b.msg",
    "Hi",
    "z.zip/c.mbox",
    "To: t\n\nHo",
  ]);
  expect(attachments.map(({ name }) => name)).toEqual(["p.png", "p-2.png", "s-page-1.pdf", "s-page-3.pdf"]);
});

test("files within files are read up to a limit for the whole document", async () => {
  const fanOut = (content: string) =>
    carrying([
      "z.zip",
      archive(Array.from({ length: 40 }, (_, index) => ({ name: `${index}.eml`, content }))),
    ]);
  const { text, notes } = await read("a.eml", fanOut(fanOut(fanOut("Subject: Deep\n\nHi"))));

  expect(text.split("Subject:").length - 1).toBe(1001);
  expect(notes.at(-1)).toMatch(/limit of 1,000 files/);
});

test("a mail or a mailbox whose lines end in CR alone reads as any other", async () => {
  const saved = "From: ada@example.com\rSubject: Order 11\r\rTwo lamps\r";
  const text = "From: ada@example.com\nSubject: Order 11\n\nTwo lamps";

  expect((await read("a.eml", saved)).texts).toEqual([text]);
  expect((await read("a.mbox", `From ada Wed Mar  4 10:00:00 2026\r${saved}\r`.repeat(2))).texts).toEqual([
    text,
    text,
  ]);
});
