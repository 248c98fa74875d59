import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { testWalkthroughs } from "../support/walkthroughs.js";
import { packInto } from "./shell.js";

const folder = mkdtempSync(join(tmpdir(), "gedanken-tarball-"));
let tarball;
beforeAll(async () => {
  tarball = await packInto(folder);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

testWalkthroughs(() => ({
  tarball,
  // A page that forgets to install a program fails, and does not ask the registry for that name.
  prelude: 'npx() { command npx --offline --yes=false "$@"; }',
  variables: { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" },
}));
