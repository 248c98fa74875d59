import type { Node } from "@babel/types";
import { type DataPath, isSamePath, type Move, originOf, startsWith } from "../../base/index.js";
import {
  argumentsOf,
  calleeOf,
  type Chain,
  chainOf,
  constantOf,
  containerOf,
  inlined,
  isComposing,
  isOuter,
  type Link,
  linkPrint,
  type ChainPart,
  partAtPath,
} from "./chain.js";
import { commentsOn } from "./edit-list.js";
import type { HandRule, RuleFinder } from "./find-rules.js";
import { kindOf } from "./kinds.js";
import { labelOf, mergeContainer, mergeExtension } from "./merge-container.js";
import {
  type DroppedRule,
  mapThreeWay,
  type Merging,
  type Modules,
  type PathPair,
  type ThreeWay,
} from "./merging.js";
import { NextCode } from "./next-code.js";
import { sourceOfNode } from "./parse-module.js";
import { type LinkPlan, planLinks, respellLinks } from "./plan-links.js";
import {
  endOf,
  fingerprint,
  indentAt,
  type Patch,
  patched,
  referencesIn,
  reindent,
  startOf,
} from "./syntax.js";
import { writeLinks } from "./write-links.js";

/** The path of a constant that is merged by its name, and not through a field. No move can match it. */
const NOWHERE: PathPair = { from: ["\0"], to: ["\0"] };

/**
 * A three-way merge over syntax trees. It starts from the person's text and makes in it only the changes that lie
 * between the two generated modules, so whatever it does not understand stays as it is.
 */
export class ModuleMerge implements Merging {
  readonly moves: readonly Move[];
  readonly finder: RuleFinder;
  readonly dropped: DroppedRule[] = [];
  readonly #modules: Modules;
  readonly #code: NextCode;
  readonly #patches: Patch[] = [];
  /** What each of the person's constants has become. A use that needs anything else gets its own copy. */
  readonly #merged = new Map<string, string>();

  constructor(modules: Modules, { finder, moves }: { finder: RuleFinder; moves: readonly Move[] }) {
    this.#modules = modules;
    this.#code = new NextCode(modules);
    this.finder = finder;
    this.moves = moves;
  }

