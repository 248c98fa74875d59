import { expect, test } from "vitest";

const ADA = { name: "Ada Lovelace", born: 1815 };
const call = (tool, input) => ({ calls: [{ tool, input }] });
const answer = (data) => call("final_result", { name: "person", data });
const WRONG = answer({ ...ADA, born: "long ago" });

/**
 * What every host promises. `play(kind, replies)` runs the capabilities of contract-setup.js on a prompt that names Ada
 * Lovelace, and gives their report with the model's `requests`.
 */
export function hostContract(
  play,
  { hasPrompt = true, unknownTool = { error: "limit_exceeded", requests: 4 } } = {},
) {
  async function repeated(reply) {
    const { error, requests, records } = await play("plain", Array(12).fill(reply));
    expect(records).toEqual([]);
    return { error, requests: requests.length };
  }

  test.each([
    ["an answer that does not fit", WRONG],
    ["arguments that lack `data`", call("final_result", { name: "person" })],
    [
      "a schema that is refused",
      call("author_output_schema", { name: "Not a name", json_schema: 7, reason: "" }),
    ],
  ])("a model that repeats %s gets four requests", async (_, reply) => {
    expect(await repeated(reply)).toEqual({ error: "limit_exceeded", requests: 4 });
  });

  test("a model that mends its answer after two repeats is not stopped", async () => {
    expect(await play("plain", [WRONG, WRONG, WRONG, answer(ADA)])).toMatchObject({ records: [ADA] });
  });

  test.each([
    ["`data` sent as JSON text", JSON.stringify(ADA)],
    ["a number sent as text", { ...ADA, born: "1815" }],
  ])("%s is mended, with no further request", async (_, data) => {
    const { error, records, requests } = await play("plain", [answer(data)]);

    expect([error, records, requests.length]).toEqual([undefined, [ADA], 1]);
  });

  if (!hasPrompt) return;

  test.each([
    ["text", "It is Ada."],
    ["two refused calls", { calls: [...call("author_output_schema", { name: "a" }).calls, ...WRONG.calls] }],
  ])("a model that repeats %s gets four requests", async (_, reply) => {
    expect(await repeated(reply)).toEqual({ error: "limit_exceeded", requests: 4 });
  });

  test("a model that repeats a call of a tool that does not exist is stopped", async () => {
    expect(await repeated(call("hand_in", ADA))).toEqual(unknownTool);
  });

  test("a run that starts with its answer makes no request", async () => {
    expect(await play("cache", [])).toMatchObject({
      output: ADA,
      repeat: true,
      recordId: "r1",
      erased: true,
      doubts: [],
      requests: [],
    });
  });

  test("only the caller sees what an interceptor has redacted", async () => {
    const redacted = { ...ADA, name: "[person]" };

    const { output, seen, records, requests } = await play("redaction", ["Who?", answer(redacted)]);

    expect(output).toEqual(ADA);
    expect(records).toEqual([redacted]);
    expect(seen).toEqual(Array(2).fill(expect.stringMatching(/^\[person\], born/)));
    expect(JSON.stringify(requests[0])).toContain("[person], born");
    expect(JSON.stringify(requests)).not.toContain("Lovelace");
  });
}
