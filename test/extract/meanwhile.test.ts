// A valid answer costs one request, whatever happens to the store while a document waits or is being read.
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { objectOf, PERSON, PERSON_WITH_AGE, text } from "../support/schemas.js";
import { answerCall, authorCall, reply } from "../support/store.js";
import { project } from "./support.js";

const ONE = { "ada.txt": "Ada is a person." };
const ada = (data?) => answerCall("person", { name: "Ada", ...data });
const after = (work, next) => async () => (await work(), next);

test("a new type is kept although an unrelated one appeared", async () => {
  const { run, activate } = project(ONE);
  const other = () => activate("shipment", objectOf({ carrier: text }));
  const model = scriptedModel([after(other, reply(authorCall("person", PERSON), ada()))]);

  expect(await run({ model })).toMatchObject({ recorded: 1, usage: { requests: 1 } });
});

test.each([
  ["an answer", [ada()], ["name", "age"]],
  [
    "a whole schema",
    [authorCall("person", objectOf({ name: text, city: text }, ["name"])), ada({ city: "London" })],
    ["name", "age", "city"],
  ],
])("%s is kept although a newer version appeared", async (_, calls, fields) => {
  const { run, activate, store } = project(ONE);
  await activate("person", PERSON);
  const model = scriptedModel([after(() => activate("person", PERSON_WITH_AGE), reply(...calls))]);

  expect(await run({ model })).toMatchObject({ recorded: 1, usage: { requests: 1 } });
  expect(Object.keys((await store.activeOutputType("person")).jsonSchema.properties)).toEqual(fields);
});

test("a document that waits for a free request is offered the version that went live meanwhile", async () => {
  const { run, activate } = project(
    Object.fromEntries(Array.from({ length: 9 }, (_, at) => [`${at}.txt`, `Person ${at}.`])),
  );
  await activate("person", PERSON);
  let [asked, release] = [0, () => {}];
  const changed = new Promise<void>((resolve) => (release = resolve));
  const model = scriptedModel(async () => {
    if (++asked === 8) await activate("person", PERSON_WITH_AGE).then(release);
    await changed;
    return reply(ada());
  });
  await run({ model, concurrency: 8 });

  expect(model.requests.map(({ system }) => /person v\d/.exec(system)[0]).slice(7)).toEqual([
    "person v1",
    "person v2",
  ]);
});

test("a document that lacks a required value can be failed with the model's reason", async () => {
  const { run, activate } = project(ONE);
  await activate("person", PERSON);
  const giveUp = { tool: "skip_document", input: { reason: "The name is torn off.", failed: true } };

  expect(await run({ model: scriptedModel([reply(giveUp)]), type: "person" })).toMatchObject({
    recorded: 0,
    failed: [{ reason: expect.stringContaining("The name is torn off.") }],
  });
});
