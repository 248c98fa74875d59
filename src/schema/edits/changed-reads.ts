import { type Chain, containerOf, inlined } from "./chain.js";
import { kindOf, pairBranches } from "./kinds.js";
import type { Path } from "./moves.js";

/** The first field under `before` that a rule reads by these names, and that `after` no longer gives as it was. */
export function changedRead(before: Chain, after: Chain, names: ReadonlySet<string>): Path | undefined {
  const seen = new Set<unknown>();
  const visit = (old: Chain, next: Chain | undefined, path: Path): Path | undefined => {
    const [was, is] = [inlined(old), next && inlined(next)];
    if (is === undefined || (path.length > 0 && (kindOf(was) !== kindOf(is) || mayNowBeAbsent(was, is))))
      return path;
    if (seen.has(was.head)) return undefined;
    const { form, parts = [] } = containerOf(was) ?? {};
    const others = containerOf(is)?.parts ?? [];
    const branches = form === "branches" ? pairBranches(parts, others) : undefined;
    seen.add(was.head);
    for (const [index, part] of parts.entries()) {
      if (form === "fields" && !names.has(part.key ?? "")) continue;
      const other = branches
        ? branches.get(part)
        : form === "slots"
          ? others[index]
          : others.find(({ key }) => key === part.key);
      // A branch that is gone is never given to the rule.
      if (branches && other === undefined) continue;
      const found = visit(part.chain, other?.chain, part.key === undefined ? path : [...path, part.key]);
      if (found !== undefined) return found;
    }
    seen.delete(was.head);
    return undefined;
  };
  return visit(before, after, []);
}

function mayNowBeAbsent(before: Chain, after: Chain): boolean {
  const has = ({ links }: Chain, method: string): boolean => links.some(({ name }) => name === method);
  return ["optional", "nullable"].some((method) => has(after, method) && !has(before, method));
}
