// A site may show "page not found" inside its usual frame, above a search form or its latest stories. Seen once, such a
// page has too much else on it to be called an error. Its past settles the matter: the notice is new, and the text is gone.
import type { Page } from "../../page/page.ts";
import { type Line, outlineOf, PROSE_CHARS } from "../condition/outline.ts";
import { BROKEN, NOT_FOUND } from "../condition/phrases/missing.ts";
import { hasPhrase } from "../condition/phrases/notation.ts";
import { WITHDRAWN } from "../condition/phrases/withdrawn.ts";
import { type GraveSign, quoted, type SignContext } from "./sign.ts";

const LEAST_TEXT_LOST = 0.5;
/** What comes after this much prose is a form's message or a widget's, and not the page's. */
const MOST_PROSE_BEFORE = 300;

function openingOf(lead: readonly Line[]): Line[] {
  let proseBefore = 0;
  return lead.filter(({ text }) => {
    const isEarly = proseBefore <= MOST_PROSE_BEFORE;
    if (text.length >= PROSE_CHARS) proseBefore += text.length;
    return isEarly;
  });
}

const reportsFault = ({ folded }: Line): boolean =>
  [NOT_FOUND, WITHDRAWN, BROKEN].some((list) => hasPhrase(folded, list));

export function errorNoticeSign(_: unknown, page: Page, { textLost, isNew }: SignContext): GraveSign | undefined {
  if (textLost < LEAST_TEXT_LOST) return undefined;
  const { title, lead } = outlineOf(page);
  const notice = [title, ...openingOf(lead)].find((line) => reportsFault(line) && isNew(line.text) > 0);
  return (
    notice && {
      kind: "error-notice",
      strength: 0.85,
      reason: `Most of its text is gone, and a new notice stands in its place: ${quoted(notice.text)}`,
    }
  );
}
