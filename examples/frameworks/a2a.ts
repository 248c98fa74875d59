// Serves an Agent over A2A's JSON-RPC, with streaming, pauses and cancellation. Tested with @a2a-js/sdk 1 on Express 5.
// Mount it with `express().use(a2aRouter(agent, "https://example.com/a2a", userBuilder))`, where `userBuilder`
// authenticates the request, and add your `securitySchemes` to the card.
//
// - A context is a session, and a task is a run. Its one artifact, `answer`, grows while the model writes, and is
//   unchecked until the task has completed.
// - A pause is the state INPUT_REQUIRED, with `{ pending }` as data. The client goes on by sending `{ decisions }` as
//   data to the same task, so the client is who approves. Cancelling a paused task forgets its conversation.
// - Tasks are kept in memory. To outlive a restart, use the SDK's database store, and durable sessions.
import { randomUUID } from "node:crypto";
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, type UserBuilder } from "@a2a-js/sdk/server/express";
import { Router } from "express";
import { type Agent, GedankenError } from "gedanken";

export function a2aRouter(agent: Agent, url: string, userBuilder: UserBuilder): Router {
  const cancels = new Map<string, () => Promise<void>>();
  const executor: AgentExecutor = {
    async execute({ taskId, contextId, task, userMessage, context }, bus) {
      const ids = { taskId, contextId };
      const report = (state: string, data?: object) => {
        const message = data && { messageId: randomUUID(), role: "ROLE_AGENT", parts: [{ data }] };
        bus.publish(
          AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status: { state, message } })),
        );
        if (state !== "TASK_STATE_INPUT_REQUIRED") cancels.delete(taskId);
      };
      const show = (artifactId: string, part: object, more = {}) => {
        const artifact = { artifactId, parts: [part] };
        bus.publish(
          AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, artifact, ...more })),
        );
      };
      // Clients choose their context ids, so a session belongs to its user too.
      const session = JSON.stringify([context.user?.userName, contextId]);
      const stop = new AbortController();
      let isPaused = task !== undefined;
      cancels.set(taskId, async () => {
        stop.abort();
        if (isPaused) await agent.sessions.delete(session);
        report("TASK_STATE_CANCELED");
      });
      const working = Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } });
      bus.publish(AgentEvent.task({ ...(task ?? working), status: working.status }));

      const parts = userMessage.parts.map(({ content }) => content);
      const prompt = parts.flatMap((part) => (part?.$case === "text" ? part.value : [])).join("\n\n");
      const decisions = parts.find((part) => part?.$case === "data")?.value?.decisions ?? {};
      const options = { session, signal: stop.signal };
      try {
        const events = task
          ? agent.stream({ ...options, decisions, prompt: prompt || undefined })
          : agent.stream(prompt, options);
        let append = false;
        for await (const event of events) {
          if (event.kind === "text") show("answer", { text: event.text }, { append });
          if (event.kind === "partial_output") show("answer", { data: event.output });
          append = event.kind === "text";
          if (event.kind !== "result") continue;
          const { result } = event;
          isPaused = result.status === "paused";
          if (result.status === "paused")
            return report("TASK_STATE_INPUT_REQUIRED", { pending: result.pending });
          const part =
            result.output === undefined ? { text: result.text } : { data: JSON.parse(result.text) };
          show("answer", part, { lastChunk: true });
          report("TASK_STATE_COMPLETED");
        }
      } catch (error) {
        if (stop.signal.aborted) return;
        console.error(error);
        // The message is for you, and the client gets only the code. A refused decision leaves the pause open.
        const code = error instanceof GedankenError ? error.code : "failed";
        const pending = task && (await agent.sessions.read(session))?.paused?.pending;
        report(pending ? "TASK_STATE_INPUT_REQUIRED" : "TASK_STATE_FAILED", { error: code, pending });
      }
    },
    cancelTask: async (taskId) => cancels.get(taskId)?.(),
  };

  const card = {
    ...agent.card(url, { streaming: true }),
    defaultInputModes: ["text/plain", "application/json"],
  };
  const requestHandler = new DefaultRequestHandler(
    AgentCard.fromJSON(card),
    new InMemoryTaskStore(),
    executor,
  );
  return Router()
    .use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }))
    .use(new URL(url).pathname, jsonRpcHandler({ requestHandler, userBuilder }));
}
