import { GedankenError } from "../../base/index.js";
import type { Backend } from "./backend.js";

/** The back end, refusing writes if `readOnly`, and every use while nothing is stored there if `mustExist`. */
export function restrictBackend(backend: Backend, { readOnly = false, mustExist = false }): Backend {
  if (!readOnly && !mustExist) return backend;
  const { location, folder } = backend;
  let isFound = !mustExist;
  const reading =
    <Args extends unknown[], Result>(method: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      isFound ||= await backend.exists();
      if (isFound) return method(...args);
      throw new GedankenError("store_unavailable", `There is no store at ${location}. Check the location.`);
    };
  const refuse = async (): Promise<never> => {
    throw new GedankenError(
      "store_read_only",
      `${location} was opened read-only. Open it without \`readOnly\` to change it.`,
    );
  };
  return {
    location,
    folder,
    isReadOnly: readOnly,
    database: readOnly ? undefined : backend.database,
    exists: () => backend.exists(),
    close: () => backend.close(),
    readManifest: reading(() => backend.readManifest()),
    readSchema: reading((version) => backend.readSchema(version)),
    readModule: reading((version) => backend.readModule(version)),
    readMappings: reading(() => backend.readMappings()),
    readLog: reading(() => backend.readLog()),
    openJournal: reading((name) => backend.openJournal(name)),
    readRuns: (maxAgeMs) => backend.readRuns(maxAgeMs),
    noteRun: readOnly ? refuse : (id, note, maxAgeMs) => backend.noteRun(id, note, maxAgeMs),
    tryLock: readOnly ? refuse : reading((name) => backend.tryLock(name)),
    write: readOnly ? refuse : (work) => reading(() => backend.write(work))(),
  };
}
