import { AttemptsExhaustedError } from "gedanken";
import { expect, test } from "vitest";
import { PERSON, PERSON_WITH_AGE } from "../../support/schemas.js";
import {
  answerCall,
  authorCall,
  dataOf,
  folderStore,
  publish,
  reply,
  runScript,
  statusesOf,
} from "../../support/store.js";

const ADA = answerCall("person", { name: "Ada" });
const failing = (name, rest?) => ({
  name,
  check: () => ({ passed: false, message: `${name} says no` }),
  ...rest,
});
const declaresAge = {
  name: "declares_age",
  check: ({ outputType }) => ({
    passed: "age" in outputType.jsonSchema.properties,
    message: "declare an age",
  }),
};

test("a failed verifier sends the model back, and only the version that passed goes live", async () => {
  const { store } = folderStore();
  const script = [
    reply(authorCall("person", PERSON), ADA),
    reply(authorCall("person", PERSON_WITH_AGE), ADA),
  ];
  const { result, feedback } = runScript(store, script, { verifiers: [declaresAge] });
  await result;

  expect(feedback(0)).toContain("- declares_age: declare an age");
  expect(await store.list()).toMatchObject([
    { status: "draft", lastError: "declares_age: declare an age" },
    { status: "active", lastError: null },
  ]);
});

test("verifiers run side by side, and see the answer, the prompt and the context", async () => {
  let arrive;
  const arrived = new Promise((resolve) => (arrive = resolve));
  const verifiers = [
    { name: "waits", check: () => arrived.then(() => ({ passed: true })) },
    { name: "arrives", check: (input) => (arrive(input), { passed: true }) },
    failing("elsewhere", { appliesTo: ["invoice"] }),
  ];

  await runScript(folderStore().store, [reply(authorCall("person", PERSON), ADA)], { verifiers }).result;

  expect(await arrived).toMatchObject({
    output: { name: "Ada" },
    prompt: "Ada Lovelace, 36.",
    context: {},
    signal: { aborted: false },
  });
});

test("when the retries are spent, the error holds the evidence and nothing has gone live", async () => {
  const { store } = folderStore();
  await publish(store, "person", PERSON);
  const { result, model, feedback } = runScript(
    store,
    () => reply(authorCall("person", PERSON_WITH_AGE), ADA),
    {
      verifiers: [failing("first"), failing("second")],
      maxRetries: 2,
      record: true,
    },
  );

  const error = await result.catch((thrown) => thrown);

  expect(error).toBeInstanceOf(AttemptsExhaustedError);
  expect(error).toMatchObject({
    code: "attempts_exhausted",
    lastAnswer: { name: "Ada" },
    outputType: { version: 2 },
  });
  for (const told of [error.message, feedback(0)]) expect(told).toMatch(/first says no\n.*second says no/);
  expect(model.requests).toHaveLength(3);
  expect(await store.list()).toMatchObject([
    { status: "active" },
    { status: "draft", lastError: expect.stringContaining("second says no") },
  ]);
  expect(await dataOf(store, "person")).toEqual([]);
});

test.each([
  ["throws", () => JSON.parse("{")],
  ["rejects", () => Promise.reject(new Error("offline"))],
  ["gives no verdict", () => true],
])("a verifier that %s ends the run under its name", async (_title, check) => {
  const { store } = folderStore();
  const { result } = runScript(store, [reply(authorCall("person", PERSON), ADA)], {
    verifiers: [{ name: "buggy", check }],
  });

  await expect(result).rejects.toMatchObject({
    code: "verifier_threw",
    message: expect.stringContaining('"buggy"'),
  });
  expect(await statusesOf(store)).toEqual(["person v1 draft"]);
});

test("a run that ends in text has its last draft verified and activated", async () => {
  const { store } = folderStore();
  const script = [
    reply(authorCall("person", PERSON)),
    "Done.",
    reply(authorCall("person", PERSON_WITH_AGE)),
    "Done now.",
  ];

  const result = await runScript(store, script, { verifiers: [declaresAge], allowText: true }).result;

  expect(result).toMatchObject({ output: undefined, text: "Done now.", outputType: { version: 2 } });
  expect(await statusesOf(store)).toEqual(["person v1 draft", "person v2 active"]);
});

test("after a refused draft, the model can go back to the active version", async () => {
  const { store } = folderStore();
  await publish(store, "person", PERSON_WITH_AGE);
  const script = [
    reply(authorCall("person", PERSON), ADA),
    reply({ tool: "use_output_schema", input: { name: "person" } }, ADA),
  ];

  const result = await runScript(store, script, { verifiers: [declaresAge] }).result;

  expect(result.outputType.version).toBe(1);
});
