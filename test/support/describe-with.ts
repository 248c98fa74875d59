import { describe, expect, test } from "vitest";

/**
 * A `describe` for tests that need something which a machine may lack. Without it they are skipped, with a line
 * that says so; where GEDANKEN_TEST_SERVICES is "required", they fail.
 */
export function describeWith(need, isPresent) {
  if (isPresent) return describe;
  return (subject) =>
    test(`${subject} (needs ${need})`, ({ skip }) => {
      expect(process.env.GEDANKEN_TEST_SERVICES, `These tests need ${need}`).not.toBe("required");
      process.stderr.write(`Skipped: ${subject}. These tests need ${need}.\n`);
      skip();
    });
}
