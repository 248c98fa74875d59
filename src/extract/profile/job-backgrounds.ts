import { randomUUID } from "node:crypto";
import type { Background } from "../../documents/profile/index.js";

/** Enough that each of a few workers finds the profile among the first jobs that it takes. */
const JOBS_WITH_PROFILE = 32;

/** Gives each job of one batch the background that it carries to its worker. Only a kind's first jobs carry its whole profile. */
export function jobBackgrounds(): (background: Background) => Background {
  const batch = randomUUID();
  const counts = new Map<string, number>();
  return (background) => {
    const { kindId, topic, kind } = background;
    const group = `${kindId} ${topic}`;
    const count = (counts.get(group) ?? 0) + 1;
    counts.set(group, count);
    const withoutProfile = { kind: kind && { ...kind, shape: undefined, origins: [] }, excerpts: undefined };
    return { ...background, kindId: `${batch} ${kindId}`, ...(count > JOBS_WITH_PROFILE && withoutProfile) };
  };
}
