import { createInterface } from "node:readline";
import { paint, progress } from "../print.js";

const FENCE = '"""';

/** The person's side of a chat: lines from a terminal, or from a pipe. */
export class Terminal {
  readonly interactive = process.stdin.isTTY && process.stderr.isTTY;
  readonly #readline = createInterface({
    input: process.stdin,
    output: this.interactive ? process.stderr : undefined,
    crlfDelay: Infinity,
  });
  readonly #lines: string[] = [];
  #closed = false;
  #wake = () => {};
  #working: AbortController | undefined;

  constructor() {
    this.#readline.on("line", (line) => {
      this.#lines.push(line);
      this.#wake();
    });
    this.#readline.on("close", () => {
      this.#closed = true;
      this.#wake();
    });
    this.#readline.on("SIGINT", () => (this.#working ? this.#working.abort() : this.close()));
  }

  /** A line, or the lines between two `"""`. Undefined at the end of the input. */
  async ask(prompt: string): Promise<string | undefined> {
    const first = await this.#readLine(prompt);
    if (first?.trim() !== FENCE) return first;
    const block: string[] = [];
    for (let line; (line = await this.#readLine("… ")) !== undefined; block.push(line)) {
      if (line.trim() === FENCE) return block.join("\n");
    }
    if (!this.interactive) return block.join("\n");
    return undefined;
  }

  /** What was typed before a question was shown must not pass for its answer. A pipe holds only what was meant. */
  dropTypeAhead(): void {
    if (!this.interactive || this.#closed) return;
    const dropped = this.#lines.splice(0).length > 0 || this.#readline.line !== "";
    this.#readline.write(null, { ctrl: true, name: "u" });
    if (dropped) progress(paint("dim", "What you typed meanwhile was not sent.", process.stderr));
  }

  /** Ctrl-C aborts the signal while `work` runs. At any other time it ends the input. */
  async interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.#working = new AbortController();
    this.#readline.setPrompt("");
    try {
      return await work(this.#working.signal);
    } finally {
      this.#working = undefined;
    }
  }

  close(): void {
    this.#readline.close();
  }

  async #readLine(prompt: string): Promise<string | undefined> {
    if (this.#lines.length === 0 && !this.#closed) {
      this.#readline.setPrompt(paint("bold", prompt, process.stderr));
      if (this.interactive) this.#readline.prompt(true);
      await new Promise<void>((resolve) => (this.#wake = resolve));
      if (this.interactive && this.#lines.length === 0) progress("");
    }
    return this.#lines.shift();
  }
}
