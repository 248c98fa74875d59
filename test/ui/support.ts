import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { readDocuments } from "../../src/documents/index.js";
import { coreOf, noteFailures } from "../../src/store/index.js";
import { serveApp } from "../../src/ui/index.js";
import { ROOT } from "../support/cli.js";
import {
  addField,
  answerCall,
  changeCall,
  publish,
  reply,
  runScript,
  storeAt,
  saveOutcome,
} from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

export const text = { type: "string" };
export const object = (properties, required = []) => ({ type: "object", properties, required });
export const MARKUP = `"'></title></pre></style><img src=x.png onerror=alert(1)><script>alert(1)</script>&amp;<!--`;

const FIELDS = { haulier: text, weight: { type: "number", minimum: 0 }, note: text };

/** Stores `data` as the record of a file, and gives its id. */
export async function recordFile(store, path, data, { name = "delivery", ...more } = {}) {
  const core = coreOf(store);
  const type = await store.activeOutputType(name);
  for await (const document of readDocuments([path], { storeFolder: core.folder })) {
    const { file, hash, reader, text } = document;
    const [id] = await saveOutcome(core, {
      records: [{ type, data, ...more }],
      document: { file, hash, reader, text },
    });
    return id;
  }
}

/** Three deliveries: from a PDF, from text with a weight that it does not state, and from text with the model's own doubt. */
export async function deliveries(location?) {
  const folder = temporaryFolder();
  const store = storeAt(location ?? join(folder, "store"));
  await publish(store, "delivery", object(FIELDS, ["haulier"]), { reason: "The first notes" });
  copyFileSync(`${ROOT}examples/deliveries/DN-3107.pdf`, join(folder, "a.pdf"));
  writeFileSync(join(folder, "b.txt"), "Haulier: Parcelwing\nWeight: 12.4 kg");
  writeFileSync(join(folder, "c.txt"), "Haulier: Nordhang\nWeight: 3 kg\nSigned for Nordhang");
  const doubts = [
    { path: "/haulier", kind: "model", message: "The stamp is smudged.", alternatives: ["Nordhang AG"] },
  ];
  const ids = [
    await recordFile(store, join(folder, "a.pdf"), { haulier: "Fenland Cold Freight", weight: 185.5 }),
    await recordFile(store, join(folder, "b.txt"), { haulier: "Parcelwing", weight: 124 }),
    await recordFile(store, join(folder, "c.txt"), { haulier: "Nordhang", weight: 3 }, { doubts }),
  ];
  await noteFailures(coreOf(store), [{ source: "scan.pdf", file: "scan.pdf", reason: "It holds no text." }]);
  return { folder, store, ids };
}

/** An agent's draft that adds `seal`, and holds one answer. */
export async function holdAnswer(store, data = { haulier: "Corner Couriers", seal: "S-1" }) {
  await store.configure({ review: "always" });
  const change = changeCall("delivery", addField("seal"));
  change.input.reason = "Some are sealed";
  await runScript(store, [reply(change, answerCall("delivery", data))], { record: true }).result;
}

/** The app on a free port, until the test ends. `call` sends the key, and posts if it has a body. */
export async function appOver(store, options?) {
  const app = await serveApp(store, { port: 0, isReadOnly: false, storeArgument: "/data/store", ...options });
  onTestFinished(() => app.close());
  const { origin, searchParams } = new URL(app.url);
  const headers = { authorization: `Bearer ${searchParams.get("key")}` };
  const request = (path, body?) =>
    fetch(origin + path, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  const call = async (path, body?) => {
    const response = await request(path, body);
    return { status: response.status, ...(await response.json()) };
  };
  return { url: app.url, origin, headers, request, call };
}
