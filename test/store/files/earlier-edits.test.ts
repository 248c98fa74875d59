import { expect, test } from "vitest";
import { number, objectOf, PERSON, RENAME, text } from "../../support/schemas.js";
import {
  answerCall,
  authorCall,
  editFile,
  folderStore,
  publish,
  reply,
  runScript,
} from "../../support/store.js";

const LONG = { ...text, minLength: 4 };

/** v1 has a hand-written `.min(4)`, which v2 keeps as an ordinary keyword of a renamed field. */
async function withKeptEdit() {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  editFile(folder, "person.v1.ts", "z.string()", "z.string().min(4)");
  await publish(store, "person", objectOf({ full_name: LONG }, ["full_name"]), { migration: RENAME });
  return { folder, store };
}

const adding = (name) =>
  reply(
    authorCall("person", objectOf({ full_name: name, age: number }, ["full_name"])),
    answerCall("person", { full_name: "Grace" }),
  );

test("an agent cannot undo an edit by waiting a version", async () => {
  const { store } = await withKeptEdit();
  const { result, feedback } = runScript(store, [{ calls: adding(text).calls.slice(0, 1) }, adding(LONG)]);

  expect((await result).outputType.version).toBe(3);
  expect(feedback(0)).toMatch(/edited in person v1.*set minLength to 4/s);
});

test("an edit that a person has since given up binds no agent", async () => {
  const { store } = await withKeptEdit();
  await publish(store, "person", objectOf({ full_name: text }, ["full_name"]));

  expect((await runScript(store, [adding(text)]).result).outputType.version).toBe(4);
});

test("an old module that no longer loads stops no change", async () => {
  const { folder, store } = await withKeptEdit();
  editFile(folder, "person.v1.ts", ".min(4)", ".min(4");

  expect((await runScript(store, [adding(LONG)]).result).outputType.version).toBe(3);
});
