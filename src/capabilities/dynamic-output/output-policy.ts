import type { OutputType } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { TypeQuery } from "../../search/index.js";
import type { NewOutcome } from "../../store/index.js";
import type { AnswerTask } from "../engine/answering-run.js";
import type { Answer, VerifierFailure } from "../engine/capability.js";
import type { Judge } from "../tools/standard-schema.js";
import type { Tool } from "../tools/tool-contract.js";
import { type Accepted, type GivenAnswer, OutputRun, type Passed, type ValidAnswer } from "./output-run.js";

/** What sets one use of the core apart: `DynamicOutput` has one policy, and extraction another. */
export interface OutputPolicy {
  /** Ends the instructions: how the model is to finish, and what the user is after. */
  readonly guidance: string;
  /** What to do besides answering, for a model that replied in text or has no type left. */
  readonly wayOut?: string;
  /** Said just before the prompt. */
  readonly briefing?: string;
  /** Offered beside the core's own. */
  readonly tools: readonly OutputTool[];
  /** Further arguments of `final_result`. */
  readonly beside?: Readonly<Record<string, SchemaObject>>;
  /** Runs a call of `final_result`, which it passes to `conclude`. */
  takeAnswer(run: OutputRun, given: GivenAnswer): Promise<string>;
  /** What is stored of accepted answers. Without this, only the changes to types are. */
  outcome?(run: OutputRun, passed: Passed): NewOutcome;
  /** The run's result. */
  answer(run: OutputRun, accepted: Accepted): Answer | Promise<Answer>;

  /** What the types are matched against. By default, the prompt. */
  readonly query?: TypeQuery;
  /** Many runs share the instructions, which are cached, so the types are best listed there. */
  readonly isBatch?: boolean;
  /** Answer with this type's active version only, and change no type. */
  readonly type?: string;
  /** Stored with each version that the run authors. In a batch without one, the model is told those of the types. */
  readonly goal?: string;
  /** The answers end up in new records, which have a place for extras. */
  readonly keepsExtras: boolean;
  /** How many inputs of this one's kind are known, and how many of them have each top-level key. */
  readonly sightings?: { readonly inputs: number; having(key: string): number | undefined };
  /** The part of a type that an answer is asked for. By default, all of it. */
  narrow?(type: OutputType): Judge;
  /** Checks each of a reply's answers in the verifiers' place. It may throw the refusal. */
  checker?(
    run: OutputRun,
    answers: readonly ValidAnswer[],
  ): (answer: ValidAnswer) => Promise<VerifierFailure[]>;
  /** For a model that is code. */
  readonly task?: Partial<AnswerTask>;
}

export interface OutputTool extends Omit<Tool, "execute" | "parse"> {
  /** Calls run one at a time. Required arguments are there, and text is text. */
  run(run: OutputRun, input: OutputToolInput, callId: string): Promise<unknown>;
}

export type OutputToolInput = {
  readonly name: string;
  readonly reason?: string;
  readonly query?: string;
} & Readonly<Record<string, unknown>>;
