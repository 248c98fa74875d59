import type { ComponentChildren } from "preact";
import type { TypeSummary } from "../../../dataset/views/index.js";
import { Badge, Name } from "../parts/phrases.js";
import { StateBadge } from "../parts/timeline.js";
import { useApp } from "./resource.js";
import { hrefs } from "./router.js";

export function useTypeSummary(name: string): TypeSummary | undefined {
  return useApp().overview.types.find((type) => type.name === name);
}

/** The name of a type, the tabs between its two views, and the view's own buttons. */
export function TypeHeader(props: { name: string; tab: "records" | "type"; children?: ComponentChildren }) {
  const { name, tab, children } = props;
  const type = useTypeSummary(name);
  return (
    <header class="top">
      <h1>
        <Name text={name} />
        {type && <Badge>v{type.version}</Badge>}
        {type && type.state !== "active" && <StateBadge state={type.state} />}
      </h1>
      <nav class="tabs" aria-label={`Views of ${name}`}>
        <a href={hrefs.table(name)} aria-current={tab === "records" ? "page" : undefined}>
          Records
        </a>
        <a href={hrefs.type(name)} aria-current={tab === "type" ? "page" : undefined}>
          Fields and versions {type?.pending !== undefined && <i class="dot" title="A draft awaits review" />}
        </a>
      </nav>
      <div class="buttons">{children}</div>
    </header>
  );
}
