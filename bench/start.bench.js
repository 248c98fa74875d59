// Start-up. Each pair of processes starts in turn, 41 times; the figures are the medians.
// - import: `import "gedanken"`, against `import "ai"`. Both load Zod.
// - list: `gedanken list` on 100 versions of 20 types, against `node -e ""`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "gedanken";
import { CLI, ratioOf, time } from "./measure.js";

export default async function measure() {
  const folder = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
  try {
    const store = openStore(folder);
    for (let index = 0; index < 100; index++) {
      const schema = { type: "object", properties: { [`field_${index}`]: { type: "string" } } };
      const { name, version } = await store.author(`type_${index % 20}`, schema, { reason: "A new field." });
      await store.activate(name, version);
    }
    const importing = (name) => ["--input-type=module", "-e", `import "${name}"`];
    return {
      import: compare({ gedankenMs: importing("gedanken"), aiMs: importing("ai") }),
      list: compare({ listMs: [CLI, "list", "--store", folder], nodeMs: ["-e", ""] }),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function compare(starts) {
  const start = (args) => time(() => execFileSync(process.execPath, args));
  const pairs = Array.from({ length: 41 }, () => Object.values(starts).map(start));
  return ratioOf(pairs, Object.keys(starts));
}
