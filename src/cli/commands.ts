import type { Command } from "commander";

interface Entry {
  readonly name: string;
  readonly group: string;
  readonly summary: string;
  /** Only the command that is used is loaded, which is what keeps the others quick to start. */
  readonly load: () => Promise<{ define(command: Command): void }>;
}

type Row = readonly [name: string, load: Entry["load"], summary: string];

export const COMMANDS: readonly Entry[] = [
  ...group("Make data:", [
    ["extract", () => import("./extract.js"), "Turn documents into typed records"],
    ["run", () => import("./run.js"), "Answer one prompt, in a type that the agent chooses or writes"],
    ["export", () => import("./export.js"), "Print a type's records as JSON Lines or CSV"],
    ["report", () => import("./report.js"), "Write one page about the types, records and failures"],
  ]),
  ...group("Look at types:", [
    ["list", () => import("./list.js"), "List every version"],
    ["show", () => import("./show.js"), "Print a version as Zod, JSON Schema or plain TypeScript"],
    ["diff", () => import("./diff.js"), "Compare two versions, or two schema files"],
    ["log", () => import("./log.js"), "Tell who changed what, when and why"],
    ["search", () => import("./search.js"), "Find the types or tools that match a query"],
    ["check", () => import("./check.js"), "Check that the manifest, modules and records agree"],
    ["watch", () => import("./watch.js"), "Report each hand edit as it is saved"],
  ]),
  ...group("Change types:", [
    ["author", () => import("./author.js"), "Make a draft from a JSON Schema file"],
    ["activate", () => import("./activate.js"), "Take a version through the gate"],
    ["deactivate", () => import("./deactivate.js"), "Retire a type, and keep its records"],
    ["rollback", () => import("./rollback.js"), "Go back to an earlier version"],
    ["config", () => import("./config.js"), "Show or change the gate's settings"],
  ]),
  ...group("Agents:", [
    ["chat", () => import("./chat.js"), "Talk with your agents in the terminal"],
    ["agents", () => import("./agents.js"), "List the agents that a file registers"],
    ["mcp", () => import("./mcp.js"), "Serve the tools to an MCP client, over stdio"],
  ]),
  ...group("Many machines:", [
    ["worker", () => import("./worker.js"), "Extract the documents that are queued in Postgres"],
    ["pull", () => import("./pull.js"), "Write a Postgres store's modules to a folder"],
  ]),
];

function group(heading: string, rows: readonly Row[]): Entry[] {
  return rows.map(([name, load, summary]) => ({ name, group: heading, summary, load }));
}
