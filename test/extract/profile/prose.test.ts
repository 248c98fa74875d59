// An input's prose gets one scout, which writes a type for each kind that it sees.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import { ProseSample } from "../../../src/documents/profile/prose-sample.js";
import { readDocument } from "../../support/read-document.js";
import { addField, answerCall, authorCall, changeCall, reply, statusesOf } from "../../support/store.js";
import { project } from "../support.js";

/** A text tells the stand-in its kind by a code that no rule of the product can read. */
const CODES = { 71: "invoice", 72: "ticket", 73: "minutes", 74: "recipe", 75: "lease", 76: "advert" };
const kindsIn = (text) => [...text.matchAll(/#(7\d)\b/g)].map(([, code]) => CODES[code]);
const typeOf = (name) => ({
  type: "object",
  description: `One ${name}.`,
  properties: { [`${name}code`]: { type: "string", description: "As written." } },
  additionalProperties: false,
});
const TEXTS = {
  invoice: "Invoice #71\nPlease pay the bakery within a fortnight.",
  ticket: "Ticket #72\nThe printer upstairs is jammed again.",
  minutes: "Minutes #73\nPresent were all members, who voted on both motions.",
  recipe: "Recipe #74\nWhisk three eggs, fold in flour, bake until golden.",
  lease: "Lease #75\nLandlord lets these premises unto tenant for one year.",
  advert: "Advert #76\nHuge savings today only, hurry!",
};
const inbox = (counts) =>
  Object.fromEntries(
    Object.entries(counts).flatMap(([kind, count], place) =>
      Array.from({ length: count }, (_, at) => [`in/${place}-${at}.txt`, `${TEXTS[kind]} ${at}`]),
    ),
  );
const hasExcerpts = ({ messages }) => JSON.stringify(messages).includes("Excerpt of another");

/** Writes a type for each kind in sight that has none or, if `isLazy`, for its own document's only. */
function standIn({ isLazy = false, answer = (name, _text) => [answerCall(name, {})] } = {}) {
  const authored = [];
  const model = scriptedModel(async ({ prompt, messages, system, tools }) => {
    const { text } = readDocument(prompt);
    const [own] = kindsIn(text);
    const seen = new Set([own, ...(isLazy ? [] : kindsIn(JSON.stringify(messages)))]);
    const lacking = [...seen].filter(
      (name) => !JSON.stringify([system, tools, messages]).includes(`${name}code`),
    );
    authored.push(...lacking);
    await new Promise((resolve) => setTimeout(resolve, 20));
    const authoring = lacking.map((name) => authorCall(name, typeOf(name), { key: [`/${name}code`] }));
    return reply(...authoring, ...answer(own, text));
  });
  return { model, authored };
}

test("ten invoices in ten layouts and three languages cost ten requests, and one version", async () => {
  const layouts = [
    "INVOICE\nAcme Ltd, 4 Mill Lane\nAmount due",
    "Statement of charges\nFor hosting in March, your card will be debited",
    "Receipt and tax summary\nHotel Aurora thanks you for staying two nights",
    "Bill to: Orchard School\nQty Description Unit price",
    "Rechnung\nSehr geehrte Damen und Herren, wir berechnen Ihnen",
    "Müller Sanitär GmbH\nLeistungszeitraum Februar, zahlbar ohne Abzug",
    "Kundennummer 12\nIhre Mobilfunkkosten im Überblick",
    "Facture\nVeuillez régler la somme suivante",
    "Société Dupont\nDésignation Quantité Montant hors taxes",
    "Note d'honoraires\nMaître Leroy, avocat au barreau",
  ];
  const { run, store } = project(
    Object.fromEntries(layouts.map((text, at) => [`in/${at}.txt`, `${text} #71`])),
  );
  const { model, authored } = standIn();

  expect(await run({ model, concurrency: 8 })).toMatchObject({ recorded: 10, usage: { requests: 10 } });
  expect(authored).toEqual(["invoice"]);
  expect(await statusesOf(store)).toEqual(["invoice v1 active"]);
  expect(model.requests.map(hasExcerpts)).toEqual([true, ...Array(9).fill(false)]);
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/Rechnung|Müller|Kundennummer/);
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/Facture|Société|honoraires/);
  expect(JSON.stringify(model.requests)).not.toMatch(/\bwait/);
});

describe("a mixed inbox", () => {
  const MIXED = { invoice: 12, ticket: 9, minutes: 9, recipe: 3, lease: 2 };
  const LIVE = Object.keys(MIXED)
    .sort()
    .map((name) => `${name} v1 active`);

  test("has all its types written in the first reply, and one prefix for the rest", async () => {
    const { run, store } = project(inbox(MIXED));
    const { model, authored } = standIn();

    expect(await run({ model, concurrency: 8 })).toMatchObject({ recorded: 35, usage: { requests: 35 } });
    expect(authored).toHaveLength(5);
    expect(await statusesOf(store)).toEqual(LIVE);
    expect((await store.list()).map(({ key }) => key?.[0])).toContain("/leasecode");
    expect(
      new Set(model.requests.slice(1).map(({ system, tools }) => JSON.stringify([system, tools]))).size,
    ).toBe(1);
  });

  test("has no type written twice, even by a model that passes over the excerpts", async () => {
    const { run, store } = project(inbox({ ...MIXED, advert: 4 }));
    const { model, authored } = standIn({ isLazy: true });

    expect(await run({ model, concurrency: 8 })).toMatchObject({ recorded: 39, usage: { requests: 39 } });
    expect(authored).toHaveLength(6);
    expect(await statusesOf(store)).toEqual(["advert v1 active", ...LIVE]);
  });
});

