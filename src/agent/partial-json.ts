/** A long text is read again only when it has grown by this share, which keeps the whole cost linear. */
const MIN_GROWTH = 1 / 100;

/** Reads a JSON object while it is written. A string may be cut short; a key, number or literal shows once it is whole. */
export class PartialJson {
  #text = "";
  /** What closes each open object and list, the innermost first. */
  #closers = "";
  #string: "key" | "value" | undefined;
  #expectsKey = false;
  /** The characters that an escape still needs, or -1 just after its backslash. */
  #escape = 0;
  /** The text is JSON when it is cut at `#cut` and `#ending` is added. */
  #cut = 0;
  #ending = "";
  #lastRead = 0;

  get isInString(): boolean {
    return this.#string === "value";
  }

  /** The value so far, or undefined if there is nothing new to show. */
  add(piece: string): unknown {
    const offset = this.#text.length;
    this.#text += piece;
    for (let index = 0; index < piece.length; index++) {
      if (this.#string === undefined) this.#scanStructure(piece.charAt(index), offset + index);
      else this.#scanString(piece.charAt(index), offset + index);
    }
    if (this.#cut <= this.#lastRead * (this.#ending === "" ? 1 : 1 + MIN_GROWTH)) return undefined;
    this.#lastRead = this.#cut;
    try {
      return JSON.parse(this.#text.slice(0, this.#cut) + this.#ending);
    } catch {
      // The model is writing something other than JSON, and will be told so when the call is complete.
      return undefined;
    }
  }

  #scanStructure(char: string, at: number): void {
    if (char === '"') {
      this.#string = this.#expectsKey ? "key" : "value";
      this.#expectsKey = false;
    } else if (char === ",") {
      this.#expectsKey = this.#closers.startsWith("}");
      this.#cutAt(at);
    } else if ("{[]}".includes(char)) {
      this.#closers =
        char === "{" ? `}${this.#closers}` : char === "[" ? `]${this.#closers}` : this.#closers.slice(1);
      this.#expectsKey = char === "{";
      this.#cutAt(at + 1);
    }
  }

  #scanString(char: string, at: number): void {
    const isValue = this.#string === "value";
    if (this.#escape === -1) this.#escape = char === "u" ? 4 : 0;
    else if (this.#escape > 0) this.#escape--;
    else if (char === "\\") this.#escape = -1;
    else if (char === '"') this.#string = undefined;
    if (isValue && this.#escape === 0) this.#cutAt(at + 1);
  }

  #cutAt(length: number): void {
    this.#cut = length;
    this.#ending = this.#string === undefined ? this.#closers : `"${this.#closers}`;
  }
}
