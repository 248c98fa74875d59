import { useLayoutEffect, useRef } from "preact/hooks";
import type { FieldInput } from "../../../dataset/views/index.js";
import { fieldName, Key, valueText } from "../parts/phrases.js";

/** What to type, for the formats that people spell in many ways. */
const EXAMPLES = new Map([
  ["date", "2026-03-24"],
  ["date-time", "2026-03-24T14:30:00Z"],
  ["time", "14:30:00Z"],
]);
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

interface InputProps {
  readonly input: FieldInput;
  /** In the record. */
  readonly path: string;
  readonly text: string;
  /** It had the focus last, so text that is selected in the document is offered to it. */
  readonly isCurrent: boolean;
  readonly isInvalid: boolean | undefined;
  readonly picked: string | undefined;
  readonly onFocus: () => void;
  readonly onType: (text: string) => void;
}

export function ValueInput({ input, path, text, isCurrent, isInvalid, picked, onFocus, onType }: InputProps) {
  const { types, choices, format, description } = input;
  const element = useRef<HTMLTextAreaElement>(null);
  const isAlone = input.path === "";
  // Only an object of which the type declares no field comes to this.
  const isJson = !types.includes("string") && (types.includes("object") || types.includes("array"));
  const use = (value: string) => () => {
    onType(value);
    element.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) element.current?.form?.requestSubmit();
  };
  return (
    <div class={types.includes("string") && !format ? "input wide" : "input"}>
      <label>
        <small class="clamp">{isAlone ? description : <Key name={fieldName(input.path)} />}</small>
        <textarea
          ref={element}
          name={isCurrent ? "value" : undefined}
          aria-label={`Value of ${fieldName(path)}`}
          aria-invalid={isInvalid}
          dir="auto"
          rows={Math.min(14, text.split("\n").length)}
          spellcheck={false}
          placeholder={isJson ? "JSON" : EXAMPLES.get(format ?? "")}
          value={text}
          onFocus={onFocus}
          onKeyDown={onKeyDown}
          onInput={(event) => onType(event.currentTarget.value)}
        />
      </label>
      <div class="choices">
        {isCurrent && picked !== undefined && (
          <button type="button" class="small" onClick={use(picked)}>
            <span class="clip">Use “{picked}”</span>
          </button>
        )}
        {choices
          .filter((choice) => choice !== null)
          .map(valueText)
          .map((choice) => (
            <button type="button" class="small" aria-pressed={choice === text} onClick={use(choice)}>
              {choice}
            </button>
          ))}
      </div>
    </div>
  );
}

/** Asks which number or date a text such as `1.250` or `04/03/2026` stands for. */
export function Readings(props: {
  text: string;
  readings: readonly unknown[];
  onChoose: (index: number) => void;
}) {
  const element = useRef<HTMLDivElement>(null);
  // Not a button, so that one Enter too many chooses nothing.
  useLayoutEffect(() => element.current?.focus(), [props.readings]);
  return (
    <div class="notice warn" role="alert" tabIndex={-1} ref={element}>
      <p>“{props.text.trim()}” can be read in two ways. Which do you mean?</p>
      <div class="choices">
        {props.readings.map((reading, index) => (
          <button type="button" class="small" onClick={() => props.onChoose(index)}>
            {readingInWords(reading)}
          </button>
        ))}
      </div>
    </div>
  );
}

function readingInWords(reading: unknown): string {
  if (typeof reading !== "number") return DAY.format(new Date(String(reading)));
  return `${reading} (${Math.abs(reading) < 1000 ? "under a thousand" : "in the thousands"})`;
}
