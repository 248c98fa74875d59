import type { Node } from "@babel/types";
import { toPointer } from "../pointer.js";
import {
  argumentsOf,
  calleeOf,
  type Chain,
  chainOf,
  constantOf,
  containerOf,
  inlined,
  isOuter,
  type Link,
  linkPrint,
  type Part,
  partAtPath,
} from "./chain.js";
import { changedRead } from "./changed-reads.js";
import { commentsOn } from "./edit-list.js";
import type { Rule, RuleFinder } from "./find-rules.js";
import { kindOf } from "./kinds.js";
import { labelOf, mergeContainer, type Merging, type Place } from "./merge-container.js";
import { isSamePath, type Move, originOf, type Path, startsWith } from "./moves.js";
import { type ParsedModule, textOf } from "./parse-module.js";
import { type LinkPlan, planLinks, respell, type Versions } from "./plan-links.js";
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

export type Modules = Readonly<Record<keyof Versions, ParsedModule>>;

export interface DroppedRule extends Rule {
  readonly cause: string;
}

/** For a constant that is met by its name, and not by way of a field. No move can name this key. */
const NOWHERE: Place = { from: ["\0"], to: ["\0"] };

/**
 * A three-way merge over syntax trees. It starts from the person's text and makes in it only the changes that lie
 * between the two generated modules, so whatever it does not understand stays as it is.
 */
export class ModuleMerge implements Merging {
  readonly moves: readonly Move[];
  readonly dropped: DroppedRule[] = [];
  readonly #modules: Modules;
  readonly #finder: RuleFinder;
  readonly #patches: Patch[] = [];
  readonly #appended: string[] = [];
  /** The name in the result of each constant and helper of the next version. */
  readonly #names = new Map<string, string>();
  /** What each of the person's constants has become. A use that needs anything else gets its own copy. */
  readonly #merged = new Map<string, string>();

  constructor(modules: Modules, { finder, moves }: { finder: RuleFinder; moves: readonly Move[] }) {
    this.#modules = modules;
    this.#finder = finder;
    this.moves = moves;
  }

