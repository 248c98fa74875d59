import { bareKey } from "../../base/index.js";
import { type Content, type Fields, fieldsOf } from "../content/content.js";
import type { Document } from "../document.js";
import type { Cluster } from "./cluster.js";
import type { KeySet } from "./likeness.js";
import { addShape, emptyShape, type Shape, shapeOf, trimShape } from "./shape.js";

/** The documents of one kind that are still to be extracted, summed up. Plain JSON, so a queue can carry it. */
export interface KindProfile extends KeySet {
  readonly documents: number;
  readonly shape?: Shape;
  readonly namedBy: Content["namedBy"];
  /** For each field whose key was made up: where it is in a document. */
  readonly origins: readonly (readonly [key: string, origin: string])[];
}

const CHARACTERS_BETWEEN_TRIMS = 1_000_000;

/** The top-level keys that any document of the kind has a value for. */
export function filledKeys(kind: KindProfile | undefined): string[] {
  return Object.keys(kind?.shape?.objects?.fields ?? {});
}

/** Sums up the documents of one cluster, in bounded memory and whatever their order. */
export class KindTally {
  readonly #cluster: Cluster;
  readonly #maxPaths: number;
  readonly #shape = emptyShape();
  readonly #origins = new Map<string, string>();
  #namedBy: Content["namedBy"] = "label";
  #documents = 0;
  #untrimmed = 0;

  constructor(cluster: Cluster, { maxPaths }: { maxPaths: number }) {
    this.#cluster = cluster;
    this.#maxPaths = maxPaths;
  }

  add(document: Document, content: Content): void {
    this.#documents++;
    if (content.namedBy === "key" || this.#namedBy === "label") this.#namedBy = content.namedBy;
    addShape(this.#shape, this.#shapeOf(content), { isDocument: true });
    for (const [key, origin] of content.origins ?? []) {
      const known = this.#origins.get(key);
      if (known === undefined ? this.#origins.size < this.#maxPaths : origin < known)
        this.#origins.set(key, origin);
    }
    if ((this.#untrimmed += document.text.length) < CHARACTERS_BETWEEN_TRIMS) return;
    this.#untrimmed = 0;
    trimShape(this.#shape, this.#maxPaths);
  }

  finish(): KindProfile {
    const { guess, keys: all, core } = this.#cluster;
    trimShape(this.#shape, this.#maxPaths);
    const spelt = (isCore: boolean): string[] =>
      [...all].flatMap(([key, { spelling }]) =>
        (core.has(key) || core.size === 0) === isCore ? spelling : [],
      );
    // A column that no row fills is no field.
    const isFilled = (key: string): boolean => Object.hasOwn(this.#shape.objects?.fields ?? {}, key);
    return {
      guess,
      keys: spelt(true).filter(isFilled),
      blanks: [...spelt(true).filter((key) => !isFilled(key)), ...spelt(false)],
      documents: this.#documents,
      shape: this.#shape,
      namedBy: this.#namedBy,
      origins: [...this.#origins],
    };
  }

  /** Two texts may label one line `Order ID` and `order_id`. A key of JSON is never respelt. */
  #shapeOf(content: Content): Shape {
    const given = fieldsOf(content);
    if (content.namedBy === "key") return shapeOf(given);
    const taken = new Set(Object.keys(given));
    const respelt = Object.entries(given).map(([key, value]) => {
      const usual = this.#cluster.keys.get(bareKey(key))?.spelling ?? key;
      return taken.has(usual) ? [key, value] : (taken.add(usual), [usual, value]);
    });
    return shapeOf(Object.fromEntries(respelt) as Fields);
  }
}
