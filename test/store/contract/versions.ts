import { expect, test } from "vitest";
import { objectOf, PERSON, PERSON_RENAMED, PERSON_WITH_AGE, RENAME, text } from "../../support/schemas.js";
import { publish, statusesOf, storeAt } from "../../support/store.js";

export function versionsContract(makeLocation) {
  const open = async () => storeAt(await makeLocation());

  test("an empty store has nothing to list", async () => {
    const store = await open();

    expect(await store.list()).toEqual([]);
    expect(await store.log()).toEqual([]);
    expect(await store.activeOutputType()).toBeUndefined();
    expect(await store.activeOutputType("person")).toBeUndefined();
  });

  test("a draft is usable at once, and nobody's active type until it is activated", async () => {
    const location = await makeLocation();
    const draft = await storeAt(location).author("person", PERSON, { reason: "first" });
    const other = storeAt(location);

    expect(draft).toMatchObject({ name: "person", version: 1, jsonSchema: PERSON });
    expect(draft.validate({ name: "Ada" })).toEqual({ ok: true, value: { name: "Ada" } });
    expect(await other.activeOutputType()).toBeUndefined();
    expect(await other.list()).toMatchObject([
      {
        status: "draft",
        file: "person.v1.ts",
        reason: "first",
        base: null,
        migration: [],
        activatedAt: null,
        lastError: null,
      },
    ]);

    await other.activate("person", 1);
    expect((await storeAt(location).activeOutputType()).source).toBe(draft.source);
  });

  test("each name has one active version, and many names can be active", async () => {
    const store = await open();
    await publish(store, "person", PERSON);
    await publish(store, "person", PERSON_WITH_AGE);
    await publish(store, "constructor", PERSON);

    expect(await statusesOf(store)).toEqual([
      "constructor v1 active",
      "person v1 inactive",
      "person v2 active",
    ]);
    await expect(store.activeOutputType()).rejects.toMatchObject({
      code: "ambiguous_type",
      message: expect.stringContaining("constructor, person"),
    });
  });

  test.each([
    ["Person", PERSON, "invalid_name"],
    ["../person", PERSON, "invalid_name"],
    ["p".repeat(65), PERSON, "invalid_name"],
    ["person", { type: "string" }, "invalid_schema"],
    ["person", objectOf({ a: { $ref: "other.json" } }), "invalid_schema"],
    ["person", undefined, "invalid_schema"],
  ])("a refusal makes no version: %s %j", async (name, schema, code) => {
    const store = await open();

    await expect(store.author(name, schema)).rejects.toMatchObject({ code });
    expect(await store.list()).toEqual([]);
  });

  test("two names that would be exported alike cannot both exist", async () => {
    const store = await open();
    await store.author("line_item", PERSON);

    await expect(store.author("line__item", PERSON)).rejects.toMatchObject({ code: "invalid_name" });
  });

  test("a twin, in any key order, is the version that exists", async () => {
    const store = await open();
    const reversed = (schema) => Object.fromEntries(Object.entries(schema).reverse());
    await publish(store, "person", PERSON);
    await store.author("person", PERSON_RENAMED);

    expect((await store.author("person", reversed(PERSON))).version).toBe(1);
    expect((await store.author("person", reversed(PERSON_RENAMED))).version).toBe(2);
    expect((await store.author("person", PERSON_RENAMED, { migration: RENAME })).version).toBe(3);
  });

  test("a base is never a draft, and activation swaps only on its base", async () => {
    const store = await open();
    await publish(store, "person", PERSON);
    await store.author("person", PERSON_WITH_AGE);
    await store.author("person", objectOf({ name: text, city: text }));
    await store.activate("person", 3);

    expect((await store.list()).map(({ base }) => base)).toEqual([null, 1, 1]);
    await expect(store.activate("person", 2)).rejects.toMatchObject({ code: "version_conflict" });
  });

  test("activating the active version does nothing", async () => {
    const store = await open();
    await publish(store, "person", PERSON);
    const before = [await store.list(), await store.log()];

    expect(await store.activate("person", 1)).toMatchObject({ changed: false });
    expect([await store.list(), await store.log()]).toEqual(before);
  });

  test("an unknown name or version is an error that lists the known ones", async () => {
    const store = await open();
    await publish(store, "person", PERSON);

    await expect(store.deactivate("persno")).rejects.toMatchObject({
      code: "unknown_type",
      message: expect.stringContaining("person"),
    });
    await expect(store.outputType("person", 7)).rejects.toMatchObject({
      code: "unknown_version",
      message: expect.stringContaining("v1"),
    });
  });

  test("the log tells every change of status or setting", async () => {
    const store = await open();
    await publish(store, "person", PERSON, { reason: "first" });
    await publish(store, "other", PERSON);
    await store.configure({ review: "always" });
    await store.deactivate("person", { reason: "retired" });

    expect((await store.log("person")).map(({ event, reason }) => [event, reason])).toEqual([
      ["authored", "first"],
      ["activated", "first"],
      ["configured", ""],
      ["deactivated", "retired"],
    ]);
  });

  test("a name's settings override the store's, and every process sees them", async () => {
    const location = await makeLocation();
    await storeAt(location).configure({ compatibility: "full", review: "breaking" });
    await storeAt(location).configure({ review: "always" }, "person");
    const store = storeAt(location);

    expect(await store.settings("person")).toEqual({
      compatibility: "full",
      review: "always",
      frozen: false,
    });
    expect(await store.settings("constructor")).toEqual({
      compatibility: "full",
      review: "breaking",
      frozen: false,
    });
    await expect(store.configure({ review: "sometimes" })).rejects.toMatchObject({ code: "invalid_option" });
  });

  test("an output type is a Standard Schema", async () => {
    const { "~standard": standard } = await (await open()).author("person", PERSON);

    expect(standard.validate({ name: "Ada" })).toEqual({ value: { name: "Ada" } });
    expect(standard.validate({ name: 1 })).toMatchObject({ issues: [{ path: ["name"] }] });
    expect(standard.jsonSchema.input({ target: "draft-2020-12" })).toEqual(PERSON);
    expect(standard.jsonSchema.output({ target: "draft-07" })).toMatchObject({ required: ["name"] });
  });

  test("a reason that is not text never reaches the manifest", async () => {
    const store = await open();
    await publish(store, "person", PERSON, { reason: null });
    await publish(store, "person", PERSON_WITH_AGE);
    const reason = { why: 5 };

    for (const call of [
      () => store.author("pet", PERSON, { reason }),
      () => store.activate("person", 1, { reason }),
      () => store.rollback("person", { reason }),
      () => store.deactivate("person", { reason }),
      () => store.addRecord("person", { name: "Ada" }, { source: reason }),
    ])
      await expect(call()).rejects.toMatchObject({ code: "invalid_option" });
    expect(await statusesOf(store)).toEqual(["person v1 inactive", "person v2 active"]);
  });

  test("the active schema can be changed in place into the next version", async () => {
    const store = await open();
    await publish(store, "person", PERSON);
    const { jsonSchema } = await store.activeOutputType();
    jsonSchema.properties.city = text;

    expect((await store.author("person", jsonSchema)).version).toBe(2);
    expect((await store.activeOutputType()).jsonSchema).toEqual(PERSON);
  });
}
