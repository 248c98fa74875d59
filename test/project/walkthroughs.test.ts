import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { node, ROOT } from "../support/cli.js";
import { expectPageToWork } from "../support/follow-page.js";
import { gitIn } from "../support/git.js";
import { describePostgres, useCluster } from "../support/postgres.js";
import { userProject } from "../support/user-project.js";

const FLAGS = ["--noEmit", "--strict", "--module", "nodenext", "--skipLibCheck", "--types", "node"];
const compile = (cwd, file) => node([`${ROOT}node_modules/typescript/bin/tsc`, ...FLAGS, file], { cwd });

test("the tutorial's steps work in order, and print what it shows", async () => {
  const cwd = userProject();

  expectPageToWork("docs/start/dataset.md", cwd);

  expect(await compile(cwd, "revenue.ts")).toMatchObject({ status: 0, stdout: "" });
});

describePostgres("the page for teams", () => {
  const cluster = useCluster();

  test("leads from a schema, through a merge, to production", async () => {
    const parent = userProject();
    const cwd = join(parent, "project");
    mkdirSync(cwd);
    symlinkSync(join(parent, "node_modules"), join(cwd, "node_modules"), "junction");
    writeFileSync(join(cwd, ".gitignore"), "node_modules\n");
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module" }));
    gitIn(cwd)("init --initial-branch main");

    expectPageToWork("docs/guides/teams.md", cwd, { PRODUCTION: await cluster.createDatabase() });

    expect(await compile(cwd, "output_models/index.ts")).toMatchObject({ status: 0, stdout: "" });
  });
});
