import { startHostedRun } from "gedanken";
import { describe } from "vitest";
import { temporaryFolder } from "../support/temporary-folder.js";
import { setUp } from "./contract-setup.js";
import { hostContract } from "./contract.js";
import { HOSTS, PROMPT } from "./hosts.js";

async function ownLoop(capabilities, replies) {
  const run = await startHostedRun(capabilities, { prompt: PROMPT });
  const requests = [];
  try {
    while (!run.done) {
      const reply = replies[requests.push([run.instructions, run.prompt]) - 1];
      await (reply.calls ? Promise.all(reply.calls.map(run.call)) : run.finish(reply));
    }
    return { ...run.answer(), requests };
  } catch (error) {
    return { error, requests };
  }
}

describe.each(Object.entries({ ...HOSTS, startHostedRun: ownLoop }))("%s", (name, host) => {
  async function play(kind, replies) {
    const { capabilities, report } = await setUp(kind, temporaryFolder());
    const outcome = await host(capabilities, replies);
    return { ...(await report(outcome)), requests: outcome.requests };
  }

  hostContract(play, { hasPrompt: name !== "MCP" });
});
