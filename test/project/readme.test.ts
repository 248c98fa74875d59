import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gedanken, ROOT } from "../support/cli.js";
import { storeAt } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { runProgram } from "../support/user-project.js";

const readme = readFileSync(`${ROOT}README.md`, "utf8");
const [agentOutput, startOutput] = [...readme.matchAll(/```text\n(.*?)```/gs)].map(([, text]) => text);

function checkout() {
  const cwd = temporaryFolder();
  for (const folder of ["examples/inbox", "examples/deliveries", "examples/april", "output_models"])
    cpSync(`${ROOT}${folder}`, join(cwd, folder), { recursive: true });
  return cwd;
}

test("the first program is examples/agent.ts, and writes the module that the README shows", async () => {
  const [, program] = /```ts\n(.*?)```/s.exec(readme);

  expect(readFileSync(`${ROOT}examples/agent.ts`, "utf8")).toContain(program);
  expect((await runProgram(program)).stdout).toContain(agentOutput);
});

test("npm start prints the lines that the README shows, and the commands after it work", async () => {
  const cwd = checkout();
  const { start } = JSON.parse(readFileSync(`${ROOT}package.json`, "utf8")).scripts;
  let printed = "";
  for (const [, args] of start.matchAll(/main\.js (.+?) &&/g)) {
    const { status, stdout, stderr } = await gedanken(args.split(" "), { cwd });
    expect(status).toBe(0);
    printed += stderr + stdout;
  }

  expect(printed).toMatch(/gedanken ui --store sample_models\n$/);
  const shown = startOutput.split("\n").filter((line) => line !== "…");
  expect(printed.split("\n")).toEqual(expect.arrayContaining(shown));
  const next = [...readme.matchAll(/^npx gedanken ((?!extract|ui)[^#\n]+?) *#/gm)].map(([, line]) =>
    line.split(" "),
  );
  expect(next).toHaveLength(4);
  for (const args of next)
    expect(await gedanken(args, { cwd, env: { GEDANKEN_STORE: "sample_models" } })).toMatchObject({
      status: 0,
    });
});

test("the committed store is sound, and its hand edit is in force", async () => {
  const cwd = checkout();
  const invoice = JSON.parse(readFileSync(join(cwd, "examples/inbox/invoices/2026-0141.json"), "utf8"));
  const { validate } = await storeAt(join(cwd, "output_models")).activeOutputType();

  expect(await gedanken(["check"], { cwd })).toMatchObject({ status: 0 });
  expect(validate(invoice).ok).toBe(true);
  expect(validate({ ...invoice, due: "2020-01-01" })).toMatchObject({
    issues: [{ message: expect.stringContaining("due before") }],
  });
});

test("each of the README's figures stands in the benchmarks", () => {
  const numbersIn = (text) => text.match(/\d+(?:[.,]\d+)*%?/g);
  const measured = numbersIn(readFileSync(`${ROOT}docs/benchmarks.md`, "utf8"));
  const [figures] = /^## Figures.*?(?=^## )/ms.exec(readme);

  expect(numbersIn(figures).filter((number) => !measured.includes(number))).toEqual([]);
});
