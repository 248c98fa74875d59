import { invalidOption } from "../../base/index.js";
import type { Answer, Capability, InterceptedRun, Interceptor } from "./capability.js";
import { blaming } from "./start-guarded.js";

/** The interceptors of one run, as one. */
export interface Interceptors {
  readonly prompt: (text: string) => Promise<string>;
  readonly answer: (answer: Answer) => Promise<Answer>;
  readonly text: (text: string) => Promise<string>;
}

/** A prompt passes the capabilities in their order, and a result in reverse, so that each can undo its own change. */
export async function intercept(
  capabilities: readonly Capability[],
  run: InterceptedRun,
): Promise<Interceptors> {
  const all: { name: string; hooks: Interceptor }[] = [];
  for (const capability of capabilities) {
    const { name } = capability;
    try {
      if (capability.intercept) all.push({ name, hooks: await capability.intercept(run) });
    } catch (error) {
      blaming(name, run.signal)(error);
    }
  }
  const through =
    <Value>(order: typeof all, hook: keyof Interceptor) =>
    async (given: Value): Promise<Value> => {
      let value: unknown = given;
      for (const { name, hooks } of order) {
        try {
          if (hooks[hook]) value = await hooks[hook](value as never);
        } catch (error) {
          blaming(name, run.signal)(error);
        }
        // To go on with the old value would send what the hook was meant to hide.
        if (typeof value !== typeof given || value === null)
          throw invalidOption(
            `The capability ${name} must return the new ${hook} from its \`${hook}\` hook.`,
          );
      }
      return value as Value;
    };
  return {
    prompt: through(all, "prompt"),
    answer: through(all.toReversed(), "answer"),
    text: through(all.toReversed(), "text"),
  };
}
