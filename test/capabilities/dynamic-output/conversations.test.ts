// Whole conversations, to be read as the model would: no advice in one may contradict another, or have gone stale.
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { coreOf, rejectDraft } from "../../../src/store/index.js";
import { project } from "../../extract/support.js";
import {
  number,
  objectOf,
  PERSON,
  PERSON_RENAMED,
  PERSON_WITH_AGE,
  RENAME,
  text,
} from "../../support/schemas.js";
import { addField, answerCall, authorCall, changeCall, reply } from "../../support/store.js";

const person = (data, rest?) => answerCall("person", { name: "Ada", ...data }, rest);
const addCity = reply(changeCall("person", addField("city")), person({ city: "London" }));
const skip = reply({ tool: "skip_document", input: { reason: "Nothing to record." } });
const after = (work, next) => async () => (await work(), next);

/** Each takes a project, whose store has `person` unless it is `isEmpty`, and gives the model's replies. */
const CONVERSATIONS = {
  "another-run-founds-the-type": {
    isEmpty: true,
    script: ({ activate }) => [
      after(
        () => activate("person", PERSON),
        reply(authorCall("human", PERSON), answerCall("human", { name: "Ada" })),
      ),
      reply(person()),
    ],
  },
  "a-whole-schema-loses-a-race": {
    script: ({ activate }) => [
      after(
        () => activate("person", PERSON_WITH_AGE),
        reply(
          authorCall("person", objectOf({ name: text, age: text, city: text })),
          person({ city: "London" }),
        ),
      ),
      addCity,
    ],
  },
  "a-change-conflicts": {
    script: ({ activate }) => [
      after(
        () => activate("person", PERSON_WITH_AGE),
        reply(changeCall("person", addField("age")), person({ age: "36" })),
      ),
      reply(changeCall("person", addField("age")), person({ age: "36" })),
      reply(person({ age: 36 })),
    ],
  },
  "a-field-is-renamed-meanwhile": {
    script: ({ activate }) => [
      after(() => activate("person", PERSON_RENAMED, { migration: RENAME }), addCity),
      reply(answerCall("person", { full_name: "Ada" })),
    ],
  },
  "the-type-is-frozen": {
    async script({ store }) {
      await store.configure({ frozen: true }, "person");
      return [reply(person({ city: "London" })), addCity, reply(person())];
    },
  },
  "the-store-is-frozen": {
    async script({ store }) {
      await store.configure({ frozen: true });
      return [
        "Ada is a person.",
        reply(answerCall("note", {})),
        reply(person({ city: "London" })),
        reply(person()),
      ];
    },
  },
  "the-type-is-frozen-meanwhile": {
    script: ({ store }) => [
      reply(changeCall("person", addField("city"))),
      after(() => store.configure({ frozen: true }, "person"), reply(person({ city: "London" }))),
      reply(person()),
    ],
  },
  "the-gate-refuses": {
    async script({ store }) {
      await store.addRecord("person", { name: "Grace" });
      return [
        reply(authorCall("person", objectOf({ name: text, age: number }, ["age"])), person({ age: 36 })),
        reply(changeCall("person", { op: "make_optional", path: "/age" }), person({ age: 36 })),
      ];
    },
  },
  "the-type-is-retired": {
    async script({ store }) {
      await store.deactivate("person", { reason: "Moved to the CRM." });
      return [reply(authorCall("person", PERSON), person()), skip];
    },
  },
  "the-type-is-retired-meanwhile": {
    script: ({ store }) => [
      after(() => store.deactivate("person", { reason: "Moved to the CRM." }), reply(person())),
      skip,
    ],
  },
  "a-draft-was-rejected": {
    async script({ store, run }) {
      await store.configure({ review: "always" });
      await run({ model: scriptedModel([addCity]) });
      await rejectDraft(coreOf(store), "person", { reason: "No addresses." });
      return [addCity, reply(person())];
    },
  },
  "facts-go-to-extras": {
    async script({ store }) {
      await store.configure({ promoteAfter: 3 });
      return [
        reply(changeCall("person", addField("city"))),
        reply(person({ name: 7 })),
        reply(person({}, { extras: { city: "London" } })),
      ];
    },
  },
  "a-refresh": {
    async script({ run, activate }) {
      await run({ model: scriptedModel([reply(person(), person({ name: "Alan" }))]) });
      await activate("person", PERSON_WITH_AGE);
      return [reply(person({ age: "old" })), reply(person({ age: 36 }))];
    },
  },
};

test.each(Object.entries(CONVERSATIONS))("%s", async (title, conversation) => {
  const made = project({ "ada.txt": "Ada, 36, of London." });
  if (!conversation.isEmpty) await made.activate("person", PERSON);
  const replies = await conversation.script(made);
  const model = scriptedModel(replies);

  expect(await made.run({ model, refresh: true })).toMatchObject({
    failed: [],
    usage: { requests: replies.length },
  });
  await expect(
    transcriptOf(model.requests.at(-1)).replaceAll(/source=".*?"/g, 'source="ada.txt"'),
  ).toMatchFileSnapshot(`__snapshots__/${title}.txt`);
});

function transcriptOf({ system, tools, messages }) {
  const parts = messages.flatMap(({ role, content }) =>
    content.map(({ text: words, toolName, input, output }) =>
      output
        ? `## Result of ${toolName}\n${output.value}`
        : `## ${role}\n${words ?? `${toolName} ${JSON.stringify(input)}`}`,
    ),
  );
  const whole = [`## system\n${system}`, `## tools\n${tools.map(({ name }) => name).join(", ")}`, ...parts];
  // prompt.txt has these in full.
  return `${whole.join("\n\n")}\n`
    .replace(/^Reuse first$.*?final_result in one reply\.$/ms, "[How to reuse, write and change types]")
    .replaceAll(/(?<=^The argument in full: \{"\w+":).*/gm, "[Its grammar]}");
}
