import { describe, expect, test } from "vitest";
import { z } from "zod";
import { frozenCatalog } from "../../../bench/search/frozen-catalog.js";
import { Agent, openSessions, tool, ToolSearch } from "../../../src/index.js";
import { scriptedModel } from "../../../src/testing.js";
import { anthropicServer } from "../../support/anthropic-server.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

const call = (name, input) => ({ calls: [{ tool: name, input }] });
const search = (query) => call("search_tools", { query });
const namesOf = ({ tools }) => tools.map(({ name }) => name);
const MAIL = { to: ["ada@example.com"], subject: "Hello" };

/** The frozen catalog as real tools, of which `send_email` needs approval, and the calls that they got. */
function catalog(size = 50) {
  const ran = [];
  const tools = frozenCatalog(size).map(({ name, description, inputSchema, outputSchema }) =>
    tool({
      name,
      description,
      input: inputSchema,
      output: outputSchema,
      requiresApproval: name === "send_email",
      execute(input) {
        ran.push([name, input]);
        return "Done.";
      },
    }),
  );
  return { tools, ran };
}

async function run(replies, options = {}) {
  const { tools, ran } = catalog();
  const model = scriptedModel([...replies, "Finished."]);
  await new Agent({ model, capabilities: [new ToolSearch({ tools, ...options })] }).run("Go.");
  return { ran, requests: model.requests, results: model.requests.flatMap(({ results }) => results) };
}

test("a tool stays out of the request until a search reveals it, and then runs as usual", async () => {
  const { ran, requests } = await run([search("band gap"), call("materials_lookup", { formula: "Si" })]);
  const { inputSchema } = frozenCatalog(12).find(({ name }) => name === "materials_lookup");

  expect(requests.map(namesOf).slice(0, 2)).toEqual([["search_tools"], ["search_tools", "materials_lookup"]]);
  expect(JSON.stringify(requests[0].options)).not.toContain("materials_lookup");
  expect(requests[1].tools[1].inputSchema).toEqual(inputSchema);
  expect(ran).toEqual([["materials_lookup", { formula: "Si" }]]);
});

test("a tool that has not been revealed cannot be called", async () => {
  const { ran, results } = await run([search("band gap"), call("run_sql_query", { sql: "SELECT 1" })]);

  expect(results[1].isError).toBe(true);
  expect(ran).toEqual([]);
});

test("a discovery outlasts a call with wrong arguments and a later search", async () => {
  const { ran, results } = await run([
    search("band gap"),
    call("materials_lookup", { formula: 14 }),
    search("track a parcel"),
    call("materials_lookup", { formula: "Si" }),
  ]);

  expect(results.map(({ isError }) => isError)).toEqual([false, true, false, false]);
  expect(ran).toHaveLength(1);
});

test("no route is said plainly, with one invitation to rephrase", async () => {
  const { results, requests } = await run([search("Veterinary visit report"), search("animal doctor")]);

  expect(results.map(({ value }) => value)).toMatchInlineSnapshot(`
    [
      {
        "message": "No tool matches this query. You may search once more, in other words: name the action and what it acts on.",
        "tools": [],
      },
      {
        "message": "No tool matches this query either. Do not search for this again: go on without such a tool, or say that there is none.",
        "tools": [],
      },
    ]
  `);
  expect(namesOf(requests[2])).toEqual(["search_tools"]);
});

test("a name that providers refuse is shown as one that the model can call and search for", async () => {
  const shown = ({ results }) => results[0].value.tools[0].name;
  const { ran, results } = await run([
    search("open a pull request"),
    (request) => search(shown(request)),
    (request) => call(shown(request), { repository: "a/b" }),
  ]);

  expect(results[2].tool).toMatch(/^[\w-]{1,64}$/);
  expect(ran).toEqual([["github/open-pull-request", { repository: "a/b" }]]);
});

