export { type McpOptions, serveMcp } from "./hosts/mcp/serve-mcp.js";
