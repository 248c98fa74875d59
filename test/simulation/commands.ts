// What only the command line and the app do, through the one function that each of them calls.
import { evaluateReviewed, findDoubts, exportRecords } from "../../src/dataset/index.js";
import { LiveDataset } from "../../src/dataset/views/index.js";
import {
  checkStore,
  compactStore,
  coreOf,
  listCandidates,
  mergeTypes,
  promoteCandidate,
} from "../../src/store/index.js";

export function commandsOf(world) {
  const core = coreOf(world.store);
  return {
    addField: (key) => promoteCandidate(core, world.name, key),
    merge: (name, into) => mergeTypes(core, { name, into }),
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
    async shownInApp() {
      const dataset = new LiveDataset(world.store);
      const live = await dataset.type(world.name);
      await dataset.close();
      const ids = [...live.rows.ids];
      const records = await Promise.all(ids.map((id) => world.store.record(id)));
      return ids.filter((_, index) => records[index] && !records[index].excluded);
    },
  };
}
