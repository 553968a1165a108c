// What the next screen says about a form that went through. It travels in a cookie, so no link can put words there.
import { z } from "zod";
import { shorten } from "../../page/text.ts";
import { MINUTE_MS } from "../../ports/clock.ts";
import { cookieFor } from "../accounts/cookies.ts";
import { ownPath } from "../accounts/gate.ts";
import type { Ctx } from "../env.ts";

const noticeShape = z.object({
  text: z.string(),
  tone: z.enum(["good", "warn"]).optional(),
  /** The form that undoes the action. */
  undo: z.object({ action: z.string(), fields: z.record(z.string(), z.string()) }).optional(),
});
export type Notice = z.infer<typeof noticeShape>;

const MOST_TEXT_CHARS = 240;
/** Browsers drop a cookie of 4,096 bytes or more. */
const MOST_COOKIE_CHARS = 3900;

const packed = (notice: Notice): string => Buffer.from(JSON.stringify(notice)).toString("base64url");

/** Ends a form's post: on to one of our own paths, with a word on what was done. */
export function goTo(c: Ctx, path: string, said?: string | Notice): Response {
  if (said) {
    const given = typeof said === "string" ? { text: said } : said;
    const notice = { ...given, text: shorten(given.text, MOST_TEXT_CHARS) };
    const fits = packed(notice).length <= MOST_COOKIE_CHARS;
    cookieFor(c.var.deps, "notice").write(c, packed(fits ? notice : { ...notice, undo: undefined }), MINUTE_MS);
  }
  return c.redirect(ownPath(path), 303);
}

export function takeNotice(c: Ctx): Notice | undefined {
  const cookie = cookieFor(c.var.deps, "notice");
  const value = cookie.read(c);
  if (!value) return undefined;
  cookie.erase(c);
  try {
    const notice = noticeShape.parse(JSON.parse(Buffer.from(value, "base64url").toString()));
    return { ...notice, undo: notice.undo && { ...notice.undo, action: ownPath(notice.undo.action) } };
  } catch {
    return undefined;
  }
}
