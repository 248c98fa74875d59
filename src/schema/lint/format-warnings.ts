import { formatIssues, type Issue } from "../../base/index.js";

const MAX_PLACES = 3;

/** Like `formatIssues`, but says each kind of warning once, with its count and its first places. */
export function formatWarnings(warnings: readonly Issue[]): string {
  const kinds = new Map<string, [Issue, ...Issue[]]>();
  for (const warning of warnings) {
    const alike = kinds.get(warning.message);
    if (alike) alike.push(warning);
    else kinds.set(warning.message, [warning]);
  }
  return formatIssues([...kinds.values()].map(summarize));
}

function summarize(alike: readonly [Issue, ...Issue[]]): Issue {
  const [first] = alike;
  if (alike.length === 1) return first;
  const places = alike.slice(0, MAX_PLACES).map(({ path }) => path || "the root");
  const list = [...places, ...(alike.length > MAX_PLACES ? ["…"] : [])].join(", ");
  return { ...first, path: "", message: `${first.message} (${alike.length} places: ${list})` };
}
