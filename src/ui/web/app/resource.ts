import { createContext } from "preact";
import { useCallback, useContext, useEffect, useRef, useState } from "preact/hooks";
import type { AppOverview } from "../../index.js";
import { type ApiError, asApiError, callApi } from "./api.js";
import type { Announce } from "./notices.js";

export interface AppState {
  readonly overview: AppOverview;
  /** Asks for the overview now, which reloads every resource if the store has changed. */
  readonly refresh: () => void;
  readonly announce: Announce;
}

export const AppContext = createContext<AppState | undefined>(undefined);

export function useApp(): AppState {
  const state = useContext(AppContext);
  if (state === undefined) throw new Error("useApp needs an AppContext above it.");
  return state;
}

export interface Resource<Data> {
  /** While a new path loads, this is still the answer for the last one, so that the page does not flash. */
  readonly data?: Data;
  readonly error?: ApiError;
  readonly isLoading: boolean;
  readonly reload: () => void;
}

/** The answer to a GET, loaded again whenever the store changes. */
export function useResource<Data>(path: string): Resource<Data> {
  return useFetch(path, useApp().overview.revision);
}

/** The answer to a GET, loaded again when `revision` changes. Reloads that come while one is under way become one. */
export function useFetch<Data>(path: string, revision = ""): Resource<Data> {
  const [state, setState] = useState<{ path?: string; data?: Data; error?: ApiError }>({});
  const latest = useRef(path);
  const request = useRef<{ path: string; isOutdated: boolean } | undefined>(undefined);
  latest.current = path;

  const reload = useCallback(() => {
    if (request.current?.path === latest.current) return void (request.current.isOutdated = true);
    const mine = { path: latest.current, isOutdated: false };
    request.current = mine;
    void callApi<Data>(mine.path)
      .then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ data: undefined, error: asApiError(error) }),
      )
      .then(({ data, error }) => {
        if (request.current !== mine) return;
        request.current = undefined;
        // A failed reload keeps what is on the page, and whatever the user has typed there, unless the thing is gone.
        const isGone = error?.code === "unknown_record" || error?.code === "unknown_type";
        setState((last) => ({
          path: mine.path,
          error,
          data: data ?? (last.path === mine.path && !isGone ? last.data : undefined),
        }));
        if (mine.isOutdated) reload();
      });
  }, []);
  useEffect(reload, [path, revision]);

  const isLoading = state.path !== path;
  return { data: state.data, error: isLoading ? undefined : state.error, isLoading, reload };
}
