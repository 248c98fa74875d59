import { childPointer, EVERY_ITEM, memoized } from "../../base/index.js";
import { Outline } from "../../evolution/index.js";
import { type SchemaObject, walkSchema } from "../../schema/model/index.js";
import { type Column, Table } from "./figures.js";
import { TextClasses } from "./outliers.js";
import { Tally } from "./tally.js";

const DERIVED_NAME =
  /(?:^| )(?:summary|synopsis|abstract|tldr|category|categories|class|classification|kind|type|topics?|tags?|keywords?|sentiment|tone|intent|language|priority|urgency|severity|confidence|reasoning|rationale|explanation|count)(?: |$)/;
const DERIVED_DESCRIPTION =
  /\b(?:summar(?:y|i[sz]e)|own words|paraphras|classif|categor(?:y|i[sz]e)|infer|deriv|calculat|comput|translat|estimat|normali[sz]ed)/i;
/** With this many values, how often a field's values stand in their documents says more than any guess. */
const MIN_EVIDENCE = 5;
const MIN_FOUND_SHARE = 0.4;
/** A text this long is taken for the model's own words, unless the field's other values are mostly quoted. */
const PROSE_WORDS = 15;
const QUOTED_SHARE = 0.75;
/** An object with free keys has no end of fields, so its undeclared keys past this many count as one field. */
const MAX_UNDECLARED = 200;
/** With this share of a field's numbers, another sign than the document's is the field's convention. */
const CONVENTIONAL_SHARE = 0.15;

/** What came of looking for values in their documents. */
class Searches {
  readonly found = new Tally();
  readonly absent = new Tally();
  /** Of `found`: the numbers that stand there only with the other sign, and the negative ones that have theirs. */
  readonly otherSign = new Tally();
  readonly negative = new Tally();

  get sought(): number {
    return this.found.count + this.absent.count;
  }
}

interface Place {
  readonly schema: SchemaObject;
  readonly outline: Outline | undefined;
  readonly name: string;
  readonly isInDerived: boolean;
  /** Where its numbers go, with its pointer from a row there. None for the spare keys of an object. */
  readonly table: Table | undefined;
  readonly pointer: string;
  readonly searchesByName: Map<string, Searches>;
}

/** What is usual for one field of a type, learned from its schema and from its values. The items of a list share one. */
export class FieldNorms {
  /** A judgement or a summary, by its schema: its values need not stand in the document. */
  readonly isDerived: boolean;
  /** None for a choice, which is one of an `enum` and never an outlier. */
  readonly classes: readonly TextClasses[];
  /** Its own, and those of the type's fields with its name, such as the `unit` of each figure. */
  readonly searches: readonly [own: Searches, namesakes: Searches];
  readonly #place: Place;
  readonly #kind: "amount" | "code";
  readonly #declared: ReadonlySet<string>;
  readonly #children = new Map<string, FieldNorms>();
  #items: FieldNorms | undefined;
  #spare: FieldNorms | undefined;
  #numbers: Column | undefined;
  #dates: Column | undefined;

  static of(schema: SchemaObject, table: Table): FieldNorms {
    const outline = new Outline(schema);
    return new FieldNorms({
      schema,
      outline,
      name: "",
      isInDerived: false,
      table,
      pointer: "",
      searchesByName: new Map(),
    });
  }

  private constructor(place: Place) {
    const { schema, outline, name, isInDerived, searchesByName } = place;
    const words = name.replaceAll(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}]+/gu, " ").toLowerCase();
    const parts = walkSchema(schema, outline?.schemas ?? [], ["$ref", "allOf", "anyOf", "oneOf"]);
    const isChoice = outline?.values.some((value) => value !== null) ?? false;
    this.#place = place;
    this.#kind = isChoice || /(?:^| )(?:id|no|nr|number|code|zip|phone)$/.test(words) ? "code" : "amount";
    this.#declared = new Set(outline?.fields);
    this.classes = isChoice ? [] : [new TextClasses("value"), new TextClasses("form")];
    this.searches = [new Searches(), memoized(searchesByName, name, () => new Searches())];
    this.isDerived =
      isInDerived ||
      isChoice ||
      DERIVED_NAME.test(words) ||
      [...parts].some(
        ({ description }) => typeof description === "string" && DERIVED_DESCRIPTION.test(description),
      );
  }

  get table(): Table | undefined {
    return this.#place.table;
  }

  get numbers(): Column | undefined {
    return (this.#numbers ??= this.table?.addColumn(this.#place.pointer, this.#kind));
  }

  get dates(): Column | undefined {
    return (this.#dates ??= this.table?.addColumn(this.#place.pointer, "date"));
  }

  /** The items of `tags` are tags, but the fields of an object called `summary` may well be quoted totals. */
  get items(): FieldNorms {
    const { table, pointer } = this.#place;
    return (this.#items ??= this.#inner(EVERY_ITEM, {
      table: table && new Table(table, pointer),
      pointer: "",
    }));
  }

  child(name: string): FieldNorms {
    const known = this.#children.get(name);
    if (known !== undefined) return known;
    if (!this.#declared.has(name) && this.#children.size >= this.#declared.size + MAX_UNDECLARED)
      return (this.#spare ??= this.#inner(EVERY_ITEM, { table: undefined }));
    const child = this.#inner(name, {
      name,
      isInDerived: false,
      pointer: childPointer(this.#place.pointer, name),
    });
    this.#children.set(name, child);
    return child;
  }

  /** How much it means, from 0 to 1, that a value of this sort is not in its document. */
  weightOfAbsence(sort: ValueSort): number {
    const { sought, found } = this.#evidence;
    // The absent value itself is left out, so that it cannot excuse itself.
    const others = sought - 1;
    const share = others > 0 ? found.count / others : 0;
    if (sought >= MIN_EVIDENCE && share < MIN_FOUND_SHARE) return 0;
    if (sort === "prose" && share < QUOTED_SHARE) return 0;
    const reliability = (found.count + 1) / (others + 2);
    return (0.4 + 0.5 * reliability) * (sort === "digits" ? 1 : 0.85);
  }

  /** As a discount has, which documents write with a minus and records without. */
  get hasOwnSigns(): boolean {
    const { found, otherSign, negative } = this.#evidence;
    return otherSign.count >= Math.max(3, CONVENTIONAL_SHARE * found.count, negative.count);
  }

  get #evidence(): Searches {
    return this.searches[this.searches[0].sought >= MIN_EVIDENCE ? 0 : 1];
  }

  #inner(key: string, changes: Partial<Place>): FieldNorms {
    const outline = this.#place.outline?.child(key);
    return new FieldNorms({ ...this.#place, outline, isInDerived: this.isDerived, ...changes });
  }
}

export type ValueSort = "prose" | "digits" | "words";

export function sortOf(value: string | number): ValueSort {
  if (typeof value === "string" && value.split(/\s+/, PROSE_WORDS).length >= PROSE_WORDS) return "prose";
  return /\d/.test(String(value)) ? "digits" : "words";
}
