import { childElement, findElements, type MarkupElement } from "../parse-markup.js";
import { isOn, propertyOf, type Run, scriptOf } from "../run-text.js";

const MAX_CHAIN = 20;
const TELLING = /^(?:rStyle|vanish|d?strike|vertAlign|position|rFonts)$/;

type Chain = readonly MarkupElement[];

/** How a run is set, once its styles are applied. */
export interface RunFormat extends Omit<Run, "text"> {
  readonly isHidden: boolean;
  /** For ASCII, and for other characters. */
  readonly fonts: readonly [string | undefined, string | undefined];
}

/** The styles of a document, and what they make of a paragraph's and a run's properties (ECMA-376, 17.7). */
export class WordStyles {
  readonly #styles = new Map<string | undefined, MarkupElement>();
  readonly #chains = new Map<string | undefined, MarkupElement[]>();
  /** Of runs that say nothing themselves, as most do: by the chains of their table and their paragraph. */
  readonly #plain = new WeakMap<Chain, WeakMap<Chain, RunFormat>>();
  readonly #defaults: MarkupElement | undefined;
  readonly #paragraphStyle: string | undefined;

  constructor(root: MarkupElement | undefined) {
    const styles = root ? findElements(root, "style") : [];
    for (const style of styles) this.#styles.set(style.attributes.styleId ?? "", style);
    this.#defaults = root && findElements(root, "rPrDefault")[0];
    this.#paragraphStyle = styles.findLast(
      ({ attributes }) => attributes.type === "paragraph" && /^(?:1|true|on)$/.test(attributes.default ?? ""),
    )?.attributes.styleId;
  }

  /** The style, and then those that it is based on. */
  chain(id: string | undefined): readonly MarkupElement[] {
    let chain = this.#chains.get(id);
    if (chain !== undefined) return chain;
    this.#chains.set(id, (chain = []));
    let style = this.#styles.get(id);
    for (; style && chain.length < MAX_CHAIN; style = this.#styles.get(propertyOf(style, "basedOn")))
      chain.push(style);
    return chain;
  }

  ofParagraph(paragraph: MarkupElement): readonly MarkupElement[] {
    return this.chain(propertyOf(paragraph, "pPr", "pStyle") ?? this.#paragraphStyle);
  }

  /** `holder` has the `rPr`: a run, or a paragraph's `pPr` for its mark. `around` are the chains of its paragraph and table. */
  format(holder: MarkupElement | undefined, around: readonly [Chain, Chain]): RunFormat {
    // A run of an equation has an `rPr` of its own before Word's.
    const own = holder?.children.findLast(
      (child): child is MarkupElement => typeof child !== "string" && child.name === "rPr",
    );
    if (own?.children.some((child) => typeof child !== "string" && TELLING.test(child.name)))
      return this.#resolve(own, around);
    const [paragraph, table] = around;
    const formats = this.#plain.get(table) ?? new WeakMap<Chain, RunFormat>();
    const format = formats.get(paragraph) ?? this.#resolve(undefined, around);
    this.#plain.set(table, formats.set(paragraph, format));
    return format;
  }

  #resolve(own: MarkupElement | undefined, around: readonly Chain[]): RunFormat {
    const levels = [this.chain(propertyOf(own, "rStyle")), ...around];
    const among = (styles: readonly (MarkupElement | undefined)[], name: string): MarkupElement[] =>
      styles.flatMap((style) => childElement(style, "rPr", name) ?? []);
    const inherited = [...levels.flat(), this.#defaults];
    const nearestFirst = (name: string): MarkupElement[] =>
      [childElement(own, name) ?? [], among(inherited, name)].flat();
    // Direct formatting decides. Otherwise each kind of style that has the property turns it on or off again.
    const toggle = (name: string): boolean => {
      const direct = childElement(own, name);
      if (direct !== undefined) return isOn(direct);
      const count = levels.filter((chain) => isOn(among(chain, name)[0])).length;
      return count % 2 === 1 || isOn(childElement(this.#defaults, "rPr", name));
    };
    const fonts = nearestFirst("rFonts").map(({ attributes }) => attributes);
    const font = (slot: string): string | undefined =>
      fonts.map((named) => named[`${slot}Theme`] ?? named[slot]).find(Boolean);
    return {
      isHidden: toggle("vanish"),
      isStruck: toggle("strike") || isOn(nearestFirst("dstrike")[0]),
      script: scriptOf(nearestFirst("vertAlign")[0]),
      rise: Number(nearestFirst("position")[0]?.attributes.val) || 0,
      fonts: [font("ascii"), font("hAnsi")],
    };
  }
}
