import { Icon } from "../parts/icon.js";

/** A link to the previous or the next of something. Without `href` there is none. */
export function StepLink(props: { href: string | undefined; icon: "back" | "forward"; label: string }) {
  const { href, icon, label } = props;
  return (
    <a class="button ghost" href={href} aria-disabled={href === undefined}>
      <Icon name={icon} label={label} />
    </a>
  );
}

/** A row of buttons, of which one is chosen. */
export function Segments<Option extends string>(props: {
  label: string;
  options: readonly Option[];
  chosen: Option;
  onChoose: (option: Option) => void;
}) {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.options.map((option) => (
        <button aria-pressed={option === props.chosen} onClick={() => props.onChoose(option)}>
          {option}
        </button>
      ))}
    </div>
  );
}
