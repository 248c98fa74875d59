import { expect, test } from "vitest";
import {
  checkStore,
  compactStore,
  coreOf,
  noteFailures,
  readText,
  savePart,
} from "../../../src/store/index.js";
import { objectOf, PERSON, text } from "../../support/schemas.js";
import {
  dataOf,
  everythingIn,
  publish,
  recordsOf,
  saveDocument,
  statusesOf,
  storeAt,
} from "../../support/store.js";

export function erasureContract(makeLocation) {
  async function withPerson(schema = PERSON, options?) {
    const location = await makeLocation();
    const store = storeAt(location);
    await publish(store, "person", schema, options);
    return { store, stored: () => everythingIn(store, location) };
  }

  test("an erasure leaves no byte of the record, its earlier states, its corrections or its text", async () => {
    const { store, stored } = await withPerson();
    await saveDocument(store, "other.txt", "other", "person", [{ name: "Alan" }]);
    const [id] = await saveDocument(store, "SECRET.txt", "one", "person", [{ name: "SECRET" }]);
    await noteFailures(coreOf(store), [{ source: "SECRET.txt", reason: "It says SECRET." }]);
    await savePart(coreOf(store), { hash: "two", source: "two.txt" }, "1", "SECRET part");
    await saveDocument(store, "SECRET.txt", "two", "person", [{ name: "SECRET 2" }]);
    await store.correctRecord(id, { "/name": "SECRET 3" }, { reason: "SECRET" });
    await expect(publish(store, "person", objectOf({ name: { ...text, maxLength: 4 } }))).rejects.toThrow(
      /would break/,
    );
    expect(await stored()).toContain("SECRET");

    expect(await store.eraseRecord(id)).toEqual({ id, copies: [], related: [], quotedIn: [] });

    expect(await stored()).not.toContain("SECRET");
    expect(await store.record(id)).toBeUndefined();
    expect(await readText(coreOf(store), { id: "", hash: "other" })).toContain("Alan");
    for (const hash of ["one", "two"])
      await saveDocument(store, "renamed.txt", hash, "person", [{ name: "SECRET" }]);
    expect(await dataOf(store, "person")).toEqual([{ name: "Alan" }]);
    await expect(store.eraseRecord(id)).rejects.toMatchObject({ code: "unknown_record" });
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
  });

  test("the document's other records stay, with their ids and corrections", async () => {
    const { store, stored } = await withPerson();
    const [gone, kept] = await saveDocument(store, "a.txt", "one", "person", [
      { name: "SECRET" },
      { name: "Alan" },
    ]);
    await store.correctRecord(kept, { "/name": "Alan Turing" });

    await store.eraseRecord(gone);

    expect(await recordsOf(store, "person")).toMatchObject([{ id: kept, data: { name: "Alan Turing" } }]);
    expect(await stored()).not.toContain("SECRET");
  });

  test("it says where a value is still quoted", async () => {
    const schema = objectOf({ name: { ...text, description: "Such as Ada Lovelace." } });
    const { store } = await withPerson(schema, { reason: "For Ada Lovelace." });
    await store.addRecord("person", { name: "Ada Lovelace" });
    const [{ id }] = await recordsOf(store, "person");

    expect((await store.eraseRecord(id)).quotedIn).toEqual(
      expect.arrayContaining(["schemas/person.v1.json", "log.jsonl"]),
    );
  });

  test("a key makes a second record harmless, even after an erasure, and belongs to its type", async () => {
    const { store } = await withPerson();
    await publish(store, "pet", PERSON);
    const add = (name) => store.addRecord(name, { name: "Ada" }, { key: "k" });

    await Promise.all([add("person"), add("person"), add("pet")]);
    const [first, ...others] = await recordsOf(store, "person");
    await store.eraseRecord(first.id);
    await add("person");

    expect([others, await dataOf(store, "person"), await dataOf(store, "pet")]).toEqual([
      [],
      [],
      [{ name: "Ada" }],
    ]);
  });

  test("no text is kept when keepText is off", async () => {
    const { store } = await withPerson();
    await store.configure({ keepText: false });
    await saveDocument(store, "a.txt", "one", "person", [{ name: "Ada" }]);

    expect(await readText(coreOf(store), { id: "", hash: "one" })).toBeUndefined();
  });

  test("compaction drops superseded lines and unused drafts, changes no record, and frees no number", async () => {
    const { store, stored } = await withPerson();
    await saveDocument(store, "a.txt", "one", "person", [{ name: "OLD" }]);
    const [id] = await saveDocument(store, "a.txt", "two", "person", [{ name: "Ada" }]);
    for (const name of ["OLD fix", "Ada Lovelace"]) await store.correctRecord(id, { "/name": name });
    await store.author("person", objectOf({ name: text, unused: text }));
    const before = await recordsOf(store, "person");

    expect(await compactStore(coreOf(store))).toEqual({ lines: 2, drafts: [{ name: "person", version: 2 }] });

    expect(await recordsOf(store, "person")).toEqual(before);
    expect(await stored()).not.toContain("OLD");
    expect(await readText(coreOf(store), { id: "", hash: "two" })).toContain("Ada");
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
    expect(await saveDocument(store, "a.txt", "three", "person", [{ name: "Ada King" }])).toEqual([id]);
    await store.author("person", objectOf({ name: text, other: text }));
    expect(await statusesOf(store)).toEqual(["person v1 active", "person v3 draft"]);
  });
}
