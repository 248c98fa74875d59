import type { Document, Row, Spellings } from "../../documents/index.js";
import type { Background } from "../../documents/profile/index.js";
import type { Migration } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { Refusal } from "../tools/refusal.js";
import type { Call } from "./call-outcome.js";
import type { CapabilityRun } from "./capability.js";

/** A run of one of the two built-in capabilities that take an answer. Their extra hooks are not public. */
export interface AnsweringRun extends CapabilityRun {
  /** A reply's calls are about to run. In another framework's loop the list grows as the calls arrive. */
  beginReply?(calls: readonly Call[]): void;
  task?(): Omit<AnswerTask, "refusal">;
}

/** What the prompt, the briefing and the feedback tell a language model, as data for code such as the offline model. */
export interface AnswerTask {
  readonly prompt: string | undefined;
  /** In extraction, what the prompt shows. */
  readonly document?: Document;
  /** In extraction, what the rest of the input says about the document. */
  readonly background?: Background;
  /** The document is a row of this table, which is to be mapped. */
  readonly table?: TableTask;
  /** The types on offer now, without the run's own drafts. */
  readonly types: ReadonlyMap<string, SchemaObject>;
  /** The type that a person has renamed this name to, or merged it into. */
  readonly successorOf?: (name: string) => string | undefined;
  /** Some active types were not put on offer. */
  readonly hasHiddenTypes: boolean;
  /** A reply in text alone may end the run. */
  readonly allowText: boolean;
  /** The first refusal of the last reply. Later ones often follow from it. */
  readonly refusal?: Refusal;
}

export interface TableTask {
  /** Its file, and its sheet if it has one. */
  readonly name: string;
  readonly columns: readonly string[];
  /** They are the keys of a list's items. */
  readonly areKeys: boolean;
  readonly spellings: Spellings;
  /** Rows that show every way in which the table's cells are written, and those that the last trial refused. */
  readonly sample: readonly Row[];
  readonly first: Row;
  /** The last reply's mapping was tried, and some rows passed. */
  readonly somePassed: boolean;
  /** The mapping that a new one would replace, with its steps continued to its type as that is now. */
  readonly inForce?: { readonly name: string; readonly steps: Migration; readonly asksModel: boolean };
  /** Whether enough rows fill the column for a new type to have a field for it. */
  isCommon(column: string): boolean;
  /** Earlier versions of the types, oldest first, each with the steps that lead from it to its type as it is now. */
  readonly earlier: readonly {
    readonly name: string;
    readonly jsonSchema: SchemaObject;
    readonly steps: Migration;
  }[];
}
