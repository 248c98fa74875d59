import { expect, test } from "vitest";
import { checkStore } from "../../../src/store/upkeep/check-store.js";
import { coreOf } from "../../../src/store/core.js";
import {
  number,
  objectOf,
  PERSON,
  PERSON_RENAMED,
  PERSON_WITH_AGE,
  RENAME,
  text,
} from "../../support/schemas.js";
import {
  answerCall,
  authorCall,
  dataOf,
  publish,
  reply,
  runScript,
  statusesOf,
  storeAt,
} from "../../support/store.js";

const NAME_OPTIONAL = objectOf({ name: text });
const NAME_LONG = objectOf({ name: { ...text, minLength: 4 } }, ["name"]);

export function gateContract(makeLocation) {
  async function withPerson(settings?) {
    const store = storeAt(await makeLocation());
    await publish(store, "person", PERSON);
    if (settings) await store.configure(settings);
    return store;
  }
  const evolve = (store, schema, data, rest?) =>
    runScript(store, [reply(authorCall("person", schema, rest), answerCall("person", data))], {
      record: true,
    }).result;

  test("a change that breaks records is refused, with their count and the kind of fault", async () => {
    const store = await withPerson();
    for (const name of ["Grace", "Ada", "Tim"])
      await store.addRecord("person", { name }, { source: `${name}.txt` });

    const error = await publish(store, "person", NAME_LONG).catch((thrown) => thrown);

    expect(error).toMatchObject({ code: "records_would_break", issues: [{ path: "/name" }] });
    expect(error.message).toMatch(/2 of 3 stored records:\n- \/name: 2 records have a string/);
    expect(await store.list()).toMatchObject([
      { status: "active" },
      { status: "draft", lastError: error.message },
    ]);
  });

  test("a narrowing that every record meets goes live", async () => {
    const store = await withPerson();
    await store.addRecord("person", { name: "Grace" });
    await publish(store, "person", NAME_LONG);

    expect(await statusesOf(store)).toEqual(["person v1 inactive", "person v2 active"]);
  });

  test("a field added to an open object is checked against the keys that records really hold", async () => {
    const store = storeAt(await makeLocation());
    await publish(store, "note", { type: "object" });
    await store.addRecord("note", { age: "old" });

    await expect(
      publish(store, "note", { type: "object", properties: { age: number } }),
    ).rejects.toMatchObject({ code: "records_would_break" });
  });

  test("the replay stops at the first record on which a new pattern is too slow", async () => {
    const store = await withPerson();
    for (const last of "!?.") await store.addRecord("person", { name: "a".repeat(50) + last });
    await store.author("person", { ...PERSON, properties: { name: { type: "string", pattern: "^(a+)+$" } } });

    await expect(store.activate("person", 2)).rejects.toMatchObject({
      code: "records_would_break",
      message: expect.stringContaining("1 of 1 stored record before the replay was stopped"),
      issues: [{ code: "too_slow" }],
    });
  });

  test("a migration is checked when it is authored", async () => {
    const store = await withPerson();
    const migration = [{ op: "move", from: "/nmae", to: "/full_name" }];

    await expect(store.author("person", PERSON_RENAMED, { migration })).rejects.toMatchObject({
      code: "invalid_migration",
    });
    await expect(store.author("other", PERSON, { migration: RENAME })).rejects.toMatchObject({
      code: "invalid_migration",
    });
    expect(await store.list()).toHaveLength(1);
  });

  test("an agent hears of the records that would break, and gets through with a migration", async () => {
    const store = await withPerson();
    await store.addRecord("person", { name: "Ada" });
    const answer = answerCall("person", { full_name: "Alan" });
    const { result, feedback } = runScript(store, [
      reply(authorCall("person", PERSON_RENAMED), answer),
      reply(authorCall("person", PERSON_RENAMED, { migration: RENAME }), answer),
    ]);

    expect((await result).outputType.version).toBe(3);
    expect(feedback(0)).toContain("would break 1 of 1 stored record");
    expect(await dataOf(store, "person")).toEqual([{ full_name: "Ada" }]);
  });

  test.each([
    ["backward", PERSON_WITH_AGE, true],
    ["backward", NAME_OPTIONAL, true],
    ["backward", NAME_LONG, false],
    ["forward", NAME_LONG, true],
    ["forward", NAME_OPTIONAL, false],
    ["full", NAME_LONG, false],
    ["full", NAME_OPTIONAL, false],
    ["full", { ...PERSON, description: "Other words." }, true],
  ])("compatibility %s, case %#", async (compatibility, schema, passes) => {
    const store = await withPerson({ compatibility });

    const code = await publish(store, "person", schema).then(
      () => "passed",
      (error) => error.code,
    );

    expect(code).toBe(passes ? "passed" : "incompatible_change");
  });

  test("a transitive rule looks at every earlier version", async () => {
    const store = await withPerson();
    await publish(store, "person", NAME_LONG);
    const { version } = await store.author(
      "person",
      objectOf({ ...NAME_LONG.properties, age: number }, ["name"]),
    );

    await store.configure({ compatibility: "backward_transitive" });
    await expect(store.activate("person", version)).rejects.toThrow(/backward compatible with v1/);
    await store.configure({ compatibility: "backward" });
    expect(await store.activate("person", version)).toMatchObject({ changed: true });
  });

  test("under review, the run has its answer and the record waits with the draft", async () => {
    const store = await withPerson({ review: "always" });

    const result = await evolve(store, PERSON_WITH_AGE, { name: "Ada", age: 36 });

    expect(result).toMatchObject({ output: { name: "Ada", age: 36 }, awaitingReview: true });
    expect(await statusesOf(store)).toEqual(["person v1 active", "person v2 draft"]);
    expect(await dataOf(store, "person")).toEqual([]);
    await store.activate("person", 2);
    expect(await dataOf(store, "person")).toEqual([{ name: "Ada", age: 36 }]);
  });

  test.each([
    ["an added optional field", PERSON_WITH_AGE, { name: "Grace" }, undefined, false],
    ["a narrowing", NAME_LONG, { name: "Grace" }, undefined, true],
    ["a migration", PERSON_RENAMED, { full_name: "Grace" }, RENAME, true],
  ])("review of breaking changes: %s", async (_title, schema, data, migration, awaitingReview) => {
    const store = await withPerson({ review: "breaking" });

    expect(await evolve(store, schema, data, { migration })).toMatchObject({ awaitingReview });
  });

  test("loosening right after a failed answer is marked, and counts as breaking", async () => {
    const store = await withPerson({ review: "breaking" });
    const answer = answerCall("person", {});

    const result = await runScript(store, [reply(answer), reply(authorCall("person", NAME_OPTIONAL), answer)])
      .result;

    expect(result.awaitingReview).toBe(true);
    expect((await store.log()).at(-1)).toMatchObject({
      event: "held_for_review",
      loosened: true,
      author: "agent tester (scripted:model)",
    });

    await store.activate("person", 2);
    await store.rollback("person");
    await store.activate("person", 2);
    expect((await store.log()).slice(-3).map(({ loosened }) => loosened)).toEqual([
      true,
      undefined,
      undefined,
    ]);
  });

  test("a frozen name binds agents, and not people", async () => {
    const store = await withPerson();
    await store.configure({ frozen: true }, "person");
    const { result, feedback } = runScript(store, [
      reply(authorCall("person", PERSON_WITH_AGE)),
      reply({ tool: "deactivate_output_schema", input: { name: "person" } }),
      reply(answerCall("person", { name: "Ada" })),
    ]);
    await result;

    expect([feedback(0), feedback(1)]).toEqual([
      expect.stringContaining("frozen"),
      expect.stringContaining("frozen"),
    ]);
    expect(await statusesOf(store)).toEqual(["person v1 active"]);
    expect((await publish(store, "person", PERSON_WITH_AGE)).version).toBe(2);
  });

  test("making a new field optional because the gate asked for that is no loosening", async () => {
    const store = await withPerson({ review: "breaking" });
    await store.addRecord("person", { name: "Alan" });
    const answer = answerCall("person", { name: "Ada", age: 36 });

    const result = await runScript(store, [
      reply(authorCall("person", { ...PERSON_WITH_AGE, required: ["name", "age"] }), answer),
      reply(authorCall("person", PERSON_WITH_AGE), answer),
    ]).result;

    expect(result).toMatchObject({ outputType: { version: 3 }, awaitingReview: false });
  });

  test("check counts the records that wait under a draft, and says when it has been overtaken", async () => {
    const store = await withPerson({ review: "always" });
    await evolve(store, PERSON_WITH_AGE, { name: "Ada", age: 36 });
    await evolve(store, NAME_OPTIONAL, {});
    const held = { name: "person", version: 3, records: 1, overtaken: false };

    expect((await checkStore(coreOf(store))).hidden).toEqual([{ ...held, version: 2 }, held]);
    await store.activate("person", 2);
    expect((await checkStore(coreOf(store))).hidden).toEqual([{ ...held, overtaken: true }]);
  });
}
