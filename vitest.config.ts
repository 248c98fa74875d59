import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = fileURLToPath(new URL("src/", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^gedanken$/, replacement: `${source}index.ts` },
      { find: /^gedanken\/(.+)$/, replacement: `${source}$1.ts` },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/live/**", "test/package/**"],
    setupFiles: ["test/support/clear-environment.js"],
    // By default one core stays free, which halves a small machine.
    maxWorkers: "100%",
    // No test is timed; these only end one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
