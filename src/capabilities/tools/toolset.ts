import { refuseUnknownOptions } from "../../base/index.js";
import { tool, type ToolOptions, type ToolSchema } from "./tool.js";
import type { Tool, ToolCallContext } from "./tool-contract.js";

export interface ToolsetOptions {
  /** Put before each name. */
  readonly prefix?: string | undefined;
  /** For each tool that does not say so itself. */
  readonly requiresApproval?:
    | boolean
    | ((input: unknown, call: ToolCallContext) => boolean | Promise<boolean>)
    | undefined;
}

export type ToolsetDefinitions<Schemas> = {
  readonly [Name in keyof Schemas]: Omit<ToolOptions<Schemas[Name] & ToolSchema>, "name" | "input"> & {
    readonly input?: Schemas[Name] | undefined;
  };
};

/** Makes several tools at once, named by their keys, with the options that they share. */
export function toolset<Schemas>(
  definitions: ToolsetDefinitions<Schemas>,
  shared: ToolsetOptions = {},
): Tool[] {
  refuseUnknownOptions(shared, ["prefix", "requiresApproval"], "toolset()");
  const { prefix = "", requiresApproval } = shared;
  return Object.entries(definitions as Record<string, Omit<ToolOptions, "name">>).map(([name, definition]) =>
    tool({
      ...definition,
      name: prefix + name,
      requiresApproval: definition.requiresApproval ?? requiresApproval,
    }),
  );
}
