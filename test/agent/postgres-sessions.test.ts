import { expect, onTestFinished, test } from "vitest";
import { postgresSessions } from "../../src/agent/sessions/postgres-sessions.js";
import { Database } from "../../src/store/backends/index.js";
import { unpooled } from "../support/store.js";
import { describePostgres, useCluster } from "../support/postgres.js";
import { sessionsContract } from "./sessions-contract.js";

const { signal } = new AbortController();

function open(url) {
  const sessions = postgresSessions(new Database(unpooled(url)));
  onTestFinished(() => sessions.close());
  return sessions;
}

describePostgres("sessions in Postgres", () => {
  const cluster = useCluster();

  sessionsContract(() => cluster.createDatabase());

  test("more sessions can be held at once than there are connections", async () => {
    const sessions = open(await cluster.createDatabase());
    const holdFrom = (index) =>
      sessions.hold(`s${index}`, signal, async (held) => {
        await held.write("held");
        return index === 150 ? sessions.read("s1") : holdFrom(index + 1);
      });

    expect(await holdFrom(1)).toBe("held");
  });

  test("a holder whose connection dropped cannot write over the next holder", async () => {
    const url = await cluster.createDatabase();
    const sessions = open(url);

    const stale = sessions.hold("chat", signal, async (held) => {
      await cluster.stop();
      await cluster.start();
      await open(url).hold("chat", signal, (next) => next.write("newer"));
      await sessions.hold("other", signal, (other) => other.write("on a new connection"));
      await held.write("stale");
    });

    await expect(stale).rejects.toMatchObject({ code: "database_unreachable" });
    expect([await sessions.read("chat"), await sessions.read("other")]).toEqual([
      "newer",
      "on a new connection",
    ]);
  });
});
