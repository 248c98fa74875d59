import { useLayoutEffect, useState } from "preact/hooks";
import { adoptKey } from "./api.js";
import { navigate } from "./router.js";

const WANTED = "gedanken-wanted";

/** Takes the key out of the address, so that a link can be shared, and goes on to the page that lacked it in this tab. */
export async function takeKeyFromAddress(): Promise<void> {
  const url = new URL(location.href);
  const key = url.searchParams.get("key");
  if (key === null) return;
  url.searchParams.delete("key");
  const wanted = (await adoptKey(key)) && url.pathname === "/" && sessionStorage.getItem(WANTED);
  sessionStorage.removeItem(WANTED);
  navigate(wanted || url.href, { replace: true });
}

/** Asks for the key, and leaves the address as it is. */
export function KeyForm({ onAdopted }: { onAdopted: () => void }) {
  const [isRefused, setRefused] = useState(false);
  useLayoutEffect(() => sessionStorage.setItem(WANTED, location.href));
  useLayoutEffect(() => () => sessionStorage.removeItem(WANTED), []);
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const given = event.currentTarget.querySelector("input")?.value.trim() ?? "";
    void adoptKey(given.replace(/^.*[?&]key=/, "")).then((isRight) =>
      isRight ? onAdopted() : setRefused(true),
    );
  };
  return (
    <form class="key-form" onSubmit={submit}>
      <label>
        Each start of gedanken ui makes a new key. Open the address that it printed, or paste that here.
        <input required autocomplete="off" placeholder={`${location.origin}/?key=…`} />
      </label>
      <button class="primary">Continue</button>
      {isRefused && <p role="alert">That is not the key of the server at {location.host}.</p>}
    </form>
  );
}
