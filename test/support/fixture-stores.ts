import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { ROOT } from "./cli.js";
import { describePostgres, sql, useCluster } from "./postgres.js";
import { temporaryFolder } from "./temporary-folder.js";

/** Calls `defineTests` for a format's folders and for its database, with a function that gives a fresh copy's locations. */
export function describeFixture(format, defineTests) {
  const fixture = `${ROOT}test/fixtures/format-${format}`;

  describe(`format ${format} in folders`, () => {
    defineTests(() => {
      const folder = temporaryFolder();
      cpSync(fixture, folder, { recursive: true });
      return { store: join(folder, "store"), sessions: join(folder, "sessions") };
    });
  });

  describePostgres(`format ${format} in Postgres`, () => {
    const cluster = useCluster();

    defineTests(async () => {
      const url = await cluster.createDatabase();
      await sql(url, readFileSync(`${fixture}/postgres.sql`, "utf8"));
      return { store: url, sessions: url };
    });
  });
}
