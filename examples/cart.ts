// A cart lives in the session's context: saved after each run that completes, and untouched by one that fails.
import { Agent, ToolContext, toolset } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";

/** A helper finds the running call by itself, however many runs are under way. */
function cart(): string[] {
  const { context } = ToolContext.get();
  return (context.cart ??= []) as string[];
}

const tools = toolset(
  {
    add: {
      description: "Put an item in the cart.",
      input: z.object({ item: z.string() }),
      execute: ({ item }) => `The cart holds ${cart().push(item)}.`,
    },
    check_out: {
      description: "Pay for the cart, and empty it.",
      execute: () => {
        cart().length = 0;
        throw new Error("the bank does not answer");
      },
    },
  },
  { prefix: "cart_" },
);

const shop = new Agent({
  name: "shop",
  tools,
  model: scriptedModel([
    { calls: [{ tool: "cart_add", input: { item: "tea" } }] },
    "I added tea.",
    { calls: [{ tool: "cart_add", input: { item: "scones" } }] },
    "I added scones.",
    { calls: [{ tool: "cart_check_out", input: {} }] },
  ]),
});

const session = "customer-17";
for (const prompt of ["Some tea, please.", "And scones.", "That is all."]) {
  const outcome = await shop.run(prompt, { session }).then(
    (result) => result.status,
    (error: Error) => `failed (${String(error.cause)})`,
  );
  const saved = await shop.sessions.read(session);
  console.log(`${prompt} → ${outcome}, ${JSON.stringify(saved?.context)}`);
}
