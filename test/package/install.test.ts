import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { npmInstall, packInto, run } from "./shell.js";

const { devDependencies } = JSON.parse(readFileSync(`${ROOT}package.json`, "utf8"));
const ENTRY_POINTS = {
  gedanken: "DynamicOutput",
  "gedanken/testing": "scriptedModel",
  "gedanken/ai-sdk": "withCapabilities",
  "gedanken/anthropic": "startRun",
  "gedanken/mcp": "serveMcp",
  "gedanken/verifiers/required-fields": "requiredFields",
};

const SOURCES = {
  "a tarball": packInto,
  "a git URL": async () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`,
};

describe.each(Object.keys(SOURCES))("installed from %s", (source) => {
  let project;
  const install = (...packages) => npmInstall(project, ...packages);
  const cli = (...args) => run(project, join(project, "node_modules/.bin/gedanken"), ...args);

  beforeAll(async () => {
    project = mkdtempSync(join(tmpdir(), "gedanken-user-"));
    writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
    await install(await SOURCES[source](project));
  });
  afterAll(() => rmSync(project, { recursive: true, force: true }));

  test("it brings no more packages than version 0.1 does", async () => {
    // What `ai` brings is the same for both, and changes with its releases.
    const packages = JSON.parse(await run(project, "npm", "query", "#gedanken *:not(#ai, #ai *)"));

    expect(packages.map(({ name }) => name)).toContain("sucrase");
    expect(packages.length).toBeLessThanOrEqual(72);
  });

  test("the CLI does the main job, under the shipped verifiers", async () => {
    cpSync(join(project, "node_modules/gedanken/examples/inbox"), join(project, "inbox"), {
      recursive: true,
    });

    const { recorded, failed } = JSON.parse(
      await cli("extract", "inbox", "--verifier", "node_modules/gedanken/verifiers", "--json"),
    );

    expect(failed).toEqual([]);
    expect(await cli("show", "invoice", "--format", "ts")).toContain("export interface Invoice {\n  /**");
    expect(await cli("check")).toContain(`${recorded} records: all agree`);
  });

  test.each(readdirSync(`${ROOT}examples`).filter((file) => file.endsWith(".ts")))(
    "examples/%s runs where it is installed",
    async (file) => {
      expect(
        await run(project, "npx", "--offline", "jiti", `node_modules/gedanken/examples/${file}`),
      ).not.toBe("");
    },
  );

  test.each(Object.entries(ENTRY_POINTS))(
    "%s loads by import and by require, with no optional peer",
    async (entry, name) => {
      const imported = await run(
        project,
        process.execPath,
        "--input-type=module",
        "-e",
        `console.log(typeof (await import("${entry}")).${name})`,
      );
      const required = await run(
        project,
        process.execPath,
        "--input-type=commonjs",
        "-p",
        `typeof require("${entry}").${name}`,
      );

      expect([imported, required]).toEqual(["function\n", "function\n"]);
    },
  );

  test("every entry point has its types, from ESM and from CommonJS, and so has the store", async () => {
    await install(...["@types/node", "@anthropic-ai/sdk"].map((name) => `${name}@${devDependencies[name]}`));
    const program = Object.entries(ENTRY_POINTS)
      .map(
        ([entry, name]) =>
          `import { ${name} } from "${entry}";\n// @ts-expect-error It would pass if it were typed as any.\nexport const not${name}: number = ${name};`,
      )
      .join("\n");
    for (const file of ["esm.mts", "commonjs.cts"]) writeFileSync(join(project, file), program);
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipLibCheck", "--types", "node"];

    expect(
      await run(
        project,
        `${ROOT}node_modules/.bin/tsc`,
        ...flags,
        "esm.mts",
        "commonjs.cts",
        "output_models/index.ts",
      ),
    ).toBe("");
  });
});
