import { ONLY_THE_START } from "./limits.ts";
import type { Page } from "./page.ts";

const NOT_TEXT = "The two files differ, but one is not of a kind whose content can be compared.";

const unreadOf = ({ unread, cutShort, kind }: Page): string | undefined =>
  unread ?? (kind === "other" ? NOT_TEXT : cutShort && ONLY_THE_START);

/** Why two versions may differ in more than their comparison shows. */
export const unreadBetween = (before: Page, after: Page): string | undefined =>
  before.fingerprint === after.fingerprint ? undefined : (unreadOf(after) ?? unreadOf(before));
