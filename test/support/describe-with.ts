import { describe, test } from "vitest";

/**
 * A `describe` for tests that need something which a machine may lack. Without it they are skipped, with a line
 * that says so; where GEDANKEN_TEST_SERVICES is "required", they fail.
 */
export function describeWith(need, isPresent) {
  if (isPresent) return describe;
  return (subject) =>
    test(`${subject} (needs ${need})`, ({ skip }) => {
      if (process.env.GEDANKEN_TEST_SERVICES === "required") throw new Error(`These tests need ${need}.`);
      process.stderr.write(`Skipped: ${subject}. These tests need ${need}.\n`);
      skip();
    });
}
