import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Agent, openSessions } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeWith } from "../../support/describe-with.js";
import { describePostgres, sql, useCluster } from "../../support/postgres.js";
import { unpooled } from "../../support/store.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

const PGBOUNCER = ["pgbouncer", "/usr/sbin/pgbouncer"].find(
  (path) => spawnSync(path, ["--version"]).status === 0,
);
const describePgBouncer = describeWith("pgbouncer", PGBOUNCER !== undefined);

/** A pooler in transaction mode that hands each transaction another server connection. */
async function poolerFor(url) {
  const { port, username, password, pathname } = new URL(url);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const own = probe.address().port;
  await new Promise((closed) => probe.close(closed));
  const folder = temporaryFolder();
  chmodSync(folder, 0o755);
  const target = `host=127.0.0.1 port=${port} user=${username} password=${decodeURIComponent(password)}`;
  const settings = `listen_addr = 127.0.0.1\nlisten_port = ${own}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\nserver_round_robin = 1`;
  writeFileSync(join(folder, "pgbouncer.ini"), `[databases]\n* = ${target}\n[pgbouncer]\n${settings}\n`);
  const user = process.getuid?.() === 0 ? ["--user", "nobody"] : [];
  const pooler = spawn(PGBOUNCER, [...user, join(folder, "pgbouncer.ini")], { stdio: "ignore" });
  onTestFinished(() => void pooler.kill("SIGKILL"));
  const pooled = `postgres://${username}@127.0.0.1:${own}${pathname}`;
  await vi.waitFor(() => sql(pooled, "select 1"), { timeout: 30_000, interval: 100 });
  return pooled;
}

describePostgres("a pooler", () => {
  const cluster = useCluster();

  describePgBouncer("PgBouncer in transaction mode", () => {
    test("runs that share a session lose no turn, and leave no lock behind", async () => {
      const direct = await cluster.createDatabase();
      const url = await poolerFor(direct);
      const handles = Array.from({ length: 4 }, () => openSessions(unpooled(url)));
      onTestFinished(() => Promise.all(handles.map((sessions) => sessions.close())));
      const model = scriptedModel(() => ({ text: "Noted." }));

      await Promise.all(
        handles.flatMap((sessions) =>
          [1, 2, 3].map((turn) => new Agent({ model, sessions }).run(`Turn ${turn}`, { session: "s" })),
        ),
      );

      expect((await handles[0].read("s")).messages).toHaveLength(24);
      expect(await sql(direct, "select from pg_locks where locktype = 'advisory'")).toEqual([]);
    });
  });
});
