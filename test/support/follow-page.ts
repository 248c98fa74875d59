import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./cli.js";
import { GIT_VARIABLES } from "./git.js";
import { editFile } from "./store.js";
import { temporaryFolder } from "./temporary-folder.js";

/**
 * Does what a page of the manual says, block by block, as in one terminal: a `cd` and a variable last.
 * `file=PATH` saves a block, or applies a `diff`. An `sh` block is run unless it is marked `skip`, and must exit with 1
 * if it is marked `fails`. The lines of a `text` block must be in what the last commands printed, but for a `…`.
 * `prelude` is run before each block, and `tarball` takes the place of the page's path to the package.
 */
export function expectPageToWork(page, cwd, { variables, prelude = "", tarball }) {
  const blocks = [...readFileSync(ROOT + page, "utf8").matchAll(/^```(\w+) ?(.*?)\n(.*?)^```/gms)];
  const state = join(temporaryFolder(), "variables");
  // Without what npm gives to this project's scripts, which would make the checkout the page's project.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_(ENV|PATH)$)/i.test(name),
  );
  let env = { ...Object.fromEntries(inherited), ...GIT_VARIABLES, ...variables, PWD: cwd };
  let printed = "";
  expect(blocks).not.toEqual([]);
  for (const [, language, note, text] of blocks) {
    const file = note.replace("file=", "");
    if (language === "diff") {
      const [before, after] = [/^-(.*)/gm, /^\+(.*)/gm].map((side) =>
        [...text.matchAll(side)].map(([, line]) => line).join("\n"),
      );
      editFile(env.PWD, file, before, after);
    } else if (note.startsWith("file=")) {
      mkdirSync(dirname(join(env.PWD, file)), { recursive: true });
      writeFileSync(join(env.PWD, file), text);
    } else if (language === "text") {
      for (const piece of text.split(/[\n…]/)) expect(printed).toContain(piece);
    } else if (language === "sh" && note !== "skip") {
      const commands = tarball ? text.replaceAll(/\/path\/to\/gedanken-[\d.]+tgz/g, tarball) : text;
      const script = `${prelude}\ntrap 'env -0 > "${state}"' EXIT; set -aeo pipefail\n${commands}`;
      const { status, stdout, stderr } = spawnSync("bash", ["-c", script], {
        cwd: env.PWD,
        env,
        encoding: "utf8",
      });
      printed = stderr + stdout;
      expect(status, `${text}\n${printed}`).toBe(note === "fails" ? 1 : 0);
      const lines = readFileSync(state, "utf8").split("\0").filter(Boolean);
      env = Object.fromEntries(lines.map((line) => line.split(/=(.*)/s, 2)));
    }
  }
}
