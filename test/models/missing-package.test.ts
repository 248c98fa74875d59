import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { PROVIDERS } from "../../src/models/providers/providers.js";
import { temporaryFolder } from "../support/temporary-folder.js";

test("a provider's package that is not installed gets the command that installs it", () => {
  const folder = temporaryFolder();
  for (const part of readdirSync("dist")) cpSync(`dist/${part}`, join(folder, part), { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  // Every package but the provider's.
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync("node_modules").filter((name) => name !== "@ai-sdk"))
    symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name), "junction");
  const program = `
    const { Agent } = await import("./index.js");
    await new Agent({ model: "groq:any" }).run("Hello").catch((error) => console.log(error.code, error.message));`;

  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd: folder });

  expect(String(printed)).toMatch(/^missing_package .* npm install @ai-sdk\/groq@4\n$/);
});

test("each such command names the major version that the package declares", () => {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

  for (const { install } of PROVIDERS.values()) {
    const [, name, major] = /^(.+)@(\d+)$/.exec(install);
    expect(dependencies[name] ?? peerDependencies[name]).toMatch(new RegExp(`^\\^${major}\\.`));
  }
});
