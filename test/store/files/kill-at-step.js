// Runs one store operation, and kills the process just before its Nth call that changes the disk.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const [folder, step, operation, id] = process.argv.slice(2);
let steps = 0;
const count = (owner, name) => {
  const original = owner[name];
  owner[name] = function (...args) {
    if (String(args[0]).includes(".lock") && name !== "appendFileSync") return original.apply(this, args);
    if (++steps === Number(step)) process.kill(process.pid, "SIGKILL");
    return original.apply(this, args);
  };
};
for (const name of ["rename", "link"]) count(fs.promises, name);
for (const name of ["rmSync", "appendFileSync"]) count(fs, name);
syncBuiltinESMExports();

const { openStore } = await import("../../../dist/index.js");
const { coreOf } = await import("../../../dist/store/core.js");
const { compactStore } = await import("../../../dist/store/upkeep/compact-store.js");
const { repairStore } = await import("../../../dist/store/upkeep/repair-store.js");
const store = openStore(folder);
if (operation === "upgrade") await store.configure({ frozen: true });
if (operation === "erase") await store.eraseRecord(id);
if (operation === "compact") await compactStore(coreOf(store));
if (operation === "repair") await repairStore(coreOf(store));
if (operation === "author") await store.author("pet", { type: "object" });
