import type { Code } from "./code.js";

/** The methods that wrap a schema's type in another. */
const WRAPPERS = new Set([".optional", ".nullable", ".nonoptional", ".or", ".and", ".apply"]);

/** How many Zod types an expression nests, one within the other. */
export function typeDepth(code: Code): number {
  const deepest = (codes: readonly Code[]): number =>
    codes.reduce((depth, inner) => Math.max(depth, typeDepth(inner)), 0);
  switch (code.kind) {
    case "word":
      return 0;
    case "sequence":
      return deepest(code.parts);
    case "block":
      return deepest(code.items);
    case "call":
      return 1 + deepest(code.args);
    case "chain":
      return (
        deepest([code.head, ...code.calls]) +
        code.calls.filter((link) => link.kind === "call" && WRAPPERS.has(link.callee)).length
      );
  }
}
