import { Agent, DynamicOutput } from "gedanken";
import { startRun } from "../../../src/capabilities/index.js";
import { documentRun } from "../../../src/extract/document-policy.js";
import { presentDocument } from "../../../src/models/document-prompt.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

/** An offline agent on an empty store. With `fixedTools`, the capability acts as it does for a model that binds its tools. */
export function offlineAgent({ fixedTools = false, ...options } = {}) {
  const directory = temporaryFolder();
  const agentWith = (capability) =>
    new Agent({
      model: "offline",
      capabilities: [{ name: capability.name, start: (run) => capability.start({ ...run, fixedTools }) }],
    });
  const { store } = new DynamicOutput({ directory });
  const agent = agentWith(new DynamicOutput({ store, record: true, ...options }));
  let reads = 0;
  return {
    directory,
    store,
    run: (prompt) => agent.run(typeof prompt === "string" ? prompt : JSON.stringify(prompt)),
    read: async (source, format, given) => {
      const text = typeof given === "string" ? given : JSON.stringify(given);
      const document = { source, file: source, row: ++reads, format, text, hash: text, reader: 1 };
      const run = documentRun({ document }, { store, verifiers: options.verifiers });
      const result = await agentWith({ name: "document", start: (info) => startRun(run, info) }).run(
        presentDocument(document),
      );
      return { ...result, output: result.output.answers[0]?.data };
    },
    activeNames: async () =>
      (await store.list())
        .filter(({ status }) => status === "active")
        .map(({ name }) => name)
        .sort(),
  };
}
