import { expect, test } from "vitest";
import { scriptedModel } from "../../../src/testing.js";
import { project } from "../support.js";

const typeOf = (name) => ({
  type: "object",
  description: `One ${name}.`,
  properties: { [`${name}_number`]: { type: "string", description: "As written." } },
  additionalProperties: false,
});
const files = (count, name, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`in/${name(at)}`, text(at)]));
const invoices = (count) =>
  files(
    count,
    (at) => `b${at}.txt`,
    (at) =>
      `Invoice ${at}\nPlease pay ${at * 7} euros to the bakery.${at === 9 ? " Includes a discount." : ""}`,
  );
const tickets = (count) =>
  files(
    count,
    (at) => `a${at}.txt`,
    (at) => `Ticket ${at}\nThe printer on floor ${at} is jammed again.`,
  );
const textOf = ({ messages }) => JSON.stringify(messages);
const hasProfile = (request) => textOf(request).includes("documents like the one below");

/** Authors the document's type unless the request shows it, and answers. */
function writer(before = async (_name, _authors) => {}) {
  const authored: string[] = [];
  const model = scriptedModel(async (request) => {
    const name = /format=\\"text\\">\\nTicket/.test(textOf(request)) ? "ticket" : "invoice";
    const authors = !JSON.stringify([request.system, request.tools, request.messages]).includes(
      `${name}_number`,
    );
    await before(name, authors);
    const calls: any[] = [{ tool: "final_result", input: { name, data: {} } }];
    if (authors) {
      authored.push(name);
      calls.unshift({
        tool: "author_output_schema",
        input: { name, json_schema: typeOf(name), reason: "New." },
      });
    }
    return { calls };
  });
  return { model, authored };
}

test("a cold start writes the type once, and only that request has excerpts of the other documents", async () => {
  const { model, authored } = writer();
  const result = await project(invoices(24)).run({ model, concurrency: 8 });

  expect(result).toMatchObject({ recorded: 24, usage: { requests: 24 } });
  expect(authored).toEqual(["invoice"]);
  expect(model.requests.map(hasProfile)).toEqual([true, ...Array(23).fill(false)]);
  expect(textOf(model.requests[0])).toContain("Includes a discount");
});

test("invoices that a type serves do not wait for the scout of tickets, however many tickets come first", async () => {
  let invoicesLeft = 12;
  let allInvoicesAsked;
  const done = new Promise<void>((resolve) => (allInvoicesAsked = resolve));
  const { model, authored } = writer(async (name) => {
    if (name === "ticket") await done;
    else if (--invoicesLeft === 0) allInvoicesAsked();
  });
  const { run, activate } = project({ ...tickets(20), ...invoices(12) });
  await activate("invoice", typeOf("invoice"));

  expect((await run({ model, concurrency: 4 })).recorded).toBe(32);
  expect(authored).toEqual(["ticket"]);
});

test("under a settled type, no request has a profile and none waits", async () => {
  const { run, activate } = project(invoices(4));
  await activate("invoice", typeOf("invoice"));
  let waiting = 4;
  let allAsked;
  const together = new Promise<void>((resolve) => (allAsked = resolve));
  const { model } = writer(async () => (--waiting === 0 ? allAsked() : together));

  expect((await run({ model })).recorded).toBe(4);
  expect(model.requests.filter(hasProfile)).toEqual([]);
});

test("a scout that is irrelevant passes the profile on to the next", async () => {
  const { model: inner, authored } = writer();
  let isFirst = true;
  const skip = scriptedModel([{ calls: [{ tool: "skip_document", input: { reason: "An advert." } }] }]);
  const pick = () => (isFirst ? ((isFirst = false), skip) : inner);
  const model = {
    ...inner,
    doGenerate: (call) => pick().doGenerate(call),
    doStream: (call) => pick().doStream(call),
  };
  await project(invoices(12)).run({ model });

  expect(authored).toEqual(["invoice"]);
  expect(inner.requests.filter(hasProfile)).toHaveLength(1);
});

test("a run that is stopped while documents wait asks for none of them", async () => {
  const stop = new AbortController();
  const { model } = writer(async () => stop.abort());
  const result = await project(invoices(12)).run({ model, signal: stop.signal });

  expect(result).toMatchObject({ stopped: "aborted", recorded: 1, usage: { requests: 1 } });
});