test("runs that share a ToolSearch do not share discoveries", async () => {
  const model = scriptedModel([search("band gap"), "Found.", "Hello."]);
  const agent = new Agent({ model, capabilities: [new ToolSearch({ tools: catalog().tools })] });
  await agent.run("Search.");
  await agent.run("Greet.");

  expect(namesOf(model.requests[2])).toEqual(["search_tools"]);
});

describe("in a session", () => {
  /** A new agent for each step, as in a new process. */
  const agentIn = (folder, model, tools) =>
    new Agent({
      name: "clerk",
      model,
      sessions: openSessions(folder),
      capabilities: [new ToolSearch({ tools })],
    });

  test("a revealed tool waits for approval, and discoveries outlast the pause and the run", async () => {
    const [folder, { tools, ran }] = [temporaryFolder(), catalog()];
    const model = scriptedModel([search("send_email"), call("send_email", MAIL), "Sent.", "Hello."]);

    const paused = await agentIn(folder, model, tools).run("Write to Ada.", { session: "s" });
    expect(paused).toMatchObject({ status: "paused", pending: [{ tool: "send_email", input: MAIL }] });
    expect(ran).toEqual([]);

    const decisions = { [paused.pending[0].id]: { approved: true } };
    await agentIn(folder, model, tools).resume({ session: "s", decisions });
    expect(ran).toEqual([["send_email", MAIL]]);

    await agentIn(folder, model, tools).run("Greet.", { session: "s" });
    expect(namesOf(model.requests[3])).toContain("send_email");
  });

  test("a discovery that has left the catalog is forgotten", async () => {
    const [folder, { tools }] = [temporaryFolder(), catalog()];
    const model = scriptedModel([search("band gap"), "Found.", "Hello."]);
    await agentIn(folder, model, tools).run("Search.", { session: "s" });
    await agentIn(folder, model, tools.slice(0, 3)).run("Greet.", { session: "s" });

    expect(namesOf(model.requests[2])).toEqual(["search_tools"]);
  });

  test("on a Claude model that binds thinking, the prefix never changes and call_tool waits for approval", async () => {
    const [folder, { tools, ran }] = [temporaryFolder(), catalog()];
    const { requests, refusals } = await anthropicServer([
      search("send_email"),
      call("call_tool", { name: "send_email", input: MAIL }),
      "Sent.",
      call("call_tool", { name: "send_email", input: MAIL }),
    ]);
    const agent = () => agentIn(folder, "anthropic:claude-opus-5-5", tools);

    const paused = await agent().run("Write to Ada.", { session: "s" });
    expect(paused.pending).toMatchObject([{ tool: "send_email", input: MAIL }]);
    const edited = { ...MAIL, subject: "Good morning" };
    await agent().resume({
      session: "s",
      decisions: { [paused.pending[0].id]: { approved: true, input: edited } },
    });
    const again = await agent().run("Once more.", { session: "s" });

    expect(ran).toEqual([["send_email", edited]]);
    expect(again.pending).toMatchObject([{ tool: "send_email" }]);
    expect(refusals).toEqual([]);
    expect(namesOf(requests[0])).toEqual(["search_tools", "call_tool"]);
    expect(new Set(requests.map(({ system, tools }) => JSON.stringify([system, tools]))).size).toBe(1);
  });
});

