import { Agent, DynamicOutput } from "gedanken";
import { presentDocument } from "../../../src/models/document-prompt.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

/** An offline agent on an empty store. With `fixedTools`, the capability acts as it does for a model that binds its tools. */
export function offlineAgent({ fixedTools = false, ...options } = {}) {
  const directory = temporaryFolder();
  const dynamicOutput = new DynamicOutput({ directory, record: true, ...options });
  const capability = {
    name: dynamicOutput.name,
    start: (run) => dynamicOutput.start({ ...run, fixedTools }),
  };
  const agent = new Agent({ model: "offline", capabilities: [capability] });
  const { store } = dynamicOutput;
  return {
    directory,
    store,
    run: (prompt) => agent.run(typeof prompt === "string" ? prompt : JSON.stringify(prompt)),
    read: (source, format, text) =>
      agent.run(
        presentDocument({ source, format, text: typeof text === "string" ? text : JSON.stringify(text) }),
      ),
    activeNames: async () =>
      (await store.list())
        .filter(({ status }) => status === "active")
        .map(({ name }) => name)
        .sort(),
  };
}
