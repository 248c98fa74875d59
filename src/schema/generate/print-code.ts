import type { Code } from "./code.js";

export const WIDTH = 100;
const STEP = "  ";

/** Lays code out within 100 columns where it can. `column` is where its first line starts. */
export function printCode(code: Code, indent = "", column = 0): string {
  if (code.flat !== undefined && fits(code, column)) return code.flat;
  switch (code.kind) {
    case "word":
      return code.flat ?? "";
    case "sequence":
      return printInOrder(code.parts, indent, column);
    case "block":
      return code.brackets.charAt(0) + printLines(code.items, indent, code.end) + code.brackets.charAt(1);
    case "call":
      return `${code.callee}(${printArguments(code.args, indent, column + code.callee.length + 1)})`;
    case "chain":
      return printChain(code.head, code.calls, indent, column);
  }
}

function fits({ flat }: Code, column: number): boolean {
  return flat !== undefined && column + flat.length < WIDTH;
}

function printInOrder(parts: readonly Code[], indent: string, start: number): string {
  let text = "";
  let column = start;
  for (const part of parts) {
    const printed = printCode(part, indent, column);
    const lastBreak = printed.lastIndexOf("\n");
    column = lastBreak === -1 ? column + printed.length : printed.length - lastBreak - 1;
    text += printed;
  }
  return text;
}

function printLines(items: readonly Code[], indent: string, end: string): string {
  if (items.length === 0) return "";
  const inner = indent + STEP;
  return `\n${items.map((item) => `${inner}${printCode(item, inner, inner.length)}${end}\n`).join("")}${indent}`;
}

/** A last argument that opens a block stays on the call's line, as in `z.array(z.strictObject({`. */
function printArguments(args: readonly Code[], indent: string, column: number): string {
  const last = args.at(-1);
  const before = args.slice(0, -1);
  if (last === undefined || !opensBlock(last) || !before.every((arg) => fits(arg, column)))
    return printLines(args, indent, ",");
  const opening = before.map(({ flat }) => `${flat}, `).join("");
  return opening + printCode(last, indent, column + opening.length);
}

function opensBlock(code: Code): boolean {
  if (code.kind === "chain") return code.head.flat === undefined && opensBlock(code.head);
  return code.kind === "block" || (code.kind === "call" && code.args.slice(-1).some(opensBlock));
}

function printChain(head: Code, calls: readonly Code[], indent: string, column: number): string {
  if (calls.length === 1 || (!fits(head, column) && head.kind === "call" && head.args.length > 0))
    return printInOrder([head, ...calls], indent, column);
  const inner = indent + STEP;
  const lines = calls.map((link) => `\n${inner}${printCode(link, inner, inner.length)}`);
  return printCode(head, indent, column) + lines.join("");
}
