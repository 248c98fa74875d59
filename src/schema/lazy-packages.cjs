// Packages that synchronous functions load on first use. This file is CommonJS because a literal `require` is the one
// synchronous, lazy import that bundlers follow.
/* oxlint-disable typescript/no-unsafe-assignment, typescript/no-unsafe-call, typescript/no-unsafe-member-access, typescript/no-unsafe-return -- typed in lazy-packages.d.cts */
exports.loadAjv = () => require("ajv/dist/2020.js");
exports.loadSucrase = () => require("sucrase");
exports.loadGetTsconfig = () => require("get-tsconfig");

// In an ES module bundle, esbuild's stand-in for `require` throws even for Node's own modules, unless there is a global
// `require` to call. Lazily loaded CommonJS packages such as `yaml` and `pg` need those modules, so supply one there.
try {
  require("node:util");
} catch {
  globalThis.require ??= (name) => {
    const builtin = process.getBuiltinModule(name);
    if (builtin) return builtin;
    throw Object.assign(new Error(`Cannot find module '${name}'`), { code: "MODULE_NOT_FOUND" });
  };
}
