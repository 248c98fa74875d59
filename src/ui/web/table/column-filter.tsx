import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type {
  ColumnFilter,
  ColumnFilters,
  ColumnValues,
  GridColumn,
  TableQuery,
} from "../../../dataset/views/index.js";
import { useResource } from "../app/resource.js";
import { address, focusContent, hrefs, navigate } from "../app/router.js";
import { Icon } from "../parts/icon.js";
import { fieldName, number, Name } from "../parts/phrases.js";

const EMPTY = "(Empty)";
const WIDTH_PX = 288;

/** The column whose filter is open, and the button that opened it. */
export interface FilterTarget {
  readonly path: string;
  readonly opener: HTMLElement;
}

interface TableProps {
  readonly name: string;
  readonly query: TableQuery;
}

/** None where the address has been damaged, which the server reports. */
export function filtersOf({ where = "{}" }: TableQuery): ColumnFilters {
  try {
    return JSON.parse(where) as ColumnFilters;
  } catch {
    return {};
  }
}

export function columnName(path: string): string {
  return path === "source" ? "Source" : fieldName(path);
}

function hrefWith({ name, query }: TableProps, path: string, { values, from, to }: ColumnFilter): string {
  const filter = {
    values: values?.length ? values : undefined,
    from: from || undefined,
    to: to || undefined,
  };
  const filters = { ...filtersOf(query), [path]: Object.values(filter).some(Boolean) ? filter : undefined };
  const where = JSON.stringify(filters);
  return hrefs.table(name, { ...query, where: where === "{}" ? undefined : where });
}

/** The filters in force, since their columns may be out of sight. */
export function FilterChips(props: TableProps & { onOpen: (target: FilterTarget) => void }) {
  const filters = Object.entries(filtersOf(props.query));
  if (filters.length === 0) return null;
  return (
    <ul class="chips" aria-label="Column filters">
      {filters.map(([path, { values = [], from, to }]) => (
        <li key={path}>
          <button class="link" onClick={(event) => props.onOpen({ path, opener: event.currentTarget })}>
            <span class="clip">
              <b>{columnName(path)}</b>{" "}
              {[values.map((value) => value || EMPTY).join(", "), from && `from ${from}`, to && `up to ${to}`]
                .filter(Boolean)
                .join(" ")}
            </span>
          </button>
          <a href={hrefWith(props, path, {})}>
            <Icon name="close" label={`Remove the filter on ${columnName(path)}`} />
          </a>
        </li>
      ))}
    </ul>
  );
}

interface MenuProps extends TableProps {
  readonly target: FilterTarget;
  readonly kind: GridColumn["kind"] | undefined;
  /** What the source's column leaves out. */
  readonly folder: string;
  readonly onClose: () => void;
}

/** Each choice applies at once. One opening is one step of the history. */
export function FilterMenu(props: MenuProps) {
  const { name, query, target, kind = "text", folder, onClose } = props;
  const { path, opener } = target;
  const filter = filtersOf(query)[path] ?? {};
  const menu = useRef<HTMLDivElement>(null);
  const hasChanged = useRef(false);
  const [place] = useState(() => opener.getBoundingClientRect());
  const [text, setText] = useState("");
  const { data, error } = useResource<ColumnValues>(
    address(["api", "types", name, "values"], { ...query, column: path, text }),
  );
  useLayoutEffect(() => menu.current?.showPopover(), []);

  const change = (changes: ColumnFilter) => {
    navigate(hrefWith(props, path, { ...filter, ...changes }), { replace: hasChanged.current });
    hasChanged.current = true;
  };
  const close = ({ newState }: ToggleEvent) => {
    if (newState !== "closed") return;
    if (document.activeElement === document.body)
      (opener.isConnected ? opener : { focus: focusContent }).focus();
    onClose();
  };
  const chosen = filter.values ?? [];
  const counts = new Map(data?.values);
  const listed = new Set([...counts.keys(), ...(text === "" ? chosen : [])]);
  const bound = (end: "from" | "to", label: string) => (
    <label>
      {label}
      <input
        type={kind as "number"}
        step={kind === "number" ? "any" : undefined}
        defaultValue={filter[end]}
        autofocus={end === "from"}
        onInput={(event) => change({ [end]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <div
      ref={menu}
      class="popover column-filter"
      popover="auto"
      role="dialog"
      aria-label={`Filter ${columnName(path)}`}
      style={{
        top: `${place.bottom}px`,
        left: `${Math.max(8, Math.min(place.left - 24, innerWidth - WIDTH_PX - 8))}px`,
        maxHeight: `${Math.min(420, innerHeight - place.bottom - 16)}px`,
      }}
      onToggle={close}
    >
      {kind !== "text" && (
        <div class="range">
          {bound("from", "From")}
          {bound("to", "Up to")}
        </div>
      )}
      <input
        aria-label="Find a value"
        placeholder="Find a value"
        autofocus={kind === "text"}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="options">
        {[...listed].map((value) => (
          <label key={value}>
            <input
              type="checkbox"
              checked={chosen.includes(value)}
              onChange={({ currentTarget: { checked } }) =>
                change({ values: checked ? [...chosen, value] : chosen.filter((each) => each !== value) })
              }
            />
            <Name text={(path === "source" ? value.replace(folder, "") : value) || EMPTY} />
            <small>{number(counts.get(value) ?? 0)}</small>
          </label>
        ))}
        {data && data.total > counts.size && (
          <p class="note">The commonest of {number(data.total)} values. Type to find another.</p>
        )}
        {data && listed.size === 0 && <p class="note">No value matches.</p>}
        {error && <p class="note bad">{error.message}</p>}
      </div>
      <div class="buttons">
        <button class="small" onClick={() => menu.current?.hidePopover()}>
          Done
        </button>
      </div>
    </div>
  );
}
