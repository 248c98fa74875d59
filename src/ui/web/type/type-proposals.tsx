import type { TypeView, VersionView } from "../../../dataset/views/index.js";
import type { Activation, FieldCandidate, Rejection } from "../../../store/index.js";
import { callApi } from "../app/api.js";
import type { DialogRequest } from "../app/dialog.js";
import type { Announce } from "../app/notices.js";
import { address } from "../app/router.js";
import { counted } from "../parts/phrases.js";
import { ActivationEffects, OvertakenDrafts } from "./activation-effects.js";

/** The changes that a person can make to a type. Each is refused if its versions are no longer as in `view`. */
export function typeProposals(view: TypeView, announce: Announce) {
  const { name } = view.summary;
  const send = <Result,>(action: string, body: object) =>
    callApi<Result>(address(["api", "types", name, action]), { ...body, revision: view.revision });
  const activation = (target: VersionView, title: string, verb: string): DialogRequest => ({
    title,
    explanation: <ActivationEffects view={view} target={target} />,
    verb,
    asksReason: true,
    async run(reason) {
      const { version, misfits } = await send<Activation>("activate", { version: target.version, reason });
      const rest = misfits > 0 ? ` It does not accept ${counted(misfits, "record")}.` : "";
      announce(`${name} v${version} is active.${rest}`);
    },
  });
  return {
    accept: (draft: VersionView) =>
      activation(draft, `Make ${name} v${draft.version} the active version?`, "Activate"),
    restore: (target: VersionView) =>
      activation(target, `Go back to ${name} v${target.version}?`, `Restore v${target.version}`),
    reject({ version }: VersionView): DialogRequest {
      const { versions = [], answers = 0 } = view.drafts.find((each) => each.version === version) ?? {};
      const others = versions.filter((other) => other !== version).map((other) => `v${other}`);
      const sentences = [
        others.length > 0 && `That also rejects ${others.join(", ")}, which it extends.`,
        answers === 0
          ? "It holds no answer."
          : `It drops ${counted(answers, "held answer")}, and the next run extracts ${answers === 1 ? "that document" : "those documents"} again.`,
        "No agent can propose the same change again. You can take the rejection back.",
      ];
      return {
        title: `Reject ${name} v${version}?`,
        explanation: sentences.filter(Boolean).join(" "),
        verb: "Reject",
        isDestructive: true,
        asksReason: true,
        async run(reason) {
          await send<Rejection>("reject", { version, reason });
          announce(`Rejected ${name} v${version}.`);
        },
      };
    },
    reopen: ({ version }: VersionView): DialogRequest => ({
      title: `Take back the rejection of ${name} v${version}?`,
      explanation:
        "It is a draft again, and nothing goes live. Its answers are held again, but for those whose documents were extracted since.",
      verb: "Take it back",
      async run() {
        await send("reopen", { version });
        announce(`${name} v${version} is no longer rejected.`);
      },
    }),
    promote: ({ key, count }: FieldCandidate): DialogRequest => ({
      title: `Make ${key} a field?`,
      explanation: (
        <>
          <p>
            This makes a new version of {name}, and fills the field for {counted(count, "document")} without
            asking a model.
          </p>
          <OvertakenDrafts view={view} />
        </>
      ),
      verb: "Make a field",
      async run() {
        await send("promote", { key });
        announce(`${key} is now a field of ${name}.`);
      },
    }),
  };
}
