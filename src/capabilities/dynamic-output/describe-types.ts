import type { OutputType } from "../../schema/index.js";
import { describeVeto, vetoedVersions } from "../../store/index.js";
import { findVersion, label, type Manifest } from "../../store/versions/index.js";
import type { Answer } from "../engine/capability.js";
import { takesExtras } from "../extras/extras.js";
import type { OutputRun } from "./output-run.js";

const MAX_VETOES_TOLD = 3;

/** A type, and what people have decided about it. */
export function describeType(
  run: OutputRun,
  manifest: Manifest,
  type: OutputType,
  { withSchema }: { withSchema: boolean },
): string {
  const { policy } = run;
  const goal =
    policy.isBatch && policy.goal === undefined
      ? findVersion(manifest, type.name, type.version)?.goal
      : undefined;
  const mayChange = run.mayChange(manifest, type.name);
  const vetoed = mayChange ? vetoedVersions(manifest, type.name) : [];
  return [
    withSchema ? `${label(type)}: ${JSON.stringify(run.asked(type).jsonSchema)}` : label(type),
    goal !== undefined && `The user's goal for it, which decides what is worth recording: ${goal}`,
    !mayChange && run.mayChange(manifest) && "It is frozen: you cannot change it.",
    takesExtras(policy, manifest, type.name) &&
      `Put a fact that has no field in \`extras\`, under a snake_case key${mayChange ? ", and add no top-level field for it" : ""}.`,
    ...vetoed
      .slice(-MAX_VETOES_TOLD)
      .map((version) => `${describeVeto(version)} It was made for: ${JSON.stringify(version.reason)}.`),
  ]
    .filter(Boolean)
    .join("\n  ");
}

export function describeModule({ name, version, source }: OutputType): string {
  return `${name}.v${version}.ts:\n${source}`;
}

export function describeAccepted({ outputType, awaitingReview }: Partial<Answer> = {}): string {
  if (outputType === undefined) return "Accepted.";
  return awaitingReview
    ? `Accepted. ${label(outputType)} stays a draft until a person has reviewed it.`
    : `Accepted as ${label(outputType)}.`;
}

export function byName(a: OutputType, b: OutputType): number {
  return a.name < b.name ? -1 : 1;
}
