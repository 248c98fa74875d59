import { expect, test } from "vitest";
import { node, ROOT } from "../../support/cli.js";
import { objectOf, PERSON, PERSON_RENAMED, PERSON_WITH_AGE, RENAME, text } from "../../support/schemas.js";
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

const NAME_LONG = objectOf({ name: { ...text, minLength: 4 } }, ["name"]);

export function racesContract(makeLocation, { isShared }) {
  async function twoHandles() {
    const location = await makeLocation();
    const [store, other] = [storeAt(location), storeAt(location)];
    await publish(store, "person", PERSON);
    return { location, store, other };
  }
  /** A reply that is given once `work` has happened behind the run's back. */
  const after = (work, next) => async () => {
    await work();
    return next;
  };

  test("of a record and a change that would break it, only one gets in", async () => {
    const { store, other } = await twoHandles();
    await store.author("person", NAME_LONG);

    const outcomes = await Promise.allSettled([
      store.activate("person", 2),
      other.addRecord("person", { name: "Ada" }),
    ]);

    expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect((await recordsOf(store, "person")).filter(({ issues }) => issues)).toEqual([]);
  });

  test("a run that began on the older version has its answer migrated", async () => {
    const { store, other } = await twoHandles();
    const rename = () => publish(other, "person", PERSON_RENAMED, { migration: RENAME });

    await runScript(store, [after(rename, reply(answerCall("person", { name: "Ada" })))], { record: true })
      .result;

    expect(await recordsOf(store, "person")).toMatchObject([{ version: 1, data: { full_name: "Ada" } }]);
  });

  test("if that answer does not fit the new version, the run answers again at no cost", async () => {
    const { store, other } = await twoHandles();
    const { result, feedback } = runScript(
      store,
      [
        after(() => publish(other, "person", NAME_LONG), reply(answerCall("person", { name: "Ada" }))),
        reply(answerCall("person", { name: "Ada L." })),
      ],
      { record: true, maxRetries: 0 },
    );

    expect((await result).outputType.version).toBe(2);
    expect(feedback(0)).toContain('"minLength":4');
    expect(await dataOf(store, "person")).toEqual([{ name: "Ada L." }]);
  });

  test("a whole schema that is overtaken is united with what won, with no request", async () => {
    const { store, other } = await twoHandles();
    const answer = answerCall("person", { name: "Ada", city: "London" });
    const { result } = runScript(store, [
      reply(authorCall("person", objectOf({ name: text, city: text }))),
      after(() => publish(other, "person", PERSON_WITH_AGE), reply(answer)),
    ]);

    expect(Object.keys((await result).outputType.jsonSchema.properties)).toEqual(["name", "age", "city"]);
    expect(await statusesOf(store)).toEqual(["person v1 inactive", "person v3 inactive", "person v4 active"]);
  });

  test("a run whose draft contradicts what won is shown that, and its draft leaves nothing", async () => {
    const { store, other } = await twoHandles();
    const { result, feedback } = runScript(
      store,
      [
        reply(authorCall("person", objectOf({ name: text, age: text }))),
        after(
          () => publish(other, "person", PERSON_WITH_AGE),
          reply(answerCall("person", { name: "Ada", age: "old" })),
        ),
        reply(answerCall("person", { name: "Ada" })),
      ],
      { maxRetries: 0 },
    );
    await result;

    expect(feedback(1)).toMatch(/person v3.*"age"/s);
    expect(await statusesOf(store)).toEqual(["person v1 inactive", "person v3 active"]);
    expect((await store.log()).map(({ version }) => version)).not.toContain(2);
  });

  test("an answer sent with a change that lost its race does not end the run, though it fits what won", async () => {
    const { store, other } = await twoHandles();
    const answer = answerCall("person", { name: "Ada" });
    const withCity = ({ properties }) =>
      authorCall("person", objectOf({ ...properties, city: text }, ["name"]));

    await runScript(
      store,
      [
        after(() => publish(other, "person", PERSON_WITH_AGE), reply(withCity(PERSON), answer)),
        reply(withCity(PERSON_WITH_AGE), answer),
      ],
      { maxRetries: 0 },
    ).result;

    expect(Object.keys((await store.activeOutputType()).jsonSchema.properties)).toEqual([
      "name",
      "age",
      "city",
    ]);
  });

  test("a run that would add a name first hears of the names that others added meanwhile", async () => {
    const { store, other } = await twoHandles();
    const answer = answerCall("pet", { name: "Rex" });
    const { result, feedback } = runScript(
      store,
      [
        after(() => publish(other, "animal", PERSON), reply(authorCall("pet", PERSON), answer)),
        reply(answer),
      ],
      { maxRetries: 0 },
    );

    expect((await result).outputType.name).toBe("pet");
    expect(feedback(0)).toContain("another run added animal");
  });

  test.runIf(isShared)(
    "eight agents in eight processes each add a field, and all eight go live",
    async () => {
      const { location, store } = await twoHandles();
      const fields = Array.from({ length: 8 }, (_, index) => `field_${index}`);

      const runs = await Promise.all(
        fields.map((field) => node([`${ROOT}test/store/contract/add-field.js`, location, field, "8"])),
      );

      expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(fields.map(() => [0, ""]));
      expect(Object.keys((await store.activeOutputType()).jsonSchema.properties).sort()).toEqual([
        ...fields,
        "name",
      ]);
      const versions = await store.list();
      expect(versions.filter(({ status }) => status !== "draft")).toHaveLength(9);
      expect(new Set(versions.map(({ hash }) => hash)).size).toBe(versions.length);
    },
  );
}
