// Serves agents by the A2A recipe, talks to them with the SDK's own client, and prints what that client saw.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import express from "express";
import { Agent, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";
import { a2aRouter } from "./a2a.js";

const seen = { refunds: 0 };
const call = (name, input = {}) => ({ calls: [{ tool: name, input }] });
const hanging = new EventTarget();

const desk = new Agent({
  name: "desk",
  description: "A help desk.",
  tools: [
    tool({
      name: "refund",
      requiresApproval: true,
      execute: ({ amount }) => (seen.refunds++, `Paid ${Number(amount)}.`),
    }),
    tool({ name: "crash", execute: () => Promise.reject(new Error("db.internal refused")) }),
  ],
  model: scriptedModel(async ({ prompt, results, messages, signal }) => {
    if (results.length > 0) return results[0].value;
    if (prompt === "refund" || prompt === "crash") return call(prompt, { amount: 120 });
    if (prompt === "hang") {
      hanging.dispatchEvent(new Event("request"));
      await once(signal, "abort");
      seen.isRequestAborted = true;
    }
    return `You have sent me ${messages.length} messages so far.`;
  }),
});
const triage = new Agent({
  name: "triage",
  model: scriptedModel([call("final_result", { data: { title: "The printer is on fire", urgent: true } })]),
  outputType: z.object({ title: z.string(), urgent: z.boolean() }),
});

async function connect(agent) {
  const app = express();
  const server = app.listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const userBuilder = async (request) => ({ isAuthenticated: true, userName: request.get("x-user") });
  app.use(a2aRouter(agent, `${origin}/a2a`, userBuilder));
  return new ClientFactory().createFromUrl(origin);
}

const as = (user) => ({ serviceParameters: { "x-user": user } });
const request = (part, ids, configuration) =>
  SendMessageRequest.fromJSON({
    message: { messageId: randomUUID(), role: "ROLE_USER", parts: [part], ...ids },
    configuration,
  });
const valuesOf = (parts = []) => parts.map(({ content }) => content.value);
const summary = ({ status, artifacts }) => ({
  state: TaskState[status.state].replace("TASK_STATE_", ""),
  data: valuesOf(status.message?.parts)[0],
  answer: valuesOf(artifacts[0]?.parts),
});

async function streamed(from, ids) {
  const values = [];
  for await (const { payload } of from.sendMessageStream(request({ text: "hello" }, ids), as("ada")))
    if (payload.$case === "artifactUpdate") values.push(...valuesOf(payload.value.artifact.parts));
  return values;
}

const client = await connect(desk);
const send = (part, ids, user = "ada") => client.sendMessage(request(part, ids), as(user));
const cancel = async ({ id }) => summary(await client.cancelTask({ id }, as("ada")));

const { streaming, pushNotifications } = (await client.getAgentCard()).capabilities;
seen.capabilities = { streaming, pushNotifications };
seen.streamedText = await streamed(client, { contextId: "c" });
seen.streamedData = await streamed(await connect(triage));
seen.second = summary(await send({ text: "again" }, { contextId: "c" }));
seen.stranger = summary(await send({ text: "again" }, { contextId: "c" }, "bob"));

const paused = await send({ text: "refund" });
seen.paused = summary(paused);
const approval = { data: { decisions: { [seen.paused.data.pending[0].id]: { approved: true } } } };
const task = { taskId: paused.id };
seen.strangerDecides = await send(approval, task, "bob").catch(({ message }) => message);
seen.undecided = summary(await send({ text: "yes" }, task));
seen.approved = summary(await send(approval, task));
seen.approvedAgain = await send(approval, task).catch(({ message }) => message);

const [working] = await Promise.all([
  client.sendMessage(request({ text: "hang" }, {}, { returnImmediately: true }), as("ada")),
  once(hanging, "request"),
]);
seen.cancelledWorking = await cancel(working);
seen.cancelledPaused = await cancel(await send({ text: "refund" }, { contextId: "d" }));
seen.afterCancel = summary(await send({ text: "hello" }, { contextId: "d" }));
seen.failed = summary(await send({ text: "crash" }));

console.log(JSON.stringify(seen));
