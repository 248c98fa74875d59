import { existsSync } from "node:fs";
import { type Writer } from "../backends/backend.js";
import { withJournal } from "../backends/journals.js";
import type { Finding } from "../backends/files/check-folder.js";
import { replaceFile } from "../backends/files/durable.js";
import { gitIn } from "../backends/files/git.js";
import { ignoreOurFiles, unignored } from "../backends/files/gitignore.js";
import { logEntriesIn } from "../backends/files/json-lines.js";
import { layoutOf } from "../backends/files/layout.js";
import { readIfPresent } from "../backends/files/read-file.js";
import type { Snapshot } from "../snapshot.js";
import { quotesRecord } from "./find-quotes.js";

/** The ways in which records reach git: each as a finding, with what mends it. */
export async function findLeaks(
  snapshot: Snapshot,
  folder: string | undefined,
): Promise<(Finding & { mend(writer: Writer): Promise<string> })[]> {
  const leaks: Awaited<ReturnType<typeof findLeaks>> = [];
  const layout = folder === undefined ? undefined : layoutOf(folder);
  const log = layout ? logEntriesIn(readIfPresent(layout.log)) : [];
  const quoting = await messagesWithRecords(snapshot, [
    ...snapshot.manifest.versions.map(({ lastError }) => lastError ?? ""),
    ...log.map(({ reason }) => reason),
  ]);
  if (quoting.size > 0) {
    leaks.push({
      code: "record_in_git",
      message:
        "A refusal in the manifest or the log quotes a stored record. `gedanken check --repair` takes it out. Commits that have it already keep it.",
      async mend(writer) {
        const manifest = await writer.readManifest();
        const versions = manifest.versions.map((version) =>
          quoting.has(version.lastError ?? "") ? { ...version, lastError: null } : version,
        );
        const blank = (_key: string, value: unknown) =>
          typeof value === "string" && quoting.has(value) ? "" : value;
        if (layout)
          await replaceFile(layout.log, log.map((entry) => `${JSON.stringify(entry, blank)}\n`).join(""));
        await writer.saveManifest({ ...manifest, versions }, []);
        return "Took the refusals that quote a stored record out of the manifest and the log.";
      },
    });
  }
  if (layout === undefined || !existsSync(layout.records)) return leaks;
  const git = gitIn(layout.folder);
  const isTracked = Boolean(git("ls-files", "records"));
  const offered = git("ls-files", "--others", "--exclude-standard", "records");
  // Outside a repository, the folder's own file says what will happen once it is in one.
  if (
    isTracked ||
    (offered === undefined
      ? existsSync(layout.gitignore) && unignored(layout).includes("records/")
      : offered !== "")
  ) {
    leaks.push({
      code: "records_not_ignored",
      message: `${isTracked ? `Git tracks ${layout.records}` : `${layout.gitignore} does not keep git from taking the records`}. \`gedanken check --repair\` keeps them out.`,
      async mend() {
        await ignoreOurFiles(layout);
        if (isTracked) git("rm", "-r", "-f", "--cached", "--quiet", "records");
        return `Kept ${layout.records} out of git.${isTracked ? " Commits that have the records already keep them." : ""}`;
      },
    });
  }
  return leaks;
}

async function messagesWithRecords({ backend }: Snapshot, messages: readonly string[]): Promise<Set<string>> {
  const suspects = [...new Set(messages)].filter((message) => message.includes("{"));
  const quoting = new Set<string>();
  await withJournal(backend, "records", async (journal) => {
    for await (const batch of suspects.length > 0 ? journal.read() : []) {
      const records = batch.flatMap((entry) =>
        entry.kind === "outcome" ? entry.records.map(({ data }) => data) : [],
      );
      for (const message of suspects) if (quotesRecord(message, records)) quoting.add(message);
    }
  });
  return quoting;
}
