import type { SessionBackend } from "./session-backend.js";

/** No other process can see these, so there is nothing to lock. */
export function memorySessions(): SessionBackend {
  const texts = new Map<string, string>();
  return {
    read: async (id) => texts.get(id),
    hold: (id, _signal, work) =>
      work({
        read: async () => texts.get(id),
        write: async (text) => void texts.set(id, text),
        remove: async () => void texts.delete(id),
      }),
    close: async () => {},
  };
}
