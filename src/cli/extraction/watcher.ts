import { sep } from "node:path";
import type { ExtractEvent, ExtractProgress } from "../../extract/index.js";
import { label } from "../../store/versions/index.js";
import { count, oneLine, paint, progress } from "../print.js";
import { ProgressLine } from "./progress-line.js";

const REDRAW_MS = 100;
const PLAIN_LINE_MS = 2000;
const CLEAR_LINE = "\r\u001b[K";

type Colour = "green" | "yellow" | "red";

export type VersionEvent = Extract<ExtractEvent, { kind: "version" }>;

/** Shows a run on standard error: above a progress bar on a terminal, and as plain lines anywhere else. */
export class Watcher {
  readonly versions: VersionEvent[] = [];
  readonly #isTerminal = process.stderr.isTTY && process.env.TERM !== "dumb";
  readonly #line = new ProgressLine();
  #latest: ExtractProgress | undefined;
  #lastText: string | undefined;
  #shownAt = this.#isTerminal ? 0 : Date.now();

  show(event: ExtractEvent): void {
    switch (event.kind) {
      case "progress":
        this.#latest = event;
        this.#line.note(event);
        if (Date.now() - this.#shownAt >= (this.#isTerminal ? REDRAW_MS : PLAIN_LINE_MS)) this.#draw();
        return;
      case "version": {
        this.versions.push(event);
        const title = `${event.awaitingReview ? "held" : "new"} ${label(event)}`;
        return this.#report(event.awaitingReview ? "yellow" : "green", title, event.source, event.reason);
      }
      case "mapping":
        return this.#report(
          "green",
          `mapped to ${label(event)}`,
          event.source,
          `Tables with these columns now need no request: ${event.file}`,
        );
      case "failure":
        if (event.reason === this.#lastText)
          return this.say(`${heading("red", "failed", event.source)}, for the same reason`);
        return this.#report("red", "failed", event.source, event.reason);
      case "note":
        return this.#report("yellow", "note", event.source, event.message);
      case "slowed":
        return this.say(`Rate limited: slowing to ${count(event.concurrency, "request")} at a time.`);
    }
  }

  say(text: string): void {
    progress(this.#isTerminal ? CLEAR_LINE + text : text);
    if (this.#isTerminal) this.#draw();
  }

  tellWhatIsKept(): void {
    const recorded = this.#latest?.recorded ?? 0;
    if (recorded > 0)
      this.say(
        `Recorded ${count(recorded, "document")} before this error. The same command carries on from there.`,
      );
  }

  close(): void {
    if (this.#isTerminal) process.stderr.write(CLEAR_LINE);
  }

  #report(colour: Colour, title: string, source: string, text: string): void {
    this.#lastText = text;
    this.say(`${heading(colour, title, source)}\n  ${oneLine(text, 600)}`);
  }

  #draw(): void {
    if (this.#latest === undefined) return;
    this.#shownAt = Date.now();
    if (this.#isTerminal)
      process.stderr.write(CLEAR_LINE + this.#line.withBar(this.#latest, process.stderr.columns || 80));
    else progress(this.#line.plain(this.#latest));
  }
}

function heading(colour: Colour, title: string, source: string): string {
  return `${paint(colour, title, process.stderr)}  ${paint("dim", shortSource(source), process.stderr)}`;
}

/** Without the working folder, where the source starts with it. */
export function shortSource(source: string): string {
  const here = `${process.cwd().replaceAll(sep, "/")}/`;
  return oneLine(source.startsWith(here) ? source.slice(here.length) : source);
}
