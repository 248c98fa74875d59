import { AttemptsExhaustedError, tool, ToolSearch } from "gedanken";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import {
  ADA,
  answer,
  author,
  BORN,
  call,
  dynamic,
  HOSTS,
  LOOPS,
  NAME_AND_BORN,
  PROMPT,
  requiresName,
} from "./hosts.js";

const statuses = async ({ store }) => (await store.list()).map(({ status }) => status);

describe.each(Object.entries(HOSTS))("%s", (_, play) => {
  test("author, invalid answer, failed verifier, second version, valid answer", async () => {
    const output = dynamic({ verifiers: [requiresName], record: true });

    const { told, error } = await play(
      [output],
      [
        author(BORN),
        answer({ born: "long ago" }),
        answer({ born: 1815 }),
        author(NAME_AND_BORN),
        answer(ADA),
      ],
    );

    expect(error).toBeUndefined();
    expect(told).toEqual([
      { isError: false, text: expect.stringContaining("person.v1.ts") },
      { isError: true, text: expect.stringContaining("/born") },
      { isError: true, text: expect.stringContaining("declare a 'name' field") },
      { isError: false, text: expect.stringContaining("person.v2.ts") },
    ]);
    expect(await statuses(output)).toEqual(["draft", "active"]);
    const records = [];
    for await (const { data } of output.store.records("person")) records.push(data);
    expect(records).toEqual([ADA]);
  });

  test("spent retries reach the user as an error, and the model is not asked again", async () => {
    const output = dynamic({ verifiers: [requiresName], maxRetries: 1 });

    const { told, error } = await play([output], [author(BORN), ...Array(4).fill(answer({ born: 1815 }))]);

    expect(error).toBeInstanceOf(AttemptsExhaustedError);
    expect(error.lastAnswer).toEqual({ born: 1815 });
    expect(told).toHaveLength(2);
    expect(await statuses(output)).toEqual(["draft"]);
  });

  test("a verifier that throws reaches the user as an error", async () => {
    const output = dynamic({ verifiers: [{ name: "buggy", check: () => JSON.parse("{") }] });

    const { told, error } = await play([output], [author(NAME_AND_BORN), answer(ADA), answer(ADA)]);

    expect(error).toMatchObject({ code: "verifier_threw", message: expect.stringContaining("buggy") });
    expect(told).toHaveLength(1);
  });

  test("ToolSearch comes along", async () => {
    const lookUp = tool({
      name: "look_up_birth_year",
      description: "Look up the year in which a person was born.",
      input: z.object({ name: z.string() }),
      execute: ({ name }) => `${name} was born in 1815.`,
    });

    const { told, error } = await play(
      [dynamic(), new ToolSearch({ tools: [lookUp] })],
      [
        call("search_tools", { query: "birth year of a person" }),
        call("call_tool", { name: "look_up_birth_year", input: { name: "Ada" } }),
        author(NAME_AND_BORN),
        answer(ADA),
      ],
    );

    expect(error).toBeUndefined();
    expect(told[0].text).toContain("look_up_birth_year");
    expect(told[1]).toEqual({ text: "Ada was born in 1815.", isError: false });
  });
});

describe.each(Object.keys(LOOPS))("the loop of %s", (name) => {
  const play = HOSTS[name];

  test("sends a reply in text back to work, and gives the answer", async () => {
    const prompts = [];
    const verifiers = [{ name: "spy", check: ({ prompt }) => ({ passed: prompts.push(prompt) > 0 }) }];

    const result = await play([dynamic({ verifiers })], ["It is Ada.", author(NAME_AND_BORN), answer(ADA)]);

    expect(result).toMatchObject({ output: ADA, outputType: { name: "person", version: 1 } });
    expect(result.told[0].text).toContain("A reply in text is not an answer");
    expect(prompts).toEqual([PROMPT]);
  });

  test("ends in text where that is allowed, once the draft has passed", async () => {
    const output = dynamic({ allowText: true, verifiers: [requiresName] });

    const result = await play([output], [author(BORN), "Done.", author(NAME_AND_BORN), "Done now."]);

    expect(result).toMatchObject({ output: undefined, outputType: { version: 2 } });
    expect(result.told[1].text).toContain("declare a 'name' field");
    expect(await statuses(output)).toEqual(["draft", "active"]);
  });

  test("throws when the retries are spent on replies in text", async () => {
    const output = dynamic({ allowText: true, verifiers: [requiresName], maxRetries: 0 });

    const { error } = await play([output], [author(BORN), "Done."]);

    expect(error).toBeInstanceOf(AttemptsExhaustedError);
  });

  test("judges an answer by a type that is authored later in the same reply", async () => {
    const both = { calls: [...answer(ADA).calls, ...author(NAME_AND_BORN).calls] };

    expect(await play([dynamic()], [both])).toMatchObject({ output: ADA, told: [] });
  });

  test("runs the calls of a reply that claims to end the turn", async () => {
    const replies = [author(NAME_AND_BORN), answer(ADA)].map((reply) => ({
      ...reply,
      stopReason: "end_turn",
    }));

    expect((await play([dynamic()], replies)).output).toEqual(ADA);
  });

  test.each([
    ["max_tokens", "token_limit_reached"],
    ["refusal", "model_refused"],
  ])("never accepts a reply that stopped with %s", async (stopReason, code) => {
    const output = dynamic();

    const { error } = await play([output], [author(NAME_AND_BORN), { ...answer(ADA), stopReason }]);

    expect(error).toMatchObject({ code });
    expect(await statuses(output)).toEqual(["draft"]);
  });
});
