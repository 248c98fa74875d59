// What only the command line and the app do, through the one function that each of them calls.
import { evaluateReviewed, findDoubts, exportRecords } from "../../src/dataset/index.js";
import { LiveDataset } from "../../src/dataset/views/index.js";
import {
  checkStore,
  compactStore,
  coreOf,
  findRecord,
  listCandidates,
  mergeTypes,
  promoteCandidate,
  readText,
  reopenDraft,
  takeSnapshot,
} from "../../src/store/index.js";

export function commandsOf(world) {
  const core = coreOf(world.store);
  const app = new LiveDataset(world.store);
  async function rowsOf(dataset) {
    const { rows } = await (await dataset.type(world.name)).whenWhole((all) => all.slice({}, 0, 1000));
    return rows
      .filter(({ isHeld, isExcluded }) => !isHeld && !isExcluded)
      .map(({ id, source, cells, corrected, isConfirmed }) => ({ id, source, cells, corrected, isConfirmed }))
      .sort((a, b) => a.id.localeCompare(b.id));
  }
  return {
    addField: (key) => promoteCandidate(core, world.name, key),
    merge: (name, into) => mergeTypes(core, { name, into }),
    tombstones: async () => [...(await (await takeSnapshot(core)).fold("all")).tombstones.keys()],
    /** False if compaction has removed the draft. */
    async reopenDraft(version) {
      const isThere = (await world.store.list()).some(
        (each) => each.name === world.name && each.version === version,
      );
      if (isThere) await reopenDraft(core, world.name, version);
      return isThere;
    },
    keptText: async (id) => readText(core, (await findRecord(core, id)).document),
    compact: () => compactStore(core),
    findings: async () => (await checkStore(core)).findings.map(({ code }) => code),
    candidates: async () =>
      Object.fromEntries((await listCandidates(core, world.name)).map(({ key, count }) => [key, count])),
    confirmedInEval: async () => (await evaluateReviewed(core, world.name)).confirmed,
    duplicates: async () =>
      (await findDoubts(world.store, world.name))
        .filter(({ doubts }) => doubts.some(({ kind }) => kind === "duplicate"))
        .map(({ id }) => id),
    async exported() {
      let text = "";
      const out = async (chunks) => {
        for await (const chunk of chunks) text += chunk;
      };
      await exportRecords(world.store, world.name, { out });
      return text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
    },
    /** By a server that has followed the journal since the store was opened, and by one that starts now. */
    async shownInApp() {
      const started = new LiveDataset(world.store);
      const [followed, fresh] = [await rowsOf(app), await rowsOf(started)];
      await started.close();
      return { followed, fresh };
    },
    closeApp: () => app.close(),
  };
}
