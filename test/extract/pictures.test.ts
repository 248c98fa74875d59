import { APICallError } from "@ai-sdk/provider";
import { scriptedModel } from "gedanken/testing";
import sharp from "sharp";
import { expect, test } from "vitest";
import { at, pdf, png, SCAN, xlsx } from "../documents/make-files.js";
import { mockProviders } from "../models/mock-providers.js";
import { answerCall, reply } from "../support/store.js";
import { ORDER, project } from "./support.js";

const filesIn = ({ messages }) => messages[0].content.filter(({ type }) => type === "file");
const typesIn = (request) => filesIn(request).map(({ mediaType }) => mediaType);
const answer = () => reply(answerCall("order", { id: "o1" }));
const TYPED = at(20, 700, "Order o1. ".repeat(12), 6);

const blind = () =>
  scriptedModel((request) => {
    if (filesIn(request).length === 0) return answer();
    const message = "This model does not support image input.";
    throw new APICallError({ message, url: "", requestBodyValues: {}, statusCode: 400 });
  });

async function shop(files) {
  const made = project(files);
  await made.activate("order", ORDER);
  return made;
}

test.each([
  ["a picture", "a.png", png(), undefined, ["image/png"]],
  ["a scan", "a.pdf", pdf([SCAN]), undefined, ["application/pdf"]],
  ["a typed PDF", "a.pdf", pdf([TYPED]), undefined, []],
  ["a typed PDF under vision always", "a.pdf", pdf([TYPED]), "always", ["application/pdf"]],
  ["a partly scanned PDF under vision never", "a.pdf", pdf([TYPED, SCAN]), "never", []],
])("the files that a model is shown of %s", async (_title, name, bytes, vision, types) => {
  const model = scriptedModel(answer);

  expect(await (await shop({ [name]: bytes })).run({ model, vision })).toMatchObject({ recorded: 1 });

  expect(model.requests.map(typesIn)).toEqual([types]);
});

test("a provider that takes no PDF is shown its pages as pictures", async () => {
  const model = { ...scriptedModel(answer), provider: "groq.chat" };

  await (await shop({ "a.pdf": pdf([SCAN, SCAN]) })).run({ model });

  expect(model.requests.map(typesIn)).toEqual([["image/png", "image/png"]]);
});

test("a long scan is read in parts, each with its own pages", async () => {
  const model = scriptedModel(answer);

  expect(await (await shop({ "a.pdf": pdf(Array(14).fill(SCAN)) })).run({ model })).toMatchObject({
    recorded: 1,
  });

  expect(model.requests.map((request) => filesIn(request).map(({ filename }) => filename))).toEqual(
    ["1-4", "5-8", "9-12", "13-14"].map((pages) => [`pages-${pages}.pdf`]),
  );
});

test.each([["offline"], [blind()]])(
  "with a model that cannot see, a scan fails alone, with that reason",
  async (model) => {
    const { run } = await shop({ "a.png": png(), "b.pdf": pdf([TYPED, SCAN]), "c.json": '{"id":"o2"}' });

    const { recorded, failed } = await run({ model });

    expect([recorded, ...failed.map(({ reason }) => reason.includes("cannot see"))]).toEqual([1, true, true]);
  },
);

test("a logo in a mail does not fail it for a model that cannot see", async () => {
  const logo = `Content-Type: image/png\nContent-Disposition: inline; filename=logo.png\nContent-Transfer-Encoding: base64\n\n${png().toString("base64")}`;
  const mail = `Subject: Order\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nOrder o1\n--b\n${logo}\n--b--\n`;
  const events = [];

  const result = await (
    await shop({ "a.eml": mail })
  ).run({ model: blind(), onEvent: (event) => events.push(event) });

  expect(result).toMatchObject({ recorded: 1, failed: [] });
  expect(events.find(({ kind }) => kind === "note").message).toMatch(/without logo\.png.*cannot see/);
});

const WITH_LOGO = `q 90 0 0 30 20 20 cm /I Do Q ${TYPED}`;
const view = (...names) => reply({ tool: "view_pictures", input: { names } });
const hasFiles = (request) => JSON.stringify(request.messages).includes('"mediaType"');

test.each([
  ["a stamped scan", SCAN + TYPED],
  ["a page with a logo", WITH_LOGO],
])("%s is read by its text for a model that cannot see, with a note", async (_, page) => {
  const notes = [];
  const onEvent = ({ kind, message }) => kind === "note" && notes.push(message);
  const model = scriptedModel((request) => {
    if (!hasFiles(request))
      return request.tools.some(({ name }) => name === "view_pictures") ? view("page-1.pdf") : answer();
    const message = "This model does not support image input.";
    throw new APICallError({ message, url: "", requestBodyValues: {}, statusCode: 400 });
  });

  expect(await (await shop({ "a.pdf": pdf([page]) })).run({ model, onEvent })).toMatchObject({ recorded: 1 });

  expect(notes).toEqual([expect.stringMatching(/without page-1\.pdf\..*cannot see/)]);
});

test("a model is told of a page with a logo, and sees it when it asks", async () => {
  const model = scriptedModel([view("page-9.pdf"), view("page-1.pdf"), answer()]);

  expect(await (await shop({ "a.pdf": pdf([WITH_LOGO]) })).run({ model })).toMatchObject({ recorded: 1 });

  expect(JSON.stringify(model.requests[0].messages)).toMatch(/view_pictures shows these.*page-1\.pdf/);
  expect(model.requests.map(hasFiles)).toEqual([false, false, true]);
});

test("a picture with more pixels than the provider takes is scaled down", async () => {
  const wide = await sharp({ create: { width: 8064, height: 126, channels: 3, background: "white" } })
    .jpeg()
    .toBuffer();
  const requests = await mockProviders([{ calls: [answerCall("order", { id: "o1" })] }]);

  await (await shop({ "a.jpg": wide })).run({ model: "bedrock:us.anthropic.claude-sonnet-4-6" });

  const sent = Buffer.from(/"bytes":"([^"]+)"/.exec(JSON.stringify(requests[0].body))[1], "base64");
  expect(await sharp(sent).metadata()).toMatchObject({ width: 8000, height: 125 });
});

test("a scan with more bytes than the provider takes as a PDF goes as a picture", async () => {
  const requests = await mockProviders([{ calls: [answerCall("order", { id: "o1" })] }]);

  await (
    await shop({ "a.pdf": pdf([SCAN], "x".repeat(5e6)) })
  ).run({ model: "bedrock:us.anthropic.claude-sonnet-4-6" });

  expect(JSON.stringify(requests[0].body).match(/"(?:image|document)":/g)).toEqual(['"image":']);
});

test("a row of a workbook with several sheets is shown with its sheet", async () => {
  const model = scriptedModel(answer);

  await (
    await shop({
      "a.xlsx": xlsx({
        North: [
          ["id", "n"],
          ["o1", 1],
        ],
        South: [
          ["id", "n"],
          ["o2", 2],
        ],
      }),
    })
  ).run({ model });

  expect(model.requests.map(({ prompt }) => /sheet "(\w+)"/.exec(prompt)[1]).sort()).toEqual([
    "North",
    "South",
  ]);
});

test("extract takes an encoding and a pointer to the items", async () => {
  const { run, records } = await shop({
    "a.json": Buffer.from('{"data":[{"id":"ä"},{"id":"ö"}]}', "latin1"),
  });

  await run({ encoding: "windows-1252", items: "/data" });

  expect((await records()).map(({ data }) => data.id)).toEqual(["ä", "ö"]);
});