  /** The merged module. Its new declarations are at its end, and those that are no longer used are still there. */
  run(): string {
    const { edited, after } = this.#modules;
    const root = this.merge(this.#roots(), { from: [], to: [] });
    for (const [name, { id }] of after.declarations) {
      if (id === undefined || !this.#code.isShared(name)) continue;
      const use = mapThreeWay(this.#modules, (module) =>
        chainOf(module, module.declarations.get(name)?.id ?? id),
      );
      this.#mergeReference(use, NOWHERE);
    }
    const whole = { start: 0, end: edited.source.length };
    const text = patched(edited.source, whole, [...this.#patches, [edited.root, root]]);
    return `${[text.trimEnd(), ...this.#code.declarations].join("\n\n")}\n`;
  }

  merge(given: ThreeWay, place: PathPair): string {
    if (kindOf(given.before) !== kindOf(given.after)) {
      const { head, links } = inlined(given.edited);
      const rules = links.filter(this.#isRule).map((link) => this.finder.ruleOf(link, place.from));
      this.drop([...rules, ...this.#ownRules(head, place.from)], "its field is now of another type");
      return this.#generate(given.after, place.to);
    }
    const shared = this.#mergeComposed(given, place) ?? this.#mergeReference(given, place);
    if (shared !== undefined) return shared;
    if (constantOf(given.after) !== undefined && isUntouched(given))
      return this.#generate(given.after, place.to);
    const versions = mapThreeWay(given, inlined);
    let plan = planLinks(versions, this.#isRule);
    let head = this.#mergeHead(versions, place, plan);
    if (head === undefined) {
      this.drop(this.#ownRules(versions.edited.head, place.from), "its field has changed");
      head = this.#generate({ ...versions.after, node: versions.after.head }, place.to);
      // What the person's head stated, the generator states in methods.
      if (fingerprint(versions.edited.head) !== fingerprint(versions.before.head) || plan.isRespelt)
        plan = respellLinks(versions, this.#isRule);
    }
    return head + writeLinks(plan, { versions, place, merging: this, code: this.#code });
  }

  write(part: ChainPart, parent: DataPath): string {
    const path = part.key === undefined ? parent : [...parent, part.key];
    const origin = originOf(path, this.moves);
    const parentOrigin = originOf(parent, this.moves);
    const hasMoved =
      origin && part.key !== undefined && !(parentOrigin && isSamePath(origin, [...parentOrigin, part.key]));
    const { edited, before } = this.#roots();
    const [own, old] = hasMoved ? [partAtPath(edited, origin), partAtPath(before, origin)] : [];
    if (!own || !old || !origin) return labelOf(part) + this.#generate(part.chain, path);

    const value = this.merge(
      { edited: own.chain, before: old.chain, after: part.chain },
      { from: origin, to: path },
    );
    const indent = indentAt(part.chain.module.source, startOf(part.chain.node));
    const comments = own.list && own.entry ? commentsOn(edited.module, own.list, own.entry) : [];
    const entry =
      labelOf(part) + reindent(value, indentAt(edited.module.source, startOf(own.chain.node)), indent);
    return [...comments, entry].join(`\n${indent}`);
  }

  drop(rules: readonly HandRule[], cause: string): void {
    this.dropped.push(...rules.map((rule) => ({ ...rule, cause })));
  }

  /** Keeps an object that is put together by `.extend()` and the like as it is, where its last step can take the change. */
  #mergeComposed(given: ThreeWay, place: PathPair): string | undefined {
    const { links } = given.edited;
    const link = links.findLast(isComposing);
    if (link === undefined) return undefined;
    const edited = { ...given.edited, links: links.slice(links.indexOf(link) + 1) };
    const versions = { edited, before: inlined(given.before), after: inlined(given.after) };
    const plan = planLinks(versions, this.#isRule);
    const start = plan.isRespelt ? undefined : mergeExtension(versions, link, place, this);
    if (start !== undefined)
      return start + writeLinks(plan, { versions, place, merging: this, code: this.#code });
    // The object that it starts from has other fields, which a merge into that one would remove.
    if (links.some(({ name }) => name === "pick" || name === "omit"))
      throw new Error("The object must be written out.");
    return undefined;
  }

  /** Keeps the name of a constant, and merges into the constant itself. Undefined where it must be written out. */
  #mergeReference(versions: ThreeWay, place: PathPair): string | undefined {
    const { edited } = versions;
    const own = constantOf(edited);
    if (own === undefined) return undefined;
    const [old, next] = [split(versions.before), split(versions.after)];
    const plan = planLinks({ edited, before: old.use, after: next.use }, this.#isRule);
    const target = next.name ?? fingerprint(next.body.head) + next.body.links.map(linkPrint).join();
    const isPromised =
      next.name !== own.name && (this.#code.isShared(own.name) || this.#code.isShared(next.name ?? ""));
    if (plan.isRespelt || isPromised || (this.#merged.get(own.name) ?? target) !== target) return undefined;
    if (!this.#merged.has(own.name)) {
      this.#merged.set(own.name, target);
      if (next.name !== undefined) this.#code.identify(next.name, own.name);
      this.#patches.push([
        own.body.node,
        this.merge({ edited: own.body, before: old.body, after: next.body }, place),
      ]);
      if (next.name !== undefined) this.#mergeType(own.name, next.name);
    }
    return (
      sourceOfNode(edited.module, edited.head) +
      writeLinks(plan, { versions, place, merging: this, code: this.#code })
    );
  }

  /** A recursive constant has its type written out, which must follow its schema. */
  #mergeType(ownName: string, nextName: string): void {
    const { edited, before, after } = this.#modules;
    const [own, next] = [edited.declarations.get(ownName), after.declarations.get(nextName)];
    if (!own?.id || !own.alias || !next?.alias) return;
    const old = before.declarations.get(ownName)?.alias;
    const isRecursive = next.id?.type === "Identifier" && Boolean(next.id.typeAnnotation);
    if (old === undefined ? !isRecursive : fingerprint(old) === fingerprint(next.alias)) return;
    this.#patches.push(
      [own.id, isRecursive ? `${ownName}: z.ZodType<${ownName}>` : ownName],
      [own.alias, this.#code.copy(next.alias)],
    );
  }

  /** Undefined where the generator's head must take the place of the person's. */
  #mergeHead(versions: ThreeWay, place: PathPair, { isRespelt }: LinkPlan): string | undefined {
    const { edited, before, after } = versions;
    const merged = mergeContainer(versions, place, this);
    if (merged !== undefined || isRespelt) return merged;
    if (fingerprint(before.head) === fingerprint(after.head)) return sourceOfNode(edited.module, edited.head);
    // A function that is given one schema, such as `z.preprocess`, is taken to leave its shape alone.
    const [wrapped, ...others] = argumentsOf(edited)
      .map((arg) => chainOf(edited.module, arg))
      .filter((chain) => calleeOf(inlined(chain)).startsWith("z."));
    if (wrapped === undefined || others.length > 0 || kindOf(wrapped) !== kindOf(before)) return undefined;
    const inner = this.merge(
      { edited: wrapped, before: { ...before, links: [] }, after: { ...after, links: [] } },
      place,
    );
    return patched(edited.module.source, edited.head, [[wrapped.node, inner]]);
  }

  /** The generator's text for a chain, but for the fields that have moved into it. */
  #generate(chain: Chain, path: DataPath): string {
    const parts = this.moves.some(({ to }) => startsWith(to, path)) ? (containerOf(chain)?.parts ?? []) : [];
    return this.#code.copy(
      chain.node,
      parts.map((part) => [part.entry ?? part.chain.node, this.write(part, path)]),
    );
  }

  /** The rules of a head itself. Those of its fields may yet be carried to where the fields have moved. */
  #ownRules(head: Node, path: DataPath): HandRule[] {
    return this.finder.rulesIn(head, path).filter((rule) => rule.path.length === path.length);
  }

  #roots(): ThreeWay {
    return mapThreeWay(this.#modules, (module) => chainOf(module, module.root));
  }

  readonly #isRule = (link: Link): boolean => this.finder.isRule(link);
}

/** A generated chain as a definition and one use of it, whether or not the definition has a name. */
function split(chain: Chain): { name?: string; body: Chain; use: Chain } {
  const constant = constantOf(chain);
  if (constant !== undefined) return { ...constant, use: chain };
  return {
    body: { ...chain, links: chain.links.filter((link) => !isOuter(link)) },
    use: { ...chain, links: chain.links.filter(isOuter) },
  };
}

function isUntouched({ edited, before }: ThreeWay): boolean {
  const { node, module } = edited;
  const hasComments = module.comments.some((one) => startOf(one) > startOf(node) && endOf(one) < endOf(node));
  const usesConstants = referencesIn(node).some(({ name }) => module.declarations.get(name)?.id);
  return !hasComments && !usesConstants && fingerprint(node) === fingerprint(before.node);
}
