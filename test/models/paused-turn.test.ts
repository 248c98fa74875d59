import { Agent } from "gedanken";
import { expect, test } from "vitest";
import { anthropicServer } from "../support/anthropic-server.js";

test("a turn that was paused goes back just as the model saw it when it went on", async () => {
  const server = await anthropicServer([{ text: "One ", stopReason: "pause_turn" }, "two.", "Three."]);
  const agent = new Agent({ model: "anthropic:claude-opus-5-5" });

  await agent.run("Count.", { session: "s" });

  expect(await agent.run("Go on.", { session: "s" })).toMatchObject({ text: "Three." });
  expect(server.refusals).toEqual([]);
});