describe("a type that the scout wrote for other documents", () => {
  const skip = { tool: "skip_document", input: { reason: "Nothing to record." } };

  test("leaves no trace if none of them uses it", async () => {
    const { run, store, folder } = project(inbox({ invoice: 2, advert: 3 }));
    const { model, authored } = standIn({
      answer: (name) => [name === "advert" ? skip : answerCall(name, {})],
    });
    await run({ model });

    expect(authored).toEqual(["invoice", "advert"]);
    expect(await statusesOf(store)).toEqual(["invoice v1 active"]);
    expect(readdirSync(join(folder, "output_models")).join()).not.toContain("advert");
  });

  test("is offered although the scout's own document was skipped", async () => {
    const { run } = project(inbox({ advert: 1, ticket: 5 }));
    const { model, authored } = standIn({
      answer: (name) => [name === "advert" ? skip : answerCall(name, {})],
    });

    expect(await run({ model, concurrency: 1 })).toMatchObject({ failed: [], usage: { requests: 6 } });
    expect(authored).toEqual(["advert", "ticket"]);
  });

  test("does not go live if a verifier refuses it, and no verifier is called without an answer", async () => {
    const { run, store } = project(inbox({ invoice: 2, ticket: 2 }));
    const check = ({ output, outputType }) => ({
      passed: Object.keys(output) && outputType.name !== "ticket",
    });
    const result = await run({
      model: standIn().model,
      verifiers: [{ name: "no_tickets", check }],
      concurrency: 1,
    });

    expect([result.recorded, result.failed.length]).toEqual([2, 2]);
    expect(await statusesOf(store)).toEqual(["invoice v1 active", "ticket v1 draft"]);
  });

  test("waits for review like any other", async () => {
    const { run, store, records } = project(inbox({ invoice: 2, ticket: 6 }));
    await store.configure({ review: "always" });

    expect(await run({ model: standIn().model })).toMatchObject({ failed: [], usage: { requests: 8 } });
    expect(await statusesOf(store)).toEqual(["invoice v1 draft", "ticket v1 draft"]);
    await store.activate("ticket", 1);
    expect(await records("ticket")).toHaveLength(6);
  });

  test("can be changed by several of them at once, with no further request", async () => {
    const { run, store } = project(inbox({ invoice: 1, ticket: 8 }));
    const { model } = standIn({
      answer(name, text) {
        const number = Number(text.at(-1));
        if (number % 2 === 0) return [answerCall(name, {})];
        return [changeCall(name, addField(`fact_${number}`)), answerCall(name, { [`fact_${number}`]: "x" })];
      },
    });

    expect(await run({ model, concurrency: 8 })).toMatchObject({ recorded: 9, usage: { requests: 9 } });
    expect(Object.keys((await store.activeOutputType("ticket")).jsonSchema.properties)).toHaveLength(5);
    expect((await statusesOf(store)).join()).not.toContain("draft");
  });
});

test("the others wait only for the first part of a long scout", async () => {
  const long = Array.from({ length: 400 }, (_, at) => `${TEXTS.invoice} ${at}`).join("\n\n");
  let othersLeft = 3;
  let release;
  const othersAsked = new Promise((resolve) => (release = resolve));
  let parts = 0;
  const model = scriptedModel(async ({ prompt }) => {
    if (readDocument(prompt).text.length < 100) {
      if (--othersLeft === 0) release();
    } else if (++parts === 1)
      return reply(authorCall("invoice", typeOf("invoice")), answerCall("invoice", {}));
    else await othersAsked;
    return reply(answerCall("invoice", {}));
  });
  const { run } = project({ "in/0.txt": long, ...inbox({ advert: 0, invoice: 3 }) });

  expect(await run({ model, concurrency: 2, settings: { contextTokens: 8000 } })).toMatchObject({
    recorded: 4,
  });
  expect(parts).toBeGreaterThan(1);
});

test("the sample has each kind, however many of one there are, and whatever the order", () => {
  const documents = Object.entries(inbox({ invoice: 150, ticket: 30, minutes: 4, recipe: 2, lease: 1 })).map(
    ([hash, text]) => ({ hash, text }),
  );
  const [forward, backward] = [documents, documents.toReversed()].map((list) => {
    const sample = new ProseSample();
    for (const document of list) sample.add(document);
    return sample.finish();
  });

  expect(
    forward
      .flatMap(({ text }) => kindsIn(text))
      .sort((a, b) => a.localeCompare(b))
      .join(),
  ).toBe("invoice,lease,minutes,recipe,ticket");
  expect(backward).toEqual(forward);
});

test("of many files that are slow to read, the sample takes some from the end too", async () => {
  const pages = Object.entries(inbox({ invoice: 60, lease: 20 })).map(([name, text]) => [
    name.replace(".txt", ".html"),
    `<p>${text}</p>`,
  ]);
  const { model } = standIn();
  await project(Object.fromEntries(pages)).run({ model, maxRequests: 1 });

  expect(JSON.stringify(model.requests[0].messages)).toContain("Landlord");
});
