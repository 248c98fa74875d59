import { expect, test } from "vitest";
import {
  compactStore,
  coreOf,
  countHeldAnswers,
  findRecord,
  takeSnapshot,
} from "../../../src/store/index.js";
import { objectOf, PERSON, text } from "../../support/schemas.js";
import { dataOf, publish, recordsOf, saveDocument, storeAt, saveOutcome } from "../../support/store.js";

const withFields = (...fields) =>
  objectOf(
    { ...PERSON.properties, ...Object.fromEntries(fields.map((field) => [field, text])) },
    PERSON.required,
  );

export function reviewContract(makeLocation) {
  async function withRivals(...fields) {
    const store = storeAt(await makeLocation());
    await publish(store, "person", PERSON);
    const ids = [];
    for (const field of fields) {
      const type = await store.author("person", withFields(field));
      const document = { file: `${field}.txt`, hash: field, reader: 1 };
      ids.push(
        ...(await saveOutcome(coreOf(store), {
          records: [{ type, data: { name: "Ada", [field]: "x" } }],
          document,
        })),
      );
    }
    const held = async () =>
      Object.fromEntries(await countHeldAnswers(await takeSnapshot(coreOf(store)), "person"));
    return { store, ids, held };
  }

  test("answers held under rival drafts become records under any version that they fit", async () => {
    const { store, ids, held } = await withRivals("town", "job", "pet");
    expect([await dataOf(store, "person"), await store.record(ids[0])]).toEqual([[], undefined]);

    await publish(store, "person", withFields("town", "job"));
    expect(await recordsOf(store, "person")).toMatchObject([
      { id: ids[0], data: { town: "x" }, source: "town.txt" },
      { id: ids[1], data: { job: "x" } },
    ]);
    expect((await findRecord(coreOf(store), ids[0])).askedUnder).toBe(2);
    await compactStore(coreOf(store));
    expect(await held()).toEqual({ 4: 1 });

    await publish(store, "person", withFields("town", "job", "pet"));
    expect([(await recordsOf(store, "person")).map(({ id }) => id), await held()]).toEqual([ids, {}]);
  });

  test("an answer whose document has been extracted since is not released over the newer one", async () => {
    const { store } = await withRivals("town");
    await saveDocument(store, "town.txt", "newer", "person", [{ name: "Alan" }]);

    await publish(store, "person", withFields("town", "job"));

    expect(await dataOf(store, "person")).toEqual([{ name: "Alan" }]);
  });

  test("rejected answers are never released, and their documents can be recorded again", async () => {
    const { store, ids, held } = await withRivals("town", "job");

    expect(await store.reject("person", { version: 2, reason: "No." })).toEqual({
      name: "person",
      versions: [2],
      answers: 1,
    });
    expect(await held()).toEqual({ 3: 1 });
    expect(await store.reject("person")).toMatchObject({ versions: [3] });
    await expect(store.reject("person")).rejects.toMatchObject({ code: "nothing_to_reject" });
    await publish(store, "person", withFields("town", "job"));
    expect(await dataOf(store, "person")).toEqual([]);
    expect(await saveDocument(store, "town.txt", "town", "person", [{ name: "Ada" }])).toEqual([ids[0]]);
    expect(await dataOf(store, "person")).toEqual([{ name: "Ada" }]);
  });
}
