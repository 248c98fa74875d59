import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { node, ROOT } from "../support/cli.js";
import { temporaryFolder } from "../support/temporary-folder.js";

// Vitest strips types unchecked, so an `expectTypeOf` can fail only under the compiler.
test("outputs and tool inputs are inferred from their schemas", async () => {
  const config = join(temporaryFolder(), "tsconfig.json");
  const compilerOptions = {
    typeRoots: [`${ROOT}node_modules/@types`],
    paths: { gedanken: [`${ROOT}dist/index.d.ts`] },
  };
  writeFileSync(
    config,
    JSON.stringify({
      extends: `${ROOT}tsconfig.json`,
      compilerOptions,
      include: [`${ROOT}test/agent/types.test-d.ts`],
    }),
  );

  expect(await node([`${ROOT}node_modules/typescript/bin/tsc`, "-p", config])).toMatchObject({
    stdout: "",
    status: 0,
  });
});
