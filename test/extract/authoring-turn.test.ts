import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { extract } from "gedanken";
import { expect, test } from "vitest";
import { folderStore } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const COUNT = 24;

async function extractTogether(documentAt) {
  const { store } = folderStore();
  const inbox = temporaryFolder();
  for (let index = 0; index < COUNT; index++)
    writeFileSync(join(inbox, `${index}.json`), JSON.stringify(documentAt(index)));
  const result = await extract(inbox, { store, concurrency: COUNT });
  expect(result).toMatchObject({ recorded: COUNT, failed: [] });
  return { requests: result.usage.requests, versions: await store.list() };
}

test("documents that each want a field of their own leave no dead drafts, and cost a few requests each", async () => {
  const { requests, versions } = await extractTogether((index) => ({
    order: "A",
    customer: "B",
    total: 1,
    paid: true,
    [`note_${index}`]: "x",
  }));

  expect(versions.filter(({ status }) => status === "draft").length).toBeLessThan(COUNT);
  expect(requests).toBeLessThanOrEqual(4 * COUNT);
});

test("so do documents that are each of a new kind", async () => {
  const word = (index, field) =>
    String.fromCharCode(97 + (index % 26), 97 + Math.floor(index / 26), 120, 97 + field);
  const { requests } = await extractTogether((index) => ({
    [word(index, 0)]: 1,
    [word(index, 1)]: 2,
    [word(index, 2)]: 3,
  }));

  expect(requests).toBeLessThanOrEqual(6 * COUNT);
});
