import { expect, test } from "vitest";
import { coreOf } from "../../../src/store/core.js";
import { noteFailures, openFailures } from "../../../src/store/records/failures.js";
import { number, objectOf, PERSON, PERSON_RENAMED, RENAME, text } from "../../support/schemas.js";
import { dataOf, publish, recordsOf, saveDocument, storeAt } from "../../support/store.js";

export function recordsContract(makeLocation) {
  async function withPerson() {
    const store = storeAt(await makeLocation());
    await publish(store, "person", PERSON);
    return store;
  }

  test("records come back in order, exactly as they were given", async () => {
    const store = await withPerson();
    const names = ["Ada", "line\nbreak \u2028", "\u0000 \ud800", "x".repeat(300_000)];
    for (const name of names) await store.addRecord("person", { name }, { source: "a.csv" });

    expect(await recordsOf(store, "person")).toMatchObject(
      names.map((name) => ({ data: { name }, version: 1, source: "a.csv" })),
    );
  });

  test("a record that does not fit, or is not JSON, is refused", async () => {
    const store = await withPerson();
    await publish(store, "anything", { type: "object" });

    await expect(store.addRecord("person", { name: 1 })).rejects.toMatchObject({
      code: "invalid_record",
      issues: [{ path: "/name" }],
    });
    for (const value of [NaN, 1n, new Map()]) {
      await expect(store.addRecord("anything", { value })).rejects.toMatchObject({ code: "invalid_record" });
    }
    expect([...(await dataOf(store, "person")), ...(await dataOf(store, "anything"))]).toEqual([]);
  });

  test("with no active version, nothing is added and the last active one reads", async () => {
    const store = await withPerson();
    await store.addRecord("person", { name: "Ada" });
    await store.deactivate("person");

    await expect(store.addRecord("person", { name: "Alan" })).rejects.toMatchObject({
      code: "no_active_version",
    });
    expect(await dataOf(store, "person")).toEqual([{ name: "Ada" }]);
    await expect(publish(store, "person", PERSON_RENAMED)).rejects.toMatchObject({
      code: "records_would_break",
    });
  });

  test("records are read through a chain of migrations, and keep their version", async () => {
    const store = await withPerson();
    await store.addRecord("person", { name: "Ada" });
    await publish(store, "person", PERSON_RENAMED, { migration: RENAME });
    await store.addRecord("person", { full_name: "Alan" });
    await publish(
      store,
      "person",
      objectOf({ full_name: { type: "array", items: text }, rank: number }, ["full_name", "rank"]),
      {
        migration: [
          { op: "wrap", path: "/full_name" },
          { op: "default", path: "/rank", value: 0 },
        ],
      },
    );

    expect(await recordsOf(store, "person")).toMatchObject([
      { version: 1, data: { full_name: ["Ada"], rank: 0 } },
      { version: 2, data: { full_name: ["Alan"], rank: 0 } },
    ]);
  });

  test("a document is recorded once, and a changed one supersedes its record under any name", async () => {
    const store = await withPerson();
    await publish(store, "pet", PERSON);
    const record = (name, hash) => saveDocument(store, "a.txt", hash, name, [{ name: hash }]);

    await Promise.all([record("person", "one"), record("person", "one")]);
    expect(await dataOf(store, "person")).toEqual([{ name: "one" }]);
    await record("pet", "two");
    expect([await dataOf(store, "person"), await dataOf(store, "pet")]).toEqual([[], [{ name: "two" }]]);
    await record("person", "one");
    expect([await dataOf(store, "person"), await dataOf(store, "pet")]).toEqual([[{ name: "one" }], []]);
  });

  test("a failure stays open until its source is recorded or cleared", async () => {
    const store = await withPerson();
    const core = coreOf(store);
    for (const source of ["a", "b", "c", "c"]) await noteFailures(core, [{ source, reason: "bad" }]);
    await saveDocument(store, "a", "h", "person", [{ name: "Ada" }]);
    await noteFailures(core, [{ source: "b", reason: null }]);

    expect(await openFailures(core)).toMatchObject([{ source: "c", reason: "bad" }]);
  });

  test("a record is stored as it was at the call, whatever becomes of the object", async () => {
    const store = await withPerson();
    const row = { name: "" };

    await Promise.all(["Ada", "Alan"].map((name) => store.addRecord("person", Object.assign(row, { name }))));

    expect(new Set(await dataOf(store, "person"))).toEqual(new Set([{ name: "Ada" }, { name: "Alan" }]));
  });
}