describe("call_tool", () => {
  const lastResult = ({ messages }) => messages.at(-1).content.find(({ type }) => type === "tool_result");

  async function callAfterSearch(inputFor) {
    const { tools, ran } = catalog();
    const { requests } = await anthropicServer([
      search("open a pull request"),
      (body) => call("call_tool", inputFor(JSON.parse(lastResult(body).content).tools[0])),
      "Finished.",
    ]);
    await new Agent({ model: "anthropic:claude-opus-5-5", capabilities: [new ToolSearch({ tools })] }).run(
      "Go.",
    );
    return { ran, result: lastResult(requests[2]) };
  }

  test.each([
    ["an object", (input) => input],
    ["a JSON string", JSON.stringify],
  ])("runs a tool by the name and schema that the search showed, with its input as %s", async (_, encode) => {
    const { ran } = await callAfterSearch(({ name, inputSchema }) => ({
      name,
      input: encode({ [inputSchema.required[0]]: "a/b" }),
    }));

    expect(ran).toEqual([["github/open-pull-request", { repository: "a/b" }]]);
  });

  test.each([
    [
      "a hidden tool",
      () => ({ name: "run_sql_query", input: { sql: "SELECT 1" } }),
      "search_tools has found",
    ],
    ["itself", () => ({ name: "call_tool", input: {} }), "search_tools has found"],
    ["arguments that do not fit", ({ name }) => ({ name, input: { repository: 1 } }), "/repository"],
    ["arguments beside the input", ({ name }) => ({ name, repository: "a/b" }), 'inside "input"'],
  ])("refuses %s", async (_, inputFor, message) => {
    const { ran, result } = await callAfterSearch(inputFor);

    expect(result).toMatchObject({ is_error: true, content: expect.stringContaining(message) });
    expect(ran).toEqual([]);
  });
});

describe("a name that the agent's own tools have too", () => {
  const { tools } = catalog();
  const capabilities = [new ToolSearch({ tools })];

  test("is sent once if the tool is the same", async () => {
    const model = scriptedModel([search("band gap"), "Finished."]);
    const own = tools.filter(({ name }) => name === "materials_lookup");
    await new Agent({ model, tools: own, capabilities }).run("Go.");

    expect(namesOf(model.requests[1])).toEqual(["materials_lookup", "search_tools"]);
  });

  test("is refused before any request if the tools differ", async () => {
    const model = scriptedModel(["Finished."]);
    const agent = new Agent({ model, tools: [tool({ name: "materials_lookup" })], capabilities });

    await expect(agent.run("Go.")).rejects.toMatchObject({ code: "duplicate_tool" });
    expect(model.requests).toEqual([]);
  });
});

describe("a strategy", () => {
  const names = ["absent", "track_parcel", "track_parcel", "credit_note", "send_email"];

  test.each([
    ["sync", () => names],
    ["async", async () => names],
    ["a giver of hits", () => names.map((name) => ({ name, score: 1 }))],
  ])("that is %s has its unknown and repeated names dropped, and the rest bounded", async (_, strategy) => {
    const { requests } = await run([search("anything")], { strategy, limit: 2 });

    expect(namesOf(requests[1])).toEqual(["search_tools", "track_parcel", "credit_note"]);
  });

  test("is given the query and the tools' words, and no code", async () => {
    const strategy = (query, tools) =>
      tools
        .filter((each) => !("execute" in each) && each.description.includes(query))
        .map(({ name }) => name);
    const { requests } = await run([search("carrier")], { strategy });

    expect(namesOf(requests[1])).toEqual(["search_tools", "track_parcel"]);
  });

  test.each([[undefined], ["send_email"], [[7]], [[{ id: "send_email" }]]])(
    "that gives %j ends the run",
    async (found) => {
      await expect(run([search("x")], { strategy: () => found })).rejects.toMatchObject({
        code: "invalid_option",
      });
    },
  );
});

test.each([
  [{}, "invalid_option"],
  [{ tools: [{ name: "plain" }] }, "invalid_option"],
  [{ tools: [], limits: 3 }, "invalid_option"],
  [{ tools: [], limit: 0 }, "invalid_option"],
  [{ tools: [], strategy: "bm25" }, "invalid_option"],
  [{ tools: [], strategy: () => [], gate: "off" }, "invalid_option"],
  [{ tools: [tool({ name: "a" }), tool({ name: "a", input: z.object({}) })] }, "duplicate_tool"],
  [{ tools: [tool({ name: "call_tool" })] }, "duplicate_tool"],
])("wrong options are refused at once (%#)", (options, code) => {
  expect(() => new ToolSearch(options)).toThrow(expect.objectContaining({ code }));
});
