import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkStore, coreOf, openFailures, readText } from "../../../src/store/index.js";
import { node, ROOT } from "../../support/cli.js";
import { objectOf, PERSON, text } from "../../support/schemas.js";
import { everythingIn, folderStore, publish, recordsOf, saveDocument, storeAt } from "../../support/store.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

/** Runs the operation on a fresh copy of the store for each of its steps, killed there, and once to its end. */
async function atEveryStep(original, operation, inspect) {
  for (let step = 1; ; step++) {
    const folder = join(temporaryFolder(), "store");
    cpSync(original, folder, { recursive: true });
    const { status, stderr } = await node([
      `${ROOT}test/store/files/kill-at-step.js`,
      folder,
      String(step),
      ...operation,
    ]);
    expect(stderr).toBe("");
    const store = storeAt(folder);
    const afterKill = await inspect(store);
    expect((await checkStore(coreOf(store))).findings, `step ${step}`).toEqual([]);

    await store.configure({ review: "breaking" });
    expect(await inspect(store, folder), `step ${step}`).toEqual(afterKill);
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
    expect(readdirSync(join(folder, "records")).sort()).toEqual(["_journal.jsonl", "_texts.jsonl"]);
    if (status === 0) return expect(step).toBeGreaterThan(3);
  }
}

async function withHistory() {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  await saveDocument(store, "b.txt", "other", "person", [{ name: "Alan" }]);
  await saveDocument(store, "a.txt", "one", "person", [{ name: "SECRET" }]);
  const [id] = await saveDocument(store, "a.txt", "two", "person", [{ name: "SECRET too" }]);
  await store.author("person", objectOf({ name: text, unused: text }));
  return { folder, id, records: await recordsOf(store, "person") };
}

test("the upgrade from format 1 loses nothing and changes no id, wherever it is killed", async () => {
  const original = `${ROOT}test/fixtures/format-1/store`;
  const records = await recordsOf(storeAt(original), "person");

  await atEveryStep(original, ["upgrade"], async (store) => {
    expect(await recordsOf(store, "person")).toEqual(records);
    expect(await openFailures(coreOf(store))).toMatchObject([{ source: "scan.pdf" }]);
  });
});

test("an erasure happens whole or not at all", async () => {
  const { folder: original, id, records } = await withHistory();

  await atEveryStep(original, ["erase", id], async (store, folder) => {
    const isErased = (await store.record(id)) === undefined;
    expect(await recordsOf(store, "person")).toEqual(isErased ? records.slice(0, 1) : records);
    expect(await readText(coreOf(store), { id: "", hash: "two" })).toBe(
      isErased ? undefined : '[{"name":"SECRET too"}]',
    );
    if (folder) expect((await everythingIn(store, folder)).includes("SECRET")).toBe(!isErased);
    return isErased;
  });
});

test.each(["compact", "author"])(
  "a killed %s leaves every record, and nothing to repair",
  async (operation) => {
    const { folder, records } = await withHistory();

    await atEveryStep(folder, [operation], async (store) => {
      expect(await recordsOf(store, "person")).toEqual(records);
    });
  },
);
