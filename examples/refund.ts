// A large refund waits for a person, who lowers the amount. The pause is on disk, so any process could resume it.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, openSessions, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";

const refund = tool({
  name: "refund",
  description: "Pay an order back, in whole or in part.",
  input: z.object({ order: z.string(), amount: z.number().positive() }),
  requiresApproval: ({ amount }) => amount > 50,
  execute: ({ order, amount }) => {
    console.log(`Paying back ${amount} EUR for ${order}`);
    return "Paid.";
  },
});

const folder = await mkdtemp(join(tmpdir(), "refunds-"));

function startClerk() {
  return new Agent({
    name: "clerk",
    tools: [refund],
    sessions: openSessions(folder),
    model: scriptedModel(({ results }) =>
      results.length === 0
        ? { calls: [{ tool: "refund", input: { order: "A-1042", amount: 120 } }] }
        : "Part of your order has been refunded.",
    ),
  });
}

const paused = await startClerk().run("Order A-1042 came damaged.", { session: "ticket-88" });
const [call] = paused.status === "paused" ? paused.pending : [];

if (call !== undefined) {
  console.log(`Waiting for approval: ${call.tool} ${JSON.stringify(call.input)}`);
  const decisions = { [call.id]: { approved: true, input: { order: "A-1042", amount: 80 } } } as const;
  const result = await startClerk().resume({ session: "ticket-88", decisions });
  if (result.status === "completed") console.log(result.text);

  await startClerk()
    .resume({ session: "ticket-88", decisions })
    .catch((error: Error) => console.log(`A second resume is refused. ${error.message}`));
}

await rm(folder, { recursive: true });
