import { McpServer, ProtocolError, ProtocolErrorCode, type Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { refuseUnknownOptions, VERSION } from "../../base/index.js";
import { type Capability, soleStoreOf } from "../../capabilities/index.js";
import type { HostOptions } from "../hosted-run.js";
import { RunDriver } from "../run-driver.js";
import { callTaker } from "./call-taker.js";
import { serveModules } from "./serve-modules.js";
import { READ_INSTRUCTIONS, serverInstructions } from "./server-instructions.js";

/** What the specification assumes of a tool that says nothing. */
const CAUTIOUS = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true };

export interface McpOptions extends HostOptions {
  /** The server's name, as clients show it. By default `gedanken`. */
  readonly name?: string | undefined;
  /** By default, standard input and output. */
  readonly transport?: Transport | undefined;
  /** Told of whatever ends a run without an answer, such as spent retries or a verifier that throws. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** Serves the capabilities' tools to one MCP client, and the modules of a `DynamicOutput` as resources. Resolves once it listens. */
export async function serveMcp(
  capabilities: readonly Capability[],
  options: McpOptions = {},
): Promise<{ close(): Promise<void> }> {
  refuseUnknownOptions(options, ["name", "transport", "onError", "onEvent", "context"], "serveMcp()");
  const { name = "gedanken", transport, onError, onEvent, context = {} } = options;
  // Some clients never ask for the tools again, so they are fixed.
  const setting = { prompt: undefined, fixedTools: true, record: true, sessionless: true, context };
  // This run only describes the server, and finds a store that cannot be read before any client does.
  const first = await RunDriver.start(capabilities, setting);
  const { engine } = first;
  const { text: instructions, isWhole } = serverInstructions(engine);
  const own = engine.tools();
  const owesInstructions = !isWhole && !own.has(READ_INSTRUCTIONS.name);
  const tools = [
    ...first.tools().map((tool) => ({
      ...tool,
      inputSchema: { ...(tool.inputSchema as object), type: "object" as const },
      annotations: { ...CAUTIOUS, ...own.get(tool.name)?.annotations },
    })),
    ...(owesInstructions ? [READ_INSTRUCTIONS] : []),
  ];
  const names = new Set([...tools, ...own.values()].map((tool) => tool.name));
  const store = capabilities.map(soleStoreOf).find(Boolean);

  function openServer(): McpServer {
    const mcp = new McpServer({ name, version: VERSION }, { instructions });
    if (store !== undefined) serveModules(mcp, store);
    const takeCall = callTaker({
      owesInstructions,
      onError,
      start: (sessionState) =>
        RunDriver.start(capabilities, {
          ...setting,
          sessionState,
          onEvent(event) {
            if (event.kind === "schema_authored") mcp.sendResourceListChanged();
            return onEvent?.(event);
          },
        }),
    });
    // Not registerTool, which would turn every error into a result for the model.
    mcp.server.registerCapabilities({ tools: {} });
    mcp.server.setRequestHandler("tools/list", () => ({ tools }));
    mcp.server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
      if (!names.has(params.name)) {
        const message = `There is no tool named ${params.name}. The tools are: ${tools.map((tool) => tool.name).join(", ")}.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
      }
      return takeCall(
        { id: String(mcpReq.id), tool: params.name, input: params.arguments ?? {} },
        mcpReq.signal,
      );
    });
    return mcp;
  }

  return serveStdio(openServer, { transport, onerror: onError });
}