  /** The merged module. Its new declarations are at its end, and those that are no longer used are still there. */
  run(): string {
    const { edited, after } = this.#modules;
    const root = this.merge(this.#roots(), { from: [], to: [] });
    for (const name of after.declarations.keys()) if (this.#isShared(name)) this.#nameOf(name);
    const whole = { start: 0, end: edited.source.length };
    const text = patched(edited.source, whole, [...this.#patches, [edited.root, root]]);
    return `${[text.trimEnd(), ...this.#appended].join("\n\n")}\n`;
  }

  merge(given: Versions, place: Place): string {
    if (kindOf(given.before) !== kindOf(given.after)) {
      const { head, links } = inlined(given.edited);
      const rules = links.filter(this.#isRule).map((link) => this.#finder.ruleOf(link, place.from));
      this.#dropRules([...rules, ...this.#ownRules(head, place.from)], "its field is now of another type");
      return this.#generate(given.after, place.to);
    }
    const shared = this.#mergeReference(given, place);
    if (shared !== undefined) return shared;
    if (constantOf(given.after) !== undefined && isUntouched(given))
      return this.#generate(given.after, place.to);
    const versions = {
      edited: inlined(given.edited),
      before: inlined(given.before),
      after: inlined(given.after),
    };
    let plan = planLinks(versions, this.#isRule);
    let head = this.#mergeHead(versions, place, plan);
    if (head === undefined) {
      this.#dropRules(this.#ownRules(versions.edited.head, place.from), "its field has changed");
      head = this.#generate({ ...versions.after, node: versions.after.head }, place.to);
      // What the person's head stated, the generator states in methods.
      if (fingerprint(versions.edited.head) !== fingerprint(versions.before.head) || plan.isRespelt)
        plan = respell(versions, this.#isRule);
    }
    return head + this.#writeLinks(plan, versions, place);
  }

  write(part: Part, parent: Path): string {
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

  drop(node: Node, path: Path): void {
    this.#dropRules(this.#finder.rulesIn(node, path), "the code that holds it has been overridden");
  }

  /** Keeps the name of a constant, and merges into the constant itself. Undefined where it must be written out. */
  #mergeReference(versions: Versions, place: Place): string | undefined {
    const { edited } = versions;
    const own = constantOf(edited);
    if (own === undefined) return undefined;
    const [old, next] = [split(versions.before), split(versions.after)];
    const plan = planLinks({ edited, before: old.use, after: next.use }, this.#isRule);
    const target = next.name ?? fingerprint(next.body.head) + next.body.links.map(linkPrint).join();
    const isPromised =
      next.name !== own.name && (this.#isShared(own.name) || this.#isShared(next.name ?? ""));
    if (plan.isRespelt || isPromised || (this.#merged.get(own.name) ?? target) !== target) return undefined;
    if (!this.#merged.has(own.name)) {
      this.#merged.set(own.name, target);
      if (next.name !== undefined && !this.#names.has(next.name)) this.#names.set(next.name, own.name);
      this.#patches.push([
        own.body.node,
        this.merge({ edited: own.body, before: old.body, after: next.body }, place),
      ]);
      if (next.name !== undefined) this.#mergeType(own.name, next.name);
    }
    return textOf(edited.module, edited.head) + this.#writeLinks(plan, versions, place);
  }

  /** A recursive constant has its type written out, which must follow its schema. */
  #mergeType(ownName: string, nextName: string): void {
    const { edited, before, after } = this.#modules;
    const [own, old, next] = [
      edited.declarations.get(ownName),
      before.declarations.get(ownName),
      after.declarations.get(nextName),
    ];
    if (
      !own?.id ||
      !own.alias ||
      !next?.id ||
      !next.alias ||
      fingerprint(old?.alias) === fingerprint(next.alias)
    )
      return;
    const isRecursive = next.id.type === "Identifier" && next.id.typeAnnotation;
    if (old === undefined && !isRecursive) return;
    this.#patches.push(
      [own.id, isRecursive ? `${ownName}: z.ZodType<${ownName}>` : ownName],
      [own.alias, this.#copy(next.alias)],
    );
  }

  /** Undefined where the generator's head must take the place of the person's. */
  #mergeHead(versions: Versions, place: Place, { isRespelt }: LinkPlan): string | undefined {
    const { edited, before, after } = versions;
    const merged = mergeContainer(versions, place, this);
    if (merged !== undefined || isRespelt) return merged;
    if (fingerprint(before.head) === fingerprint(after.head)) return textOf(edited.module, edited.head);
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

  #writeLinks({ steps }: LinkPlan, versions: Versions, place: Place): string {
    const { module } = versions.edited;
    const texts = steps.map(({ own, old, next }) => {
      if (own === undefined) return next ? this.#copyLink(next) : "";
      if (old === undefined) return this.#stillApplies(own, versions, place) ? textOf(module, own) : "";
      if (next === undefined) return "";
      const [edited, before, after] = [own.args[0], old.args[0], next.args[0]];
      if (!/^(?:catchall|and)$/.test(own.name) || !edited || !before || !after) {
        const code = textOf(module, own);
        return code.slice(0, code.indexOf(`.${own.name}(`)) + this.#copyLink(next);
      }
      const key = own.name === "catchall" ? ["*"] : [];
      const inner = this.merge(
        {
          edited: chainOf(module, edited),
          before: chainOf(versions.before.module, before),
          after: chainOf(versions.after.module, after),
        },
        { from: [...place.from, ...key], to: [...place.to, ...key] },
      );
      return patched(module.source, own, [[edited, inner]]);
    });
    // In a chain that has a method to a line, a new one gets a line too.
    const lineBreak =
      texts.map((text) => /\n[ \t]*(?=\.)/.exec(/^[^(]*/.exec(text)?.[0] ?? "")?.[0]).find(Boolean) ?? "";
    return texts.map((text, index) => (steps[index]?.own ? text : lineBreak + text)).join("");
  }

  /** A rule on an object or a list is written against the fields as they were. */
  #stillApplies(link: Link, { before, after }: Versions, { from, to }: Place): boolean {
    if (!this.#isRule(link)) return true;
    const names = this.#finder.namesReadBy(link);
    const moved = this.moves.find((move) => {
      const keys = move.from.slice(from.length);
      const isRead = keys.length > 0 && keys.every((key) => key === "*" || names.has(key));
      return startsWith(move.from, from) && isRead && !isSamePath(move.to, [...to, ...keys]);
    });
    const changed = moved?.from.slice(from.length) ?? changedRead(before, after, names);
    if (changed === undefined) return true;
    const fate = moved ? `has moved to ${toPointer(moved.to)}` : "is gone or has changed";
    this.#dropRules(
      [this.#finder.ruleOf(link, from)],
      `it reads ${toPointer([...from, ...changed])}, which ${fate}`,
    );
    return false;
  }

  /** The generator's text for a chain, but for the fields that have moved into it. */
  #generate(chain: Chain, path: Path): string {
    const parts = this.moves.some(({ to }) => startsWith(to, path)) ? (containerOf(chain)?.parts ?? []) : [];
    return this.#copy(
      chain.node,
      parts.map((part) => [part.entry ?? part.chain.node, this.write(part, path)]),
    );
  }

  #copyLink({ name, args, start, end }: Link): string {
    const { source } = this.#modules.after;
    return patched(source, { start: source.indexOf(`.${name}(`, start), end }, this.#renames(args));
  }

  #copy(node: Node, patches: readonly Patch[] = []): string {
    return patched(this.#modules.after.source, node, [...patches, ...this.#renames([node])]);
  }

  #renames(nodes: readonly Node[]): Patch[] {
    const { after } = this.#modules;
    const used = nodes
      .flatMap((node) => referencesIn(node))
      .filter(({ name }) => after.declarations.has(name));
    return used.flatMap((id): Patch[] => {
      const name = this.#nameOf(id.name);
      return name === id.name ? [] : [[id, textOf(after, id).replaceAll(id.name, name)]];
    });
  }

  /** The name to use for one of the next version's constants or helpers, which is declared if need be. */
  #nameOf(name: string): string {
    const { edited, before, after } = this.#modules;
    const known = this.#names.get(name);
    if (known !== undefined) return known;
    const [own, old, next] = [edited, before, after].map(({ declarations }) => declarations.get(name));
    if (own?.id && old?.id && next?.id) {
      const use = (module: ParsedModule, id: Node): Chain => chainOf(module, id);
      this.#mergeReference(
        { edited: use(edited, own.id), before: use(before, old.id), after: use(after, next.id) },
        NOWHERE,
      );
      return name;
    }
    if (
      own?.value?.type === "FunctionDeclaration" &&
      (old !== undefined || fingerprint(own.value) === fingerprint(next?.value))
    )
      return name;
    let free = name;
    for (
      let count = 2;
      edited.declarations.has(free) || (free !== name && after.declarations.has(free));
      count++
    )
      free = name + count;
    this.#names.set(name, free);
    const statements = (next?.statements ?? []).map(
      (statement) => docCommentOf(after, statement) + this.#copy(statement),
    );
    this.#appended.push(statements.join("\n"));
    return free;
  }

  /** A constant that all three modules have by one name is the same definition in each. */
  #isShared(name: string): boolean {
    return Object.values(this.#modules).every(({ declarations }) => declarations.get(name)?.id !== undefined);
  }

  /** The rules of a head itself. Those of its fields may yet be carried to where the fields have moved. */
  #ownRules(head: Node, path: Path): Rule[] {
    return this.#finder.rulesIn(head, path).filter((rule) => rule.path.length === path.length);
  }

  #dropRules(rules: readonly Rule[], cause: string): void {
    this.dropped.push(...rules.map((rule) => ({ ...rule, cause })));
  }

  #roots(): Versions {
    const { edited, before, after } = this.#modules;
    return {
      edited: chainOf(edited, edited.root),
      before: chainOf(before, before.root),
      after: chainOf(after, after.root),
    };
  }

  readonly #isRule = (link: Link): boolean => this.#finder.isRule(link);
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

function isUntouched({ edited, before }: Versions): boolean {
  const { node, module } = edited;
  const hasComments = module.comments.some((one) => startOf(one) > startOf(node) && endOf(one) < endOf(node));
  const usesConstants = referencesIn(node).some(({ name }) => module.declarations.get(name)?.id);
  return !hasComments && !usesConstants && fingerprint(node) === fingerprint(before.node);
}

function docCommentOf(module: ParsedModule, statement: Node): string {
  const comment = module.comments.find(({ end }) => end === startOf(statement) - 1);
  return comment?.type === "CommentBlock" ? `${textOf(module, comment)}\n` : "";
}
