import { type ComponentChildren, h, options } from "preact";

/** The scripts whose ordinary spelling has the zero-width joiner and non-joiner, as Persian's does. */
const JOINING = "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr"
  .split(" ")
  .map((script) => String.raw`\p{scx=${script}}`)
  .join("");

/** What is part of a word's spelling, or of an emoji's picture. */
const ORDINARY = String.raw`[\t\n\r]|(?<=[${JOINING}])[\u200c\u200d]|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)[\u200d\ufe0f]`;

/** What else a browser would draw as nothing, or let reorder the text around it. */
const INVISIBLE = new RegExp(
  String.raw`((?!${ORDINARY})[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])`,
  "u",
);

const TEXT_ONLY = new Set(["title", "option", "textarea"]);

/** For a tooltip or a title, which can hold no element. */
export function spellInvisible(text: string): string {
  return text
    .split(INVISIBLE)
    .map((part, index) => (index % 2 === 0 ? part : `‹${codePoint(part)}›`))
    .join("");
}

/** The words that a person sees in a part of the page, on one line: no invisible character, and no label of one. */
export function visibleText(fragment: DocumentFragment): string {
  for (const label of fragment.querySelectorAll(".invisible")) label.remove();
  for (const end of fragment.querySelectorAll("br, .page")) end.after(" ");
  const parts = fragment.textContent.split(INVISIBLE).filter((_, index) => index % 2 === 0);
  return parts.join("").replaceAll(/\s+/g, " ").trim();
}

/** Makes every element show the invisible characters in its text, so that no component can forget to. */
export function showInvisibleCharacters(): void {
  options.vnode = ({ type, props }) => {
    if (typeof type === "string" && props.children !== undefined)
      props.children = reveal(props.children, TEXT_ONLY.has(type));
  };
}

function reveal(children: ComponentChildren, isTextOnly: boolean): ComponentChildren {
  if (Array.isArray(children)) return children.map((child: ComponentChildren) => reveal(child, isTextOnly));
  if (typeof children !== "string" || !INVISIBLE.test(children)) return children;
  if (isTextOnly) return spellInvisible(children);
  return children
    .split(INVISIBLE)
    .map((part, index) => (index % 2 === 0 ? part : h("span", { class: "invisible" }, codePoint(part))));
}

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}
