// One process among several on the same session: node session-process.js LOCATION LEDGER count|approve|crash [ID]
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, openSessions, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";

const [location, ledger, job, id] = process.argv.slice(2);

const count = tool({
  name: "count",
  async execute(_input, { context }) {
    const before = context.count ?? 0;
    await sleep(5);
    context.count = before + 1;
  },
});

const refund = tool({
  name: "refund",
  requiresApproval: true,
  execute(input) {
    appendFileSync(ledger, `${JSON.stringify(input)}\n`);
    if (job === "crash") process.kill(process.pid, "SIGKILL");
  },
});

const sessions = openSessions(location);
const model = scriptedModel(({ results }) =>
  results.length > 0 ? "Done." : { calls: [{ tool: "count", input: {} }] },
);
const agent = new Agent({ model, tools: [count, refund], sessions });

process.send("ready");
await new Promise((resolve) => process.once("message", resolve));
try {
  if (job === "count") for (let turn = 0; turn < 5; turn++) await agent.run("Count.", { session: "s" });
  else await agent.resume({ session: "s", decisions: { [id]: { approved: true } } });
  console.log("completed");
} catch (error) {
  console.log(error.code ?? error);
}
await sessions.close();
process.disconnect();
