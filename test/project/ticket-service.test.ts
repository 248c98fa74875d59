import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ticketService } from "../../examples/ticket-service.js";
import { describePostgres, useCluster } from "../support/postgres.js";
import { objectOf, text } from "../support/schemas.js";
import { answerCall, authorCall, changeCall, publish, recordsOf, reply } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const TICKET = objectOf({ subject: text, contact: text });
const TENANTS = { ada: "acme", bob: "acme", cyd: "globex" };
const ticketOf = (message) => ({ subject: message, contact: `${message.split(" ")[0]}@example.com` });

/** Files the message as it is. It authors the type only when it is told that there is none. */
async function clerk({ messages, results }) {
  await sleep(5);
  const answer = answerCall("ticket", ticketOf(messages[0].content.at(-1).text));
  return results.length === 1 ? reply(authorCall("ticket", TICKET), answer) : reply(answer);
}

function contract(makeStores) {
  async function serve(replier = clerk) {
    const storeFor = await makeStores();
    const model = scriptedModel(replier);
    const server = ticketService(model, storeFor).listen(0, "127.0.0.1");
    await once(server, "listening");
    const stores = { acme: storeFor("acme"), globex: storeFor("globex") };
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(async () => {
      log.mockRestore();
      await once(server.close(), "close");
      await Promise.all(Object.values(stores).map((store) => store.close()));
    });
    async function request(customer, { key, query = "", ...init } = {}) {
      const response = await fetch(`http://127.0.0.1:${server.address().port}/tickets${query}`, {
        headers: { authorization: `Bearer ${customer}-token`, ...(key && { "idempotency-key": key }) },
        ...init,
      });
      const lines = (await response.text())
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      return { status: response.status, lines, last: lines.at(-1) };
    }
    const post = (customer, key, body) => request(customer, { method: "POST", key, body });
    return { model, stores, log, request, post };
  }

  test("a cold burst of deliveries, each sent three times, files each ticket once, for its own customer", async () => {
    const { model, stores, request, post } = await serve();
    const keys = Array.from({ length: 21 }, (_, index) => `mail-${index}`);
    const deliveries = Object.keys(TENANTS).flatMap((customer) => keys.map((key) => [customer, key]));

    const answers = await Promise.all(
      deliveries.map(([customer, key]) =>
        Promise.all([1, 2, 3].map((copy) => post(customer, key, `${customer} ${key} copy ${copy}`))),
      ),
    );

    for (const [index, copies] of answers.entries()) {
      const [first, ...others] = copies
        .map(({ last }) => last)
        .sort((a, b) => Number(!!a.repeat) - Number(!!b.repeat));
      expect(first.ticket.subject).toMatch(`${deliveries[index].join(" ")} copy`);
      expect(first.repeat).toBeUndefined();
      expect(others).toEqual(Array(2).fill({ ...first, repeat: true }));
    }
    for (const [tenant, count] of [
      ["acme", 42],
      ["globex", 21],
    ]) {
      expect(await recordsOf(stores[tenant], "ticket")).toHaveLength(count);
      expect(await stores[tenant].list()).toMatchObject([{ name: "ticket", status: "active" }]);
    }
    for (const sent of model.requests) {
      const customers = [...new Set(JSON.stringify(sent).match(/\b(ada|bob|cyd)\b/g))];
      expect(customers).toHaveLength(1);
      expect(sent.system).toContain(`tickets of ${TENANTS[customers[0]]}.`);
    }
    const first = await request("bob");
    const second = await request("bob", { query: `?after=${first.last.cursor}` });
    expect([first.lines.length, second.lines.length]).toEqual([20, 1]);
    expect([...first.lines, ...second.lines].map(({ ticket }) => ticket.contact)).toEqual(
      Array(21).fill("bob@example.com"),
    );
  });

  test("a ticket streams under its type's name, and a later delivery of it asks no model", async () => {
    const { model, stores, post } = await serve();
    await publish(stores.acme, "ticket", TICKET);

    const { lines, last } = await post("ada", "k", "ada cannot print anything today");
    const again = await post("ada", "k", "ada sends other words");

    expect(lines.length).toBeGreaterThan(3);
    expect(lines.every(({ type }) => type === "ticket")).toBe(true);
    expect(lines.at(-2).draft).toEqual(last.ticket);
    expect(again.lines).toEqual([{ ...last, repeat: true }]);
    expect(model.requests).toHaveLength(1);
  });

  test("an erased ticket does not come back with its key", async () => {
    const { stores, post } = await serve();
    await stores.acme.eraseRecord((await post("ada", "k", "ada was here")).last.id);

    const { lines } = await post("ada", "k", "ada was here");

    expect(lines).toMatchObject([{ erased: true }]);
    expect(JSON.stringify(lines)).not.toContain("was here");
    expect(await recordsOf(stores.acme, "ticket")).toEqual([]);
  });

  test("one customer's message can neither read nor strip another's ticket", async () => {
    const changes = {
      "bob narrow": [
        authorCall("ticket", objectOf({ subject: text, contact: { type: "integer" } })),
        { subject: "s", contact: 1 },
      ],
      "bob strip": [changeCall("ticket", { op: "remove", path: "/contact" }), { subject: "s" }],
    };
    const { model, log, request, post } = await serve((sent) => {
      const [change, data] = changes[sent.messages[0].content.at(-1).text] ?? [];
      return change ? reply(change, answerCall("ticket", data)) : clerk(sent);
    });
    const { last: filed } = await post("ada", "k", "ada has a secret");
    const before = model.requests.length;

    const [narrowed, stripped] = [await post("bob", "1", "bob narrow"), await post("bob", "2", "bob strip")];

    expect(narrowed.last).toEqual({ error: "attempts_exhausted" });
    expect(stripped.last).toMatchObject({ awaitingReview: true });
    const messages = log.mock.calls.map(([error]) => error.message);
    expect(JSON.stringify([narrowed, stripped, model.requests.slice(before), messages])).not.toMatch(
      /\bada\b|secret/,
    );
    expect((await request("ada")).lines).toMatchObject([{ id: filed.id, ticket: filed.ticket }]);
  });

  test("bad requests are refused before any model is asked", async () => {
    const { model, stores, request, post } = await serve();
    await publish(stores.acme, "ticket", TICKET);

    const responses = await Promise.all([
      post("eve", "k", "Hello."),
      post("ada", undefined, "Hello."),
      post("ada", "k", " "),
      post("ada", "k", "x".repeat(20_001)),
      request("ada", { query: "?after=nonsense" }),
    ]);

    expect(responses.map(({ status }) => status)).toEqual([401, 400, 400, 413, 400]);
    expect(model.requests).toEqual([]);
  });
}

describe("the ticket service in folders", () => {
  contract(() => {
    const folder = temporaryFolder();
    return (tenant) => openStore(`${folder}/${tenant}`);
  });
});

describePostgres("the ticket service in Postgres", () => {
  const cluster = useCluster();

  contract(async () => {
    const url = await cluster.createDatabase();
    return (tenant) => openStore(url, { schema: `tenant_${tenant}` });
  });
});
