// Runs seeded sequences of a user's actions against the reference, and checks the laws of docs/reference/records.md after each.
// `npm run simulate` runs it for long. SIMULATION_STEPS and SIMULATION_SEED choose how long, and which sequences.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describePostgres, sql, useCluster } from "../support/postgres.js";
import { ACTIONS } from "./actions.js";
import { randomOf } from "./inbox.js";
import { syncTarget } from "./synced-tables.js";
import { World } from "./world.js";

const STEPS = Number(process.env.SIMULATION_STEPS ?? 1500);
const SEED = Number(process.env.SIMULATION_SEED ?? 1);
const STEPS_A_SEQUENCE = 50;
const MAX_SHRINKS = 150;
const NO_TIMEOUT = { timeout: 0 };

const weighted = Object.entries(ACTIONS).flatMap(([name, [weight]]) => Array(weight).fill(name));
const step = fc.noShrink(fc.noBias(fc.tuple(fc.constantFrom(...weighted), fc.nat(1e6))));

/** Gives the number of steps that were taken. */
async function simulate(share, locationIn) {
  let taken = 0;
  let shrinksLeft;
  const sequences = fc.noBias(fc.array(step, { maxLength: 2 * STEPS_A_SEQUENCE, size: "max" }));
  const property = fc.asyncProperty(sequences, async (steps) => {
    if (shrinksLeft === undefined ? taken >= STEPS * share : --shrinksLeft < 0) return;
    const folder = mkdtempSync(join(tmpdir(), "gedanken-laws-"));
    const world = await World.open(folder, await locationIn(folder));
    try {
      for (const [name, seed] of steps) {
        await ACTIONS[name][1](world, randomOf(seed));
        await world.checkLaws();
        taken++;
      }
      await world.checkThoroughly();
    } catch (error) {
      shrinksLeft ??= MAX_SHRINKS;
      throw error;
    } finally {
      await world.close();
      rmSync(folder, { recursive: true });
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: Math.ceil((2 * STEPS * share) / STEPS_A_SEQUENCE) + 10 });
  return taken;
}

test("no sequence of actions breaks a law in memory", NO_TIMEOUT, async () => {
  expect(await simulate(0.7, () => ":memory:")).toBeGreaterThanOrEqual(0.7 * STEPS);
});

test("no sequence of actions breaks a law in a folder", NO_TIMEOUT, async () => {
  expect(await simulate(0.25, (folder) => join(folder, "store"))).toBeGreaterThanOrEqual(0.25 * STEPS);
});

describePostgres("on Postgres", () => {
  const cluster = useCluster();

  test("no sequence of actions breaks a law", NO_TIMEOUT, async () => {
    const url = (syncTarget.url = await cluster.createDatabase());
    const emptied = () => sql(url, "drop schema if exists gedanken cascade").then(() => url);

    expect(await simulate(0.05, emptied)).toBeGreaterThanOrEqual(0.05 * STEPS);
  });

  test("nor in a folder that is synced to it", NO_TIMEOUT, async () => {
    syncTarget.url = await cluster.createDatabase();

    expect(await simulate(0.2, (folder) => join(folder, "store"))).toBeGreaterThanOrEqual(0.2 * STEPS);
  });
});
