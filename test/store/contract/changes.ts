import { expect, test } from "vitest";
import { coreOf, listCandidates, promoteCandidate, rejectDraft } from "../../../src/store/index.js";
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
  addField,
  answerCall,
  authorCall,
  changeCall,
  dataOf,
  publish,
  recordsOf,
  reply,
  runScript,
  statusesOf,
  storeAt,
} from "../../support/store.js";

const ADA = answerCall("person", { name: "Ada" });
const withField = (key, value = "x", schema?) =>
  reply(changeCall("person", addField(key, schema)), answerCall("person", { name: "Ada", [key]: value }));
const fieldsOf = async (store) =>
  Object.keys((await store.activeOutputType("person")).jsonSchema.properties).sort();
const pendingIn = async (store) =>
  (await store.list()).filter(({ awaitingReview }) => awaitingReview).map(({ version }) => version);
const record = (store, ...replies) => runScript(store, replies, { record: true });
const after = (work, next) => async () => {
  await work();
  return next;
};

export function changesContract(makeLocation) {
  async function withPerson(settings?) {
    const location = await makeLocation();
    const store = storeAt(location);
    await publish(store, "person", PERSON);
    if (settings) await store.configure(settings);
    return { store, location };
  }

  /** Starts a run for each field, and lets none reply before all have been asked. */
  function race(stores, fields, options?) {
    let open;
    let asked = 0;
    const allAsked = new Promise((resolve) => (open = resolve));
    const replier = (field) => async () => {
      if (++asked === fields.length) open();
      await allAsked;
      return withField(field);
    };
    return Promise.all(
      fields.map(
        (field, index) =>
          runScript(stores[index % stores.length], [replier(field)], { record: true, ...options }).result,
      ),
    );
  }
  const FIELDS = Array.from({ length: 8 }, (_, index) => `field_${index}`);

  test("eight runs that add eight fields at once need eight requests, and leave no draft", async () => {
    const { store, location } = await withPerson();
    const verified = new Set();
    const check = ({ outputType }) => ({ passed: verified.add(outputType.source).size > 0 });

    await race([store, storeAt(location)], FIELDS, { verifiers: [{ name: "sees", check }], maxRetries: 0 });

    expect(await fieldsOf(store)).toEqual([...FIELDS, "name"]);
    expect(await dataOf(store, "person")).toHaveLength(8);
    const versions = await store.list();
    expect(versions.map(({ status }) => status)).toEqual([...Array(8).fill("inactive"), "active"]);
    for (const { version } of versions.slice(1))
      expect(verified).toContain((await store.outputType("person", version)).source);
  });

  test("eight runs that add the same field make one version", async () => {
    const { store } = await withPerson();

    await race(
      [store],
      FIELDS.map(() => "city"),
    );

    expect(await statusesOf(store)).toEqual(["person v1 inactive", "person v2 active"]);
  });

  test("a rename carries its own migration, and the result of a change is one line", async () => {
    const { store } = await withPerson();
    await store.addRecord("person", { name: "Ada" });

    const { result, feedback } = record(
      store,
      reply(changeCall("person", { op: "rename", path: "/name", to: "full_name" })),
      reply(changeCall("person", addField("age", number))),
      reply(answerCall("person", { full_name: "Alan", age: 41 })),
    );
    await result;

    expect(feedback(0)).toBe(
      "person v2 is now your output type. It goes live once an answer passes under it.",
    );
    expect(await dataOf(store, "person")).toEqual([{ full_name: "Ada" }, { full_name: "Alan", age: 41 }]);
  });

  test("a real conflict goes back with both sides, and holds back the answer that came with it", async () => {
    const { store } = await withPerson();
    const rival = () => publish(store, "person", PERSON_WITH_AGE);

    const { result, feedback } = record(
      store,
      after(rival, reply(changeCall("person", addField("age")), ADA)),
      reply(ADA),
    );
    await result;

    expect(feedback(0)).toMatch(/"number".*"string".*was not used/s);
    expect(await dataOf(store, "person")).toHaveLength(1);
  });

  test("a change is not applied unseen over another's rename", async () => {
    const { store } = await withPerson();
    const rename = () => publish(store, "person", PERSON_RENAMED, { migration: RENAME });

    const { result, feedback } = record(
      store,
      after(rename, withField("city")),
      reply(answerCall("person", { full_name: "Ada" })),
    );
    await result;

    expect(feedback(0)).toMatch(/moved or converted fields.*"full_name"/s);
  });

  test.each([
    ["changes", (key) => withField(key)],
    [
      "whole schemas that know nothing of each other",
      (key) =>
        reply(
          authorCall("person", objectOf({ name: text, [key]: text }, ["name"])),
          answerCall("person", { name: "Ada", [key]: "x" }),
        ),
    ],
  ])(
    "under review, %s extend one pending draft, which releases every held answer",
    async (_title, replyFor) => {
      const { store } = await withPerson({ review: "always" });

      for (const key of ["a", "b", "c"])
        expect((await record(store, replyFor(key)).result).awaitingReview).toBe(true);
      const needsPending = await record(store, reply(answerCall("person", { name: "Ada", b: "y" }))).result;
      const fitsActive = await record(store, reply(ADA)).result;

      expect([needsPending.awaitingReview, fitsActive.awaitingReview]).toEqual([true, false]);
      expect(await pendingIn(store)).toEqual([4]);
      expect(await dataOf(store, "person")).toHaveLength(1);
      await store.activate("person", 4);
      expect(await fieldsOf(store)).toEqual(["a", "b", "c", "name"]);
      expect(await dataOf(store, "person")).toHaveLength(5);
    },
  );

  test("runs that race under review also end in one pending draft", async () => {
    const { store } = await withPerson({ review: "always" });

    await race([store], FIELDS);

    const pending = await pendingIn(store);
    expect(pending).toHaveLength(1);
    await store.activate("person", pending[0]);
    expect(await dataOf(store, "person")).toHaveLength(8);
  });

  test("a type's first version is extended under review too", async () => {
    const store = storeAt(await makeLocation());
    await store.configure({ review: "always" });

    for (const key of ["a", "b"])
      await record(
        store,
        reply(authorCall("note", objectOf({ [key]: text }, [key])), answerCall("note", { [key]: "x" })),
      ).result;

    expect(await pendingIn(store)).toEqual([2]);
    await store.activate("note", 2);
    expect(await dataOf(store, "note")).toEqual(expect.arrayContaining([{ a: "x" }, { b: "x" }]));
  });

  test("an added field does not carry a pending breaking change past its review", async () => {
    const { store } = await withPerson({ review: "breaking" });
    const nameless = answerCall("person", {});
    await record(
      store,
      reply(nameless),
      reply(changeCall("person", { op: "make_optional", path: "/name" }), nameless),
    ).result;

    expect((await record(store, withField("city")).result).awaitingReview).toBe(true);
    expect((await store.list()).map(({ loosened }) => loosened)).toEqual([undefined, true, undefined]);
  });

  test("a version that only adds a field is not loosened, whatever was added meanwhile", async () => {
    const { store } = await withPerson({ review: "breaking" });
    const answer = answerCall("person", { name: "Ada", city: "London" });
    const widen = () => publish(store, "person", objectOf({ name: text, age: number }));

    const result = await record(
      store,
      reply(answer),
      after(widen, reply(changeCall("person", addField("city")), answer)),
    ).result;

    expect(result.awaitingReview).toBe(false);
    expect((await store.list()).filter(({ loosened }) => loosened)).toEqual([]);
  });

  test("an agent cannot bring back what a person rejected, alone or beside another change", async () => {
    const { store } = await withPerson({ review: "always" });
    await record(store, withField("salary")).result;
    await rejectDraft(coreOf(store), "person", { reason: "Not ours to keep." });

    const { result, feedback, model } = record(
      store,
      withField("salary"),
      reply(changeCall("person", addField("city"), addField("salary"))),
      withField("city"),
    );
    await result;

    for (const told of [model.requests[0].prompt, feedback(0), feedback(1)])
      expect(told).toContain("Not ours to keep.");
    expect(await pendingIn(store)).toEqual([3]);
  });

  test("an agent cannot revive a type that a person deactivated, even with a draft from before", async () => {
    const { store } = await withPerson();
    const retire = () => store.deactivate("person", { reason: "Moved to the CRM." });

    const { result, feedback } = runScript(
      store,
      [
        reply(authorCall("person", PERSON_WITH_AGE)),
        after(retire, reply(ADA)),
        reply(authorCall("person", PERSON)),
        reply(ADA),
        "I cannot.",
      ],
      { allowText: true },
    );
    await result;

    for (const index of [1, 2, 3])
      expect(feedback(index)).toContain('A person deactivated person, saying "Moved to the CRM."');
    expect(await statusesOf(store)).toEqual(["person v1 inactive"]);
  });

  test("the gate says when it had no records to judge by", async () => {
    const { store } = await withPerson();
    const activate = async (schema) =>
      store.activate("person", (await store.author("person", schema)).version);

    expect(await activate(PERSON_WITH_AGE)).not.toHaveProperty("unjudged");
    expect(await activate(PERSON)).toMatchObject({ unjudged: true });
    expect((await store.log()).at(-1)).toMatchObject({ event: "activated", unjudged: true });
    await store.addRecord("person", { name: "Grace" });
    expect(await activate(objectOf({ name: { ...text, minLength: 4 } }, ["name"]))).not.toHaveProperty(
      "unjudged",
    );
  });

  test("with promoteAfter, a fact is kept in extras however the model sends it, until it earns its field", async () => {
    const { store } = await withPerson({ promoteAfter: 4 });
    const city = { type: "string", description: "Where they live." };

    await record(store, reply(answerCall("person", { name: "Ada", city: "London", pet: "cat" }))).result;
    await record(store, reply(answerCall("person", { name: "Ada" }, { extras: { city: "Paris" } }))).result;
    const whole = authorCall("person", objectOf({ name: text, city }, ["name"]));
    const third = record(store, reply(whole, answerCall("person", { name: "Ada", city: "Rome" })));
    await third.result;

    expect(third.model.requests[0].prompt).toContain('["city","pet"]');
    expect(await statusesOf(store)).toEqual(["person v1 active"]);
    expect(await listCandidates(coreOf(store), "person")).toMatchObject([
      { key: "city", count: 3, examples: ["London", "Paris", "Rome"] },
      { key: "pet", count: 1 },
    ]);
    const ids = (await recordsOf(store, "person")).map(({ id }) => id);

    await record(store, withField("city", "Oslo", city)).result;

    expect((await store.activeOutputType()).jsonSchema.properties).toEqual({ name: text, city });
    const records = await recordsOf(store, "person");
    expect(records.map(({ data, extras }) => [data.city, extras])).toEqual([
      ["London", { pet: "cat" }],
      ["Paris", undefined],
      ["Rome", undefined],
      ["Oslo", undefined],
    ]);
    expect(records.slice(0, 3).map(({ id }) => id)).toEqual(ids);
  });

  test("runs that race past promoteAfter make one version, and every record gets its value", async () => {
    const { store } = await withPerson({ promoteAfter: 3 });

    await race(
      [store],
      FIELDS.map(() => "city"),
    );

    expect(await statusesOf(store)).toEqual(["person v1 inactive", "person v2 active"]);
    expect(await dataOf(store, "person")).toEqual(FIELDS.map(() => ({ name: "Ada", city: "x" })));
  });

  test("a promotion that a verifier refuses leaves the facts in extras, and a person can promote one", async () => {
    const { store } = await withPerson({ promoteAfter: 1 });
    const verifiers = [
      { name: "first_only", check: ({ outputType }) => ({ passed: outputType.version === 1 }) },
    ];

    await runScript(store, [withField("age", 36, number)], { record: true, verifiers }).result;
    expect(await recordsOf(store, "person")).toMatchObject([{ version: 1, extras: { age: 36 } }]);

    await expect(promoteCandidate(coreOf(store), "person", "aeg")).rejects.toThrow("Choose one of: age");
    await promoteCandidate(coreOf(store), "person", "age");
    expect(await dataOf(store, "person")).toEqual([{ name: "Ada", age: 36 }]);
  });
}
