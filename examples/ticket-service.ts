// A service that turns customers' messages into typed tickets, with a store for each tenant.
//   POST /tickets  takes a message and an Idempotency-Key, and streams the ticket as JSON Lines.
//   GET  /tickets  lists the caller's own tickets, a page at a time.
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Agent, DynamicOutput, GedankenError, type Model, openStore, type Store } from "gedanken";

const MAX_MESSAGE_BYTES = 20_000;

/** By bearer token. Put your own authentication in its place. */
const CALLERS = new Map([
  ["ada-token", { tenant: "acme", customer: "ada" }],
  ["bob-token", { tenant: "acme", customer: "bob" }],
  ["cyd-token", { tenant: "globex", customer: "cyd" }],
]);

/** In Postgres, `storeFor` is `(tenant) => openStore(url, { schema: "tenant_" + tenant })`. */
export function ticketService(model: Model, storeFor: (tenant: string) => Store): Server {
  const stores = new Map(["acme", "globex"].map((tenant) => [tenant, storeFor(tenant)]));
  const agent = new Agent({
    model,
    instructions: ({ tenant }) => `You file the support tickets of ${String(tenant)}.`,
    capabilities: [
      new DynamicOutput({ store: ({ context }) => stores.get(String(context.tenant))!, record: true }),
    ],
  });

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const caller = CALLERS.get(request.headers.authorization?.replace("Bearer ", "") ?? "");
    if (caller === undefined) return void response.writeHead(401).end();
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    if (pathname !== "/tickets") return void response.writeHead(404).end();
    const source = `customer:${caller.customer}`;
    const send = (line: object) => response.write(`${JSON.stringify(line)}\n`);
    response.setHeader("content-type", "application/jsonl");

    if (request.method === "GET") {
      const page = { source, limit: 20, after: searchParams.get("after") ?? undefined };
      const records = stores.get(caller.tenant)!.records(searchParams.get("type") ?? "ticket", page);
      for await (const { id, data, cursor } of records) send({ id, ticket: data, cursor });
      return void response.end();
    }

    const key = request.headers["idempotency-key"];
    if (request.method !== "POST" || !key) return void response.writeHead(400).end();
    if (!(Number(request.headers["content-length"]) <= MAX_MESSAGE_BYTES))
      return void response.writeHead(413).end();
    // Customers choose their keys. Unscoped, a guessed key would give another customer's ticket as a repeat.
    const options = {
      source,
      key: JSON.stringify([caller.customer, key]),
      context: { tenant: caller.tenant },
    };
    // The run goes on if the client hangs up, so its retry finds the ticket filed.
    for await (const event of agent.stream(await text(request), options)) {
      // Only these two events: the others hold the tenant's schemas.
      if (event.kind === "partial_output") send({ type: event.typeName, draft: event.output });
      if (event.kind === "result" && event.result.status === "completed") {
        const { recordId: id, outputType, output: ticket, repeat, erased, awaitingReview } = event.result;
        send({ id, type: outputType?.name, ticket, repeat, erased, awaitingReview });
      }
    }
    response.end();
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      // The message is for the log, and the customer gets only the code.
      console.error(error);
      const code = error instanceof GedankenError ? error.code : "failed";
      if (!response.headersSent) response.statusCode = code === "invalid_option" ? 400 : 500;
      response.end(`${JSON.stringify({ error: code })}\n`);
    });
  });
  return server.on("close", () => stores.forEach((store) => void store.close()));
}

// Run by itself, it files three messages on the offline model. With a key: "anthropic:claude-sonnet-4-6".
if (process.argv[1] === import.meta.filename) {
  const server = ticketService("offline", (tenant) => openStore(`tenants/${tenant}`)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const deliveries = [
    ["ada-token", "Ticket: 1\nSubject: The printer is on fire\nPriority: high"],
    ["ada-token", "Ticket: 1\nSubject: The printer is on fire\nPriority: high"],
    ["cyd-token", "Ticket: 1\nSubject: Where is my parcel?\nOrder: G-77"],
  ] as const;
  for (const [token, body] of deliveries) {
    const response = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}/tickets`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "idempotency-key": "mail-1" },
      body,
    });
    const { id: _, ...filed } = JSON.parse((await response.text()).trim().split("\n").at(-1)!) as {
      id: string;
    };
    console.log(token, JSON.stringify(filed));
  }
  server.close();
}
