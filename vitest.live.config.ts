import { defineConfig } from "vitest/config";
import config from "./vitest.config.js";

// These tests call real providers, so they keep the environment that the others clear.
export default defineConfig({
  resolve: config.resolve,
  test: { include: ["test/live/**/*.test.ts"], testTimeout: 300_000 },
});
