import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { node, ROOT } from "./cli.js";
import { expectPageToWork } from "./follow-page.js";
import { describePostgres, useCluster } from "./postgres.js";
import { temporaryFolder } from "./temporary-folder.js";

const read = (page) => readFileSync(ROOT + page, "utf8");
/** The review app's page has only commands that serve until they are stopped. test/ui drives the app. */
const PAGES = ["start", "guides"]
  .flatMap((folder) => readdirSync(`${ROOT}docs/${folder}`).map((file) => `docs/${folder}/${file}`))
  .filter((page) => page.endsWith(".md") && page !== "docs/guides/review.md" && /^```sh$/m.test(read(page)));
const needsDatabase = (page) => read(page).includes("$DATABASE_URL");
const needsQueue = (page) => read(page).includes("gedanken worker");
const HAS_QUEUE = Number.parseInt(process.versions.node, 10) >= 22;

/** Tests that each tutorial and guide works as printed, in a new project. `shell()` gives the options of `expectPageToWork`. */
export function testWalkthroughs(shell) {
  async function follow(page, variables = {}) {
    const cwd = join(temporaryFolder(), "project");
    mkdirSync(cwd);
    const options = shell();
    const all = { ...options, variables: { ...options.variables, ...variables } };
    // The guides start from the steps that the index gives.
    expectPageToWork("docs/README.md", cwd, all);
    expectPageToWork(page, cwd, all);

    const { stdout } = spawnSync(
      "find",
      [".", "-name", "node_modules", "-prune", "-o", "-name", "*.ts", "-print"],
      { cwd, encoding: "utf8" },
    );
    const files = stdout.split("\n").filter(Boolean);
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipLibCheck", "--types", "node"];
    const types = ["--typeRoots", `${ROOT}node_modules/@types`];
    return node([`${ROOT}node_modules/typescript/bin/tsc`, ...flags, ...types, ...files], { cwd });
  }

  test.each(PAGES.filter((page) => !needsDatabase(page)))(
    "%s works as printed, and leaves code that compiles",
    async (page) => expect(await follow(page)).toMatchObject({ status: 0, stdout: "" }),
    600_000,
  );

  describePostgres("with a database", () => {
    const cluster = useCluster();

    for (const page of PAGES.filter(needsDatabase)) {
      test.skipIf(needsQueue(page) && !HAS_QUEUE)(
        `${page} works as printed, and leaves code that compiles`,
        async () => {
          const compiled = await follow(page, { DATABASE_URL: await cluster.createDatabase() });

          expect(compiled).toMatchObject({ status: 0, stdout: "" });
        },
        600_000,
      );
    }
  });
}
