// Finding tools and types by text, or finding that none fits.
export type { IndexedTool } from "./indexed-tool.js";
export { type DescribedField, mayBeOneFact, typeLikeness } from "./likeness.js";
export type { MatchedPart, SearchCandidate, SearchHit, SearchResult, SearchSignal } from "./search-result.js";
export {
  checkLimit,
  GATES,
  type SearchGate,
  type SearchOptions,
  ToolIndex,
  type ToolIndexOptions,
} from "./tool-index.js";
export { indexTypes, typeAsTool, type TypeIndex, type TypeQuery } from "./type-index.js";
