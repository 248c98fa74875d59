import type { TypeView } from "../../../dataset/views/index.js";
import type { Activation, FieldCandidate } from "../../../store/index.js";
import { counted } from "../parts/phrases.js";
import { callApi } from "./api.js";
import type { DialogRequest } from "./dialog.js";
import { address } from "./router.js";

/** The changes that a person can make to a type. Each is refused if its versions are no longer as in `view`. */
export function typeProposals(
  { summary: { name, counts }, revision }: TypeView,
  announce: (message: string) => unknown,
) {
  const send = <Result>(action: string, body: object) =>
    callApi<Result>(address(["api", "types", name, action]), { ...body, revision });
  const activate = (version: number) => async (reason: string) => {
    const { misfits } = await send<Activation>("activate", { version, reason });
    announce(
      `${name} v${version} is active.${misfits > 0 ? ` It does not accept ${counted(misfits, "record")}.` : ""}`,
    );
  };
  return {
    accept: (version: number): DialogRequest => ({
      title: `Make ${name} v${version} the active version?`,
      explanation:
        "It goes live only if every stored record fits it. Held answers that it accepts join the dataset.",
      verb: "Activate",
      asksReason: true,
      run: activate(version),
    }),
    restore: (version: number): DialogRequest => ({
      title: `Go back to ${name} v${version}?`,
      explanation:
        "No record is lost. Any that this version does not accept are kept, and left out of exports.",
      verb: `Restore v${version}`,
      asksReason: true,
      run: activate(version),
    }),
    reject: (version: number): DialogRequest => ({
      title: `Reject ${name} v${version}?`,
      explanation: `It holds ${counted(counts.held, "answer")}. The next run extracts those documents again.`,
      verb: "Reject",
      isDestructive: true,
      asksReason: true,
      run: (reason) =>
        send("reject", { version, reason }).then(() => void announce(`Rejected ${name} v${version}.`)),
    }),
    promote: ({ key, count }: FieldCandidate): DialogRequest => ({
      title: `Make ${key} a field?`,
      explanation: `This makes a new version of ${name}, and fills the field for ${counted(count, "document")} without asking a model.`,
      verb: "Make a field",
      run: () => send("promote", { key }).then(() => void announce(`${key} is now a field of ${name}.`)),
    }),
  };
}
