import { Agent, AgentRegistry, tool } from "gedanken";
import { expect, test } from "vitest";

const named = (name) => new Agent({ name });
const withCode = (code) => expect.objectContaining({ code });

test("an agent is found by name once it is registered, and not before", () => {
  const [registry, first, second] = [new AgentRegistry(), named("constructor"), named("b")];

  expect(() => registry.get("constructor")).toThrow(withCode("unknown_agent"));
  registry.register(first, second);

  expect(registry.get("constructor")).toBe(first);
  expect(registry.list().map(({ name }) => name)).toEqual(["constructor", "b"]);
  expect(() => registry.get("c")).toThrow("Choose one of: constructor, b.");
});

test.each([
  [undefined, "invalid_option"],
  [" ", "invalid_option"],
  ["a", "duplicate_agent"],
  ["b", "duplicate_agent"],
])("the name %j is refused at registration, with those that came with it", (name, code) => {
  const registry = new AgentRegistry().register(named("a"));

  expect(() => registry.register(named("b"), named(name))).toThrow(withCode(code));

  expect(registry.list()).toHaveLength(1);
});

test("the description falls back to the instructions, then to empty", () => {
  const agents = [{ description: "D", instructions: "I" }, { instructions: "I" }, {}].map(
    (options) => new Agent(options),
  );

  expect(agents.map(({ description }) => description)).toEqual(["D", "I", ""]);
});

test("a card has the fields that A2A 1.0 requires", () => {
  const tools = [tool({ name: "find", description: "Finds an invoice." })];

  expect(
    new Agent({ name: "billing", description: "Bills.", tools }).card("https://example.com/a2a", {
      version: "2.1.0",
      streaming: true,
    }),
  ).toEqual({
    name: "billing",
    description: "Bills.",
    version: "2.1.0",
    supportedInterfaces: [
      { url: "https://example.com/a2a", protocolBinding: "JSONRPC", protocolVersion: "1.0" },
    ],
    capabilities: { streaming: true, pushNotifications: false },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "find", name: "find", description: "Finds an invoice.", tags: ["billing"] }],
  });
  expect(named("plain").card("https://example.com").skills).toMatchObject([{ id: "plain" }]);
});

test("a card needs a name and a whole URL", () => {
  expect(() => new Agent().card("https://example.com")).toThrow("needs a name");
  for (const url of ["/a2a", "example.com:8080", undefined])
    expect(() => named("a").card(url)).toThrow("whole URL");
});

test("a card claims no streaming unless it is told to", () => {
  expect(new Agent({ name: "a" }).card("https://example.com/a").capabilities.streaming).toBe(false);
});
