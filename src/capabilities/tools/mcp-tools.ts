import { invalidOption, isList, isObject, messageOf, refuseUnknownOptions } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { foreignInput, textOfBlocks } from "./foreign-tool.js";
import type { Tool, ToolAnnotations, ToolCallContext } from "./tool-contract.js";
import { ToolRetry } from "./tool-retry.js";

/** A connected `Client` of the official MCP SDK, in version 1 or 2. */
export interface McpClient {
  listTools(params?: {
    cursor?: string;
  }): Promise<{ tools: readonly McpListedTool[]; nextCursor?: string | undefined }>;
  callTool(
    params: { name: string; arguments: Record<string, unknown> },
    ...options: never[]
  ): Promise<unknown>;
}

export interface McpListedTool {
  readonly name: string;
  readonly description?: string | undefined;
  readonly inputSchema: object;
  readonly outputSchema?: object | undefined;
  readonly annotations?: ToolAnnotations | undefined;
}

export interface McpToolsOptions {
  /** Put before each name, to tell two servers' tools apart. */
  readonly prefix?: string | undefined;
  /** Pause the run until a person approves a call: of every tool, or of those for which the function says so. */
  readonly requiresApproval?:
    | boolean
    | ((tool: { readonly name: string; readonly annotations?: ToolAnnotations }) => boolean)
    | undefined;
}

/** Version 1 of the SDK reports a closed connection with this code, as if the server had sent it. */
const CONNECTION_CLOSED = -32_000;

/** The tools that an MCP server has now, for an agent or for `ToolSearch`. Closing the client is left to you. */
export async function mcpTools(client: McpClient, options: McpToolsOptions = {}): Promise<Tool[]> {
  refuseUnknownOptions(options, ["prefix", "requiresApproval"], "mcpTools()");
  if (!isObject(client) || typeof client.listTools !== "function" || typeof client.callTool !== "function")
    throw invalidOption("Give mcpTools() a connected Client of the MCP SDK.");
  const { prefix = "", requiresApproval = false } = options;
  return (await listAll(client)).map((listed) => {
    const { name, description = "", inputSchema, outputSchema, annotations } = listed;
    const waits = typeof requiresApproval === "function" ? requiresApproval(listed) : requiresApproval;
    return {
      name: prefix + name,
      description,
      ...foreignInput(prefix + name, inputSchema as SchemaObject),
      outputSchema: outputSchema as SchemaObject | undefined,
      annotations,
      execute: (input, call) =>
        callServer(client, { name, arguments: input as Record<string, unknown> }, call),
      requiresApproval: waits ? () => true : undefined,
    };
  });
}

async function listAll(client: McpClient): Promise<McpListedTool[]> {
  const tools: McpListedTool[] = [];
  const cursors = new Set<string | undefined>();
  for (let cursor: string | undefined; !cursors.has(cursor);) {
    cursors.add(cursor);
    const page = await client.listTools(cursor === undefined ? undefined : { cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
  }
  return tools;
}

async function callServer(
  client: McpClient,
  params: Parameters<McpClient["callTool"]>[0],
  { signal }: ToolCallContext,
): Promise<unknown> {
  // Version 1 takes a schema of the result before the options, and is told apart by a method that version 2 dropped.
  const options = "experimental" in client ? [undefined, { signal }] : [{ signal }];
  const result = await client.callTool(params, ...(options as never[])).catch((error: unknown) => {
    const isFromServer =
      isObject(error) && typeof error.code === "number" && error.code !== CONNECTION_CLOSED;
    throw isFromServer ? new ToolRetry(messageOf(error)) : error;
  });
  const { content, structuredContent, isError } = isObject(result) ? result : {};
  const text = isList(content) ? textOfBlocks(content) : "";
  if (isError) throw new ToolRetry(text || "The tool failed, and gave no reason.");
  return text || (structuredContent ?? "");
}
