import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, DynamicOutput, openSessions, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkStore } from "../../src/store/upkeep/check-store.js";
import { coreOf } from "../../src/store/core.js";
import { openFailures } from "../../src/store/records/failures.js";
import { ROOT } from "../support/cli.js";
import { describePostgres, sql, useCluster } from "../support/postgres.js";
import { answerCall, everythingIn, recordsOf, reply, statusesOf, storeAt } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const FIXTURE = `${ROOT}test/fixtures/format-1`;

describe("format 1 in folders", () => {
  function restore() {
    const folder = temporaryFolder();
    cpSync(FIXTURE, folder, { recursive: true });
    return { store: join(folder, "store"), sessions: join(folder, "sessions") };
  }

  opensWhole(restore);

  test("its hand edit still judges answers", async () => {
    const { validate } = await storeAt(restore().store).activeOutputType("person");

    expect(validate({ full_name: "Ada" })).toMatchObject({ issues: [{ message: "Give the whole name" }] });
  });
});

describePostgres("format 1 in Postgres", () => {
  const cluster = useCluster();

  async function restore() {
    const url = await cluster.createDatabase();
    await sql(url, readFileSync(`${FIXTURE}/postgres.sql`, "utf8"));
    return { store: url, sessions: url };
  }

  opensWhole(restore);

  test("an upgrade that is cut off at its last step leaves format 1", async () => {
    const url = (await restore()).store;
    const store = storeAt(url);
    const [untouched, records] = [await everythingIn(store, url), await recordsOf(store, "person")];
    await sql(url, "create view public.obstacle as select from gedanken.failures");

    await expect(store.configure({ frozen: true })).rejects.toThrow(/depend/);
    expect(await everythingIn(store, url)).toBe(untouched);
    await sql(url, "drop view public.obstacle");
    await store.configure({ frozen: true });
    expect(await recordsOf(store, "person")).toEqual(records);
  });
});

function opensWhole(restore) {
  test("reading changes nothing, and the first write upgrades it without changing a record or an id", async () => {
    const location = (await restore()).store;
    const store = storeAt(location);
    const untouched = await everythingIn(store, location);
    const records = await recordsOf(store, "person");
    expect(await store.record(records[1].id)).toEqual(records[1]);
    expect(await everythingIn(store, location)).toBe(untouched);

    await store.addRecord("person", { full_name: "Mary Somerville" });

    expect((await recordsOf(storeAt(location), "person")).slice(0, -1)).toEqual(records);
    expect(await openFailures(coreOf(store))).toMatchObject([{ source: "scan.pdf" }]);
    expect(await everythingIn(store, location)).toMatch(/"formatVersion": ?3/);
    await store.eraseRecord(records[1].id);
    expect(await everythingIn(store, location)).not.toContain("Turing");
  });

  test("its versions, settings, log, records and failures are all there", async () => {
    const store = storeAt((await restore()).store);

    expect(await statusesOf(store)).toEqual([
      "note v1 draft",
      "person v1 inactive",
      "person v2 active",
      "person v3 inactive",
    ]);
    expect(await store.settings("person")).toMatchObject({ review: "always" });
    expect(await store.log()).toHaveLength(9);
    expect(
      (await recordsOf(store, "person")).map(({ version, source, data }) => [version, source, data]),
    ).toEqual([
      [1, "ada.txt", { full_name: "Ada Lovelace" }],
      [2, "alan.txt", { full_name: "Alan Turing" }],
      [3, undefined, { full_name: "Grace Hopper" }],
    ]);
    expect(await openFailures(coreOf(store))).toMatchObject([{ source: "scan.pdf" }]);
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
  });

  test("its paused session resumes, with its history, context and draft", async () => {
    const locations = await restore();
    const sessions = openSessions(locations.sessions);
    onTestFinished(() => sessions.close());
    const send = tool({
      name: "send",
      input: { type: "object" },
      requiresApproval: true,
      execute: ({ to }, { context }) => ({ to, ...context }),
    });
    const model = scriptedModel([reply(answerCall("note", { text: "Sent." }))]);
    const capabilities = [new DynamicOutput({ store: storeAt(locations.store) })];
    const [{ id }] = (await sessions.read("desk/1")).paused.pending;

    const result = await new Agent({ name: "clerk", model, sessions, tools: [send], capabilities }).resume({
      session: "desk/1",
      decisions: { [id]: { approved: true } },
    });

    expect(result).toMatchObject({ output: { text: "Sent." }, outputType: { name: "note", version: 1 } });
    expect(model.requests[0].results.at(-1).value).toEqual({ to: "desk", visits: 1 });
    expect(JSON.stringify(model.requests[0].messages)).toContain("Who wrote the first program?");
  });
}
