import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { number, objectOf, PERSON, PERSON_WITH_AGE } from "../../support/schemas.js";
import {
  answerCall,
  authorCall,
  editFile,
  folderStore,
  publish,
  reply,
  runScript,
} from "../../support/store.js";

const RULE = 'z.string().refine((name) => name !== "Nobody", "Give a real name")';

async function withPerson() {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  return {
    folder,
    store,
    edit: (from, to, version = 1) => editFile(folder, `person.v${version}.ts`, from, to),
  };
}

test("the next run in the same process shows the edited schema, and enforces a rule in its own words", async () => {
  const { store, edit } = await withPerson();
  await store.activeOutputType();
  edit("z.string()", `${RULE}.min(4)`);
  const { result, model, feedback } = runScript(store, [
    reply(answerCall("person", { name: "Nobody" })),
    reply(answerCall("person", { name: "Grace" })),
  ]);
  await result;

  expect(JSON.stringify(model.requests[0].tools.at(-1))).toContain('"minLength":4');
  expect(feedback(0)).toContain("/name: Give a real name");
});

test("a broken edit stops runs, and is the version's lastError until it is mended", async () => {
  const { store, edit } = await withPerson();
  await store.activeOutputType();
  edit("z.string()", "z.string(");

  await expect(runScript(store, []).result).rejects.toMatchObject({
    code: "module_broken",
    message: expect.stringMatching(/person\.v1\.ts:\d+/),
  });
  expect((await store.list())[0].lastError).toMatch(/person\.v1\.ts:\d+/);
  edit("z.string(", "z.string().min(1)");
  await store.activeOutputType();
  expect((await store.list())[0].lastError).toBeNull();
});

test("a draft from before an edit of its base cannot drop that edit unnoticed", async () => {
  const { store, edit } = await withPerson();
  await store.author("person", PERSON_WITH_AGE);
  edit("z.string()", RULE);

  await expect(store.activate("person", 2)).rejects.toThrow(/person\.v1\.ts was edited by hand/);
  expect(await store.activate("person", 2, { dropEdits: true })).toMatchObject({ changed: true });
});

test("a rule in the new module is replayed on the records, though the schemas prove inclusion", async () => {
  const { store, edit } = await withPerson();
  await store.addRecord("person", { name: "Nobody" });
  await store.author("person", PERSON_WITH_AGE);
  edit("z.string()", RULE, 2);

  await expect(store.activate("person", 2)).rejects.toMatchObject({ code: "records_would_break" });
});

test("a hand-written rule makes compatibility unknown, which does not pass", async () => {
  const { store, edit } = await withPerson();
  await store.configure({ compatibility: "backward" });
  await store.author("person", PERSON_WITH_AGE);
  edit("z.string()", RULE, 2);

  await expect(store.activate("person", 2)).rejects.toThrow(
    /could not be proved: person v2 has a hand-written rule/,
  );
});

test("an agent that authors the schema from before an edit is told which edit that would undo", async () => {
  const { store, edit } = await withPerson();
  edit("z.string()", "z.string().min(4)");
  const { result, feedback } = runScript(store, [
    reply(authorCall("person", PERSON)),
    reply(answerCall("person", { name: "Grace" })),
  ]);
  await result;

  expect(feedback(0)).toMatch(/would undo.*\/name.*minLength/s);
  expect(await store.list()).toHaveLength(1);
});

test("a person whose schema lacks an edit has to say that it may go", async () => {
  const { store, edit } = await withPerson();
  edit("z.string()", "z.string().min(4)");

  await expect(publish(store, "person", PERSON_WITH_AGE)).rejects.toMatchObject({
    code: "edits_not_carried",
    message: expect.stringContaining("minLength"),
  });
  expect(await store.activate("person", 2, { dropEdits: true })).toMatchObject({ changed: true });
});

test("formatting a draft that lost a rule does not let an agent activate it", async () => {
  const { store, edit } = await withPerson();
  edit("z.string()", RULE);
  const nameless = objectOf({ age: number });
  await store.author("person", nameless);
  edit('"zod"', "'zod'", 2);

  const { result } = runScript(store, [reply(authorCall("person", nameless), answerCall("person", {}))], {
    maxRetries: 0,
  });

  await expect(result).rejects.toThrow(/Give a real name/);
});

test("watch reports each save, atomic or not, and no version that the store adds", async () => {
  const { folder, store, edit } = await withPerson();
  const events = [];
  const watcher = await store.watch((event) => events.push(event));
  onTestFinished(() => watcher.close());
  const until = (length) => vi.waitFor(() => expect(events).toHaveLength(length), { timeout: 30_000 });
  const file = join(folder, "person.v1.ts");

  await store.author("person", PERSON_WITH_AGE);
  edit("z.string()", "z.string(");
  await until(1);
  writeFileSync(`${file}.swap`, readFileSync(file, "utf8").replace("z.string(", "z.string().min(2)"));
  renameSync(`${file}.swap`, file);
  await until(2);

  expect(events).toMatchObject([
    { kind: "broken", name: "person", version: 1, error: { code: "module_broken" } },
    { kind: "edited", outputType: { version: 1, jsonSchema: { properties: { name: { minLength: 2 } } } } },
  ]);
});
