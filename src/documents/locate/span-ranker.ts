import { memoized } from "../../base/index.js";
import { countBefore, type TextSpan } from "./text-span.js";

/** A scalar of the data, on its way to a place. */
export interface SoughtValue {
  readonly path: string;
  readonly value: unknown;
  /** The names of the fields that lead to it, without the indexes of lists. */
  readonly names: readonly string[];
  spans: readonly TextSpan[];
}

interface Labels {
  readonly scores: ReadonlyMap<TextSpan, number>;
  readonly best: readonly TextSpan[];
}

const MAX_SPANS = 20;
/** Of a value's places, this many are searched for its label, once for each field. */
const MAX_LABELLED = 2000;
const LABEL_REACH = 200;
const WEIGHT = { label: 3, sibling: 1, rowSibling: 5, verbatim: 0.2, usedByField: -6, usedByOther: -0.3 };

/** Orders the places of a value: near its field's label or its siblings, and not one that another value took. */
export class SpanRanker {
  readonly #text: string;
  #lines: TextSpan[] | undefined;
  /** For each list of places and each field, the score of each place's label, the best first. */
  readonly #labels = new Map<readonly TextSpan[], Map<string, Labels>>();
  /** The words that stand before each place. */
  readonly #words = new Map<TextSpan, string[]>();
  /** The field that took the place at each offset. */
  readonly #used = new Map<number, string>();
  /** The place that each field took last. The items of a list mostly follow the text's order. */
  readonly #latest = new Map<string, TextSpan>();

  constructor(text: string) {
    this.#text = text;
  }

  /** Frees the places that the last record's values took. */
  startRecord(): void {
    this.#used.clear();
    this.#latest.clear();
  }

  /** `neighbours` are the places of the scalar's siblings. In a row, which is an item of a list, they outweigh a label. */
  rank({ value, names, spans }: SoughtValue, neighbours: readonly TextSpan[], isRow: boolean): TextSpan[] {
    const field = names.join("/");
    let ranked = spans;
    if (spans.length > 1) {
      const labels = this.#labelsOf(spans, field, names);
      const latest = this.#latest.get(field);
      const near = [...neighbours.slice(0, 1), ...neighbours.slice(-1), ...(latest ? [latest] : [])];
      const shortlist = new Set([...labels.best, ...near.flatMap((neighbour) => around(spans, neighbour))]);
      const scoreOf = (span: TextSpan): number => {
        const user = this.#used.get(span.start);
        return (
          WEIGHT.label * (labels.scores.get(span) ?? 0) +
          (isRow ? WEIGHT.rowSibling : WEIGHT.sibling) * this.#nearness(span, neighbours) +
          (this.#isVerbatim(span, value) ? WEIGHT.verbatim : 0) +
          (user === undefined ? 0 : user === field ? WEIGHT.usedByField : WEIGHT.usedByOther)
        );
      };
      ranked = Array.from(shortlist, (span) => ({ span, score: scoreOf(span) }))
        .sort((a, b) => b.score - a.score || a.span.start - b.span.start)
        .map(({ span }) => span);
    }
    const [best] = ranked;
    if (best !== undefined) {
      this.#used.set(best.start, field);
      this.#latest.set(field, best);
    }
    return ranked.slice(0, MAX_SPANS).map(({ start, end }) => ({ start, end }));
  }

  #labelsOf(spans: readonly TextSpan[], field: string, names: readonly string[]): Labels {
    const byField = memoized(this.#labels, spans, () => new Map<string, Labels>());
    return memoized(byField, field, () => {
      const [own, parent] = [wordsOf(names.at(-1) ?? ""), wordsOf(names.at(-2) ?? "")];
      const scores = new Map<TextSpan, number>();
      for (const span of spans.slice(0, MAX_LABELLED)) {
        const label = memoized(this.#words, span, () => this.#labelBefore(span));
        scores.set(span, likeness(own, label) + likeness(parent, label) / 2);
      }
      const best = [...scores].sort((a, b) => b[1] - a[1]).slice(0, MAX_SPANS);
      return { scores, best: best.map(([span]) => span) };
    });
  }

  /** The last words before a place on its line or, if there are none, on the line above. */
  #labelBefore({ start }: TextSpan): string[] {
    const lines = this.#text.slice(Math.max(0, start - LABEL_REACH), start).split("\n");
    for (const line of lines.slice(-3).reverse()) {
      // Leave out a currency sign such as RM, which is no label.
      const words = wordsOf(line.replace(/\b(?:R[MPps]|USD|EUR)\W*$/, ""));
      if (words.length > 0) return words.slice(-6);
    }
    return [];
  }

  /** From 1, right beside a neighbour, down toward 0. */
  #nearness(span: TextSpan, neighbours: readonly TextSpan[]): number {
    const lines = (this.#lines ??= Array.from(this.#text.matchAll(/\n/g), ({ index }) => ({
      start: index,
      end: index,
    })));
    const line = countBefore(lines, span.start);
    let nearness = 0;
    for (const { start, end } of neighbours) {
      if (span.start < end && start < span.end) continue;
      // A value more often follows its siblings than leads them.
      const distance = span.start >= end ? span.start - end : 2 * (start - span.end);
      nearness = Math.max(
        nearness,
        1 / (1 + 2 * Math.abs(line - countBefore(lines, start)) + distance / 400),
      );
    }
    return nearness;
  }

  #isVerbatim({ start, end }: TextSpan, value: unknown): boolean {
    if (typeof value !== "number") return this.#text.slice(start, end) === value;
    return value < 0 === /[-−(]\p{Sc}?$/u.test(this.#text.slice(Math.max(0, start - 2), start));
  }
}

/** The few places on each side of a neighbour. */
function around(spans: readonly TextSpan[], neighbour: TextSpan): TextSpan[] {
  const index = countBefore(spans, neighbour.start);
  return spans.slice(Math.max(0, index - 4), index + 5);
}

/** The words of a label or of a field's name, in lower case: `dueDate` and `due_date` give the same. */
function wordsOf(text: string): string[] {
  return (
    text
      .replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? []
  );
}

/** From 0 to 1: the share of the name's words that the label has, less a little for each of its other words. */
function likeness(name: readonly string[], label: readonly string[]): number {
  const isSame = (a: string, b: string): boolean =>
    a === b || (Math.min(a.length, b.length) >= 3 && (a.startsWith(b) || b.startsWith(a)));
  const shared = name.filter((word) => label.some((other) => isSame(word, other))).length;
  if (shared === 0) return 0;
  const endsLabel = name.some((word) => isSame(word, label.at(-1) ?? ""));
  return (shared / name.length) * (endsLabel ? 1 : 0.8) * (1 - 0.06 * Math.max(0, label.length - shared));
}
