import type { StandardSchemaV1 } from "@standard-schema/spec";
import { formatIssues, refuseUnknownOptions } from "../../base/index.js";
import { answerAs } from "../../store/index.js";
import type { Verifier, VerifierInput, VerifierResult } from "./verifier.js";

export interface VerifierForOptions<Output> {
  readonly name: string;
  check(input: VerifierInput<Output> & { readonly output: Output }): VerifierResult | Promise<VerifierResult>;
}

/**
 * A verifier for the answers of one type, whose `output` is typed by `schema`: the export of a generated module, or of
 * `index.ts`. An answer under another version of the type is migrated to that one first, and fails if it cannot be.
 */
export function verifierFor<Output>(
  schema: StandardSchemaV1<unknown, Output>,
  options: VerifierForOptions<Output>,
): Verifier {
  refuseUnknownOptions(options, ["name", "check"], "verifierFor()");
  return {
    name: options.name,
    async check(input) {
      const verdict =
        input.output === undefined ? undefined : await answerAs(input.outputType, input.output, schema);
      if (verdict === undefined) return { passed: true };
      if (verdict.ok) return options.check({ ...input, output: verdict.value as Output });
      const message = `The answer does not fit its type as this check knows it:\n${formatIssues(verdict.issues)}`;
      return { passed: false, message };
    },
  };
}
