import type { Command } from "commander";

/** The arguments of each command's example. The names are those of the sample inbox in `examples/`. */
const EXAMPLES: Readonly<Record<string, string>> = {
  extract: 'inbox --model anthropic:claude-sonnet-4-6 --goal "Who owes what" --max-cost 2',
  read: "inbox/tickets/4811.txt",
  run: "--record < inbox/tickets/4811.txt",
  records: "list invoice --doubts",
  "records list": "invoice --where /supplier/country=IE",
  "records show": "15bb3c01b762b5c4",
  "records correct": '15bb3c01b762b5c4 /total=552.80 --reason "The scan reads 8 as 3"',
  "records withdraw": "15bb3c01b762b5c4 /total",
  "records confirm": "15bb3c01b762b5c4",
  "records exclude": '15bb3c01b762b5c4 --reason "A test order"',
  "records erase": "15bb3c01b762b5c4 b86567060291ef0b",
  export: "invoice --out invoices.xlsx",
  sync: "invoice --to postgres://user@host/books",
  eval: "invoice --gold gold.jsonl --min-f1 0.9",
  ui: "--read-only",
  report: "--out report.html",
  doctor: "--model anthropic:claude-sonnet-4-6 --ask",
  list: "invoice",
  show: "invoice --format json-schema",
  diff: "invoice 1 2",
  log: "invoice",
  search: "shipment weight",
  check: "--repair",
  watch: "--json",
  author: "invoice src/invoice.ts --activate",
  "add-field": "invoice coupon_code",
  activate: "invoice 2",
  reject: 'invoice --reason "No bank details"',
  deactivate: 'ticket --reason "Moved to the help desk"',
  rollback: 'invoice --reason "Totals must stay required"',
  merge: "invoice --into bill",
  config: "invoice --key /invoice_number --review breaking",
  chat: "agents.ts --agent billing --session ticket-88",
  agents: "agents.ts",
  mcp: "--store /path/to/output_models",
  worker: "--store postgres://user@host/gedanken --model anthropic:claude-sonnet-4-6",
  promote: "invoice --to postgres://user@host/gedanken --dry-run",
  pull: "output_models --store postgres://user@host/gedanken",
};

/** The text that ends a command's help. It is empty for the program itself. */
export function helpExample(command: Command): string {
  const name = command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();
  return name in EXAMPLES ? `\nExample:\n  gedanken ${name} ${EXAMPLES[name]}` : "";
}
