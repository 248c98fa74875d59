// Loaded with --import, it makes every folder behave as one on a share without hard links does.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const refusal = (code, syscall) => Object.assign(new Error(`${code}: ${syscall}`), { code, syscall });
const { writeFileSync } = fs;
const { open } = fs.promises;

fs.linkSync = () => {
  throw refusal("EPERM", "link");
};
fs.promises.link = () => Promise.reject(refusal("EPERM", "link"));
fs.promises.open = async (path, ...rest) => {
  const handle = await open(path, ...rest);
  if (fs.statSync(path).isDirectory()) handle.sync = () => Promise.reject(refusal("EINVAL", "fsync"));
  return handle;
};
// Widens the moment in which a new lock is empty.
fs.writeFileSync = (file, text, options) => {
  if (options?.flag !== "wx") return writeFileSync(file, text, options);
  const descriptor = fs.openSync(file, "wx");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  writeFileSync(descriptor, text);
  fs.closeSync(descriptor);
};
syncBuiltinESMExports();
