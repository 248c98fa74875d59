import type { Command } from "commander";

interface CommandListing {
  readonly name: string;
  readonly group: string;
  readonly summary: string;
  /** Only the command that is used is loaded, which is what keeps the others quick to start. */
  readonly load: () => Promise<{ define(command: Command): void }>;
}

type CommandRow = readonly [name: string, load: CommandListing["load"], summary: string];

export const COMMANDS: readonly CommandListing[] = [
  ...group("Make data:", [
    ["extract", () => import("./commands/extract.js"), "Turn documents into typed records"],
    ["read", () => import("./commands/read.js"), "Print what a model would be shown of a file"],
    [
      "run",
      () => import("./commands/run.js"),
      "Answer one prompt, in a type that the agent chooses or writes",
    ],
    ["records", () => import("./commands/records.js"), "List, show, correct or erase records"],
    [
      "export",
      () => import("./commands/export.js"),
      "Write a type's records as JSON Lines, CSV, Parquet or a workbook",
    ],
    ["sync", () => import("./commands/sync.js"), "Keep a type's records in typed Postgres tables"],
    ["eval", () => import("./commands/eval.js"), "Score extracted values against gold or reviewed ones"],
    ["ui", () => import("./commands/ui.js"), "Review and correct the records in a browser"],
    ["report", () => import("./commands/report.js"), "Write one page about the types, records and failures"],
    ["doctor", () => import("./commands/doctor.js"), "Check the store, and the model's package and key"],
  ]),
  ...group("Look at types:", [
    ["list", () => import("./commands/list.js"), "List every version"],
    ["show", () => import("./commands/show.js"), "Print a version as Zod, JSON Schema or plain TypeScript"],
    ["diff", () => import("./commands/diff.js"), "Compare two versions, or two schema files"],
    ["log", () => import("./commands/log.js"), "Tell who changed what, when and why"],
    ["search", () => import("./commands/search.js"), "Find the types or tools that match a query"],
    ["check", () => import("./commands/check.js"), "Check that the manifest, modules and records agree"],
    ["watch", () => import("./commands/watch.js"), "Report each hand edit as it is saved"],
  ]),
  ...group("Change types:", [
    ["author", () => import("./commands/author.js"), "Make a draft from a JSON Schema, or from your own Zod"],
    ["add-field", () => import("./commands/add-field.js"), "Make a field of a fact in the records' extras"],
    ["activate", () => import("./commands/activate.js"), "Take a version through the gate"],
    ["reject", () => import("./commands/reject.js"), "Reject a draft that awaits review"],
    ["deactivate", () => import("./commands/deactivate.js"), "Take a type out of use, and keep its records"],
    ["rollback", () => import("./commands/rollback.js"), "Go back to an earlier version"],
    ["merge", () => import("./commands/merge.js"), "Merge a type into another, or rename it"],
    ["config", () => import("./commands/config.js"), "Show or change the gate's settings"],
  ]),
  ...group("Agents:", [
    ["chat", () => import("./commands/chat.js"), "Talk with your agents in the terminal"],
    ["agents", () => import("./commands/agents.js"), "List the agents that a file registers"],
    ["mcp", () => import("./commands/mcp.js"), "Serve the tools to an MCP client, over stdio"],
  ]),
  ...group("Many machines:", [
    ["worker", () => import("./commands/worker.js"), "Extract the documents that are queued in Postgres"],
    ["promote", () => import("./commands/promote.js"), "Take a type's versions through another store's gate"],
    ["pull", () => import("./commands/pull.js"), "Write a Postgres store's modules to a folder"],
  ]),
];

function group(heading: string, rows: readonly CommandRow[]): CommandListing[] {
  return rows.map(([name, load, summary]) => ({ name, group: heading, summary, load }));
}
