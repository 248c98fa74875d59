// What each request of a batch carries, and what it is spared.
import { Agent, DynamicOutput, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { number, objectOf, PERSON, text } from "../support/schemas.js";
import { answerCall, authorCall, changeCall, reply } from "../support/store.js";
import { project } from "./support.js";

const ada = answerCall("person", { name: "Ada" });
const toolNames = ({ tools }) => tools.map(({ name }) => name);
const everything = ({ system, tools, messages }) => JSON.stringify([system, tools, messages]);

async function withPerson() {
  const made = project({ "ada.txt": "Ada is a person." });
  await made.activate("person", PERSON);
  return made;
}

test("a document that a type serves gets short tools, and no lesson in writing types", async () => {
  const model = scriptedModel([reply(ada)]);
  await (await withPerson()).run({ model });
  const [request] = model.requests;

  expect(toolNames(request)).toEqual([
    "author_output_schema",
    "change_output_schema",
    "skip_document",
    "final_result",
  ]);
  expect(everything(request)).not.toMatch(/Write a good schema|unwrap/);
});

test("a document that no type serves is told how to write one, after the prefix", async () => {
  const { run, write } = await withPerson();
  write("ada.txt", "The printer is jammed.");
  const model = scriptedModel([reply(ada)]);
  await run({ model });

  expect(JSON.stringify(model.requests[0].messages)).toContain("Write a good schema");
  expect(model.requests[0].system).not.toContain("Write a good schema");
});

test("a refusal gives the grammar that the short tools leave out, and a migration is taken unlisted", async () => {
  const { run, store, records } = await withPerson();
  await store.addRecord("person", { name: "Grace" });
  const renamed = objectOf({ full_name: text, age: number }, ["full_name"]);
  const answer = answerCall("person", { full_name: "Ada" });
  const model = scriptedModel([
    reply(changeCall("person", { op: "rename", path: "/name" })),
    reply(authorCall("person", renamed), answer),
    reply(
      authorCall("person", renamed, { migration: [{ op: "move", from: "/name", to: "/full_name" }] }),
      answer,
    ),
  ]);
  await run({ model });
  const told = (index) => model.requests[index].results.map(({ value }) => value).join();

  expect(told(1)).toContain("rename: the new name");
  expect(told(2)).toContain("move {from, to}");
  expect(toolNames(model.requests[2])).toContain("use_output_schema");
  expect((await records("person")).map(({ data }) => data.full_name)).toEqual(["Ada", "Grace"]);
});

test.each(["--type", "frozen", "read-only"])("with %s, nothing speaks of changing types", async (way) => {
  const { run, store, folder, activate } = await withPerson();
  await activate("pet", objectOf({ species: text }));
  await store.deactivate("pet");
  await activate("person", objectOf({ name: text, age: number }, ["name"]));
  await store.configure({ frozen: way === "frozen", promoteAfter: 2 });
  const model = scriptedModel([
    "Ada.",
    reply(answerCall("pet", {})),
    reply(answerCall("person", { name: "Ada", age: "12345678901234567890123", city: "London" })),
    reply(ada),
    reply(answerCall("person", { name: "Ada Lovelace" })),
  ]);
  const verifiers = [{ name: "whole", check: ({ output }) => ({ passed: output.name.includes(" ") }) }];
  if (way === "read-only") {
    const readOnly = openStore(`${folder}/output_models`, { readOnly: true });
    await new Agent({ model, capabilities: [new DynamicOutput({ store: readOnly, verifiers })] }).run("Ada.");
  } else await run({ model, verifiers, type: way === "--type" ? "person" : undefined });

  expect(model.requests).toHaveLength(5);
  expect(everything(model.requests[4])).not.toMatch(
    /author|chang|loosen|weaken|frozen|fixed|migrat|retire|\badd\b|make this/i,
  );
});
