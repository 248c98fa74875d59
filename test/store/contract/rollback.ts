import { expect, test } from "vitest";
import { number, objectOf, PERSON, PERSON_WITH_AGE, RENAME, text } from "../../support/schemas.js";
import {
  answerCall,
  authorCall,
  dataOf,
  publish,
  recordsOf,
  reply,
  runScript,
  statusesOf,
  storeAt,
} from "../../support/store.js";

export function rollbackContract(makeLocation) {
  async function withSecond(schema, options?) {
    const store = storeAt(await makeLocation());
    await publish(store, "person", PERSON);
    await publish(store, "person", schema, options);
    return store;
  }

  test("later records are read through the inverse steps, and are whole again after rolling forward", async () => {
    const store = await withSecond(objectOf({ full_name: text, age: number }, ["full_name"]), {
      migration: RENAME,
    });
    await store.addRecord("person", { full_name: "Ada", age: 36 });

    expect(await store.rollback("person")).toEqual({ name: "person", version: 1, changed: true, misfits: 0 });
    expect(await recordsOf(store, "person")).toMatchObject([{ version: 2 }]);
    expect(await dataOf(store, "person")).toEqual([{ name: "Ada" }]);
    await store.activate("person", 2);
    expect(await dataOf(store, "person")).toEqual([{ full_name: "Ada", age: 36 }]);
  });

  test("a record that still does not fit is counted, kept, and does not block later changes", async () => {
    const store = await withSecond(objectOf({ name: text, age: number }));
    await store.addRecord("person", { age: 36 });

    expect(await store.rollback("person")).toMatchObject({ misfits: 1 });
    expect(await recordsOf(store, "person")).toMatchObject([
      { data: { age: 36 }, issues: [{ path: "/name" }] },
    ]);
    await publish(store, "person", objectOf({ name: text, city: text }, ["name"]));
    expect(await statusesOf(store)).toEqual(["person v1 inactive", "person v2 inactive", "person v3 active"]);
  });

  test("a field that comes back with another type is checked against the records of the abandoned branch", async () => {
    const store = await withSecond(PERSON_WITH_AGE);
    await store.addRecord("person", { name: "Ada", age: 36 });
    await store.rollback("person");

    await expect(
      publish(store, "person", objectOf({ name: text, age: text }, ["name"])),
    ).rejects.toMatchObject({ code: "records_would_break" });
  });

  test("there is nothing to go back to from a first version, or to a draft", async () => {
    const store = storeAt(await makeLocation());
    await publish(store, "person", PERSON);
    await store.author("person", PERSON_WITH_AGE);

    await expect(store.rollback("person")).rejects.toMatchObject({ code: "nothing_to_roll_back" });
    await expect(store.rollback("person", { to: 2 })).rejects.toMatchObject({ code: "nothing_to_roll_back" });
  });

  test("the agent is told why, and cannot bring the schema back, even reworded", async () => {
    const store = await withSecond(PERSON_WITH_AGE);
    await store.rollback("person", { reason: "ages are private" });
    const { result, model, feedback } = runScript(store, [
      reply(authorCall("person", { ...PERSON_WITH_AGE, description: "Other words." })),
      reply(answerCall("person", { name: "Ada" })),
    ]);
    await result;

    expect(model.requests[0].prompt).toContain("ages are private");
    expect(feedback(0)).toContain("Only a person can bring it back");
    expect(await statusesOf(store)).toEqual(["person v1 active", "person v2 inactive"]);
    expect((await store.log()).at(-1)).toMatchObject({
      event: "rolled_back",
      version: 1,
      previous: 2,
      reason: "ages are private",
    });
  });

  test("rolling forward again clears the mark from every version on the way", async () => {
    const store = await withSecond(PERSON_WITH_AGE);
    await publish(store, "person", objectOf({ ...PERSON_WITH_AGE.properties, city: text }, ["name"]));
    const marks = async () => (await store.list()).map(({ rolledBack }) => rolledBack);

    await store.rollback("person", { to: 1, reason: "too much" });
    expect(await marks()).toEqual([undefined, "too much", "too much"]);
    await store.activate("person", 3);
    expect(await marks()).toEqual([undefined, undefined, undefined]);
  });
}
