import { isObject, spellOut } from "../../base/index.js";
import type { Verifier, VerifierResult } from "../../capabilities/index.js";
import { label } from "../../store/versions/index.js";

/**
 * The verifier as it runs on a part. A type that a part authors goes live at once, so a check of the type alone must run
 * then. A check that reads `output` is stopped there, and runs on the merged record instead.
 */
export function verifyingTypeOnly(verifier: Verifier): Verifier {
  return {
    name: verifier.name,
    appliesTo: verifier.appliesTo,
    async check(input) {
      let wantsOutput = false;
      try {
        const result = await verifier.check({
          ...input,
          get output(): never {
            wantsOutput = true;
            throw new Error("The document is read in parts, and its records are not whole yet.");
          },
        });
        return wantsOutput ? { passed: true } : result;
      } catch (error) {
        if (wantsOutput) return { passed: true };
        throw error;
      }
    },
  };
}

/** The verifier as it runs on merged records. It may be costly, and most of them are the same after a part was asked again. */
export function rememberingPasses(verifier: Verifier): Verifier {
  const passed = new Map<string, VerifierResult>();
  return {
    name: verifier.name,
    appliesTo: verifier.appliesTo,
    async check(input) {
      const key = JSON.stringify([label(input.outputType), input.output], spellOut);
      const result = passed.get(key) ?? (await verifier.check(input));
      if (isObject(result) && result.passed === true) passed.set(key, result);
      return result;
    },
  };
}
