// The notice that stands before a link which no longer serves its readers.
import { type NoticeKind, type Rule, webAddress } from "../rule.ts";

/** A page in another language gives its own words as `data-gone` and so on, on the script's tag. */
const OWN_WORDS = document.currentScript?.dataset ?? {};

const WORDS: Readonly<Record<NoticeKind | "copy", string>> = {
  gone: "This link did not work when it was last checked.",
  taken: "Take care: this link's site seems to have changed hands.",
  changed: "This link no longer leads to what was cited.",
  copy: "Archived copy from",
};

function wordsFor<Element extends HTMLElement>(element: Element, name: keyof typeof WORDS, rest = ""): Element {
  element.textContent = (OWN_WORDS[name] ?? WORDS[name]) + rest;
  if (!OWN_WORDS[name]) element.lang = "en";
  return element;
}

/** It has no colours of its own, so it suits any page. Its first element is the warning. */
export function noticeFor({ notice: kind, copy = "", copiedOn }: Extract<Rule, { notice: string }>): HTMLElement {
  const notice = document.createElement("span");
  notice.className = "linkdrift-notice";
  notice.setAttribute("role", "note");
  const warning = wordsFor(document.createElement("em"), kind);
  warning.id = `linkdrift-notice-${Math.random().toString(36).slice(2)}`;
  notice.append("[", warning);
  const archived = webAddress(copy);
  if (archived) {
    const link = wordsFor(document.createElement("a"), "copy", ` ${copiedOn}`);
    link.href = archived.href;
    link.rel = "noreferrer";
    // Some sites tell their links from other text by colour alone.
    link.style.textDecoration = "underline";
    notice.append(" ", link);
  }
  notice.append("] ");
  return notice;
}
