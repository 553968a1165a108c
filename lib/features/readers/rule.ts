// What the server and the readers' browsers must agree on. It imports nothing, because it runs in both.

export type NoticeKind = "gone" | "taken" | "changed";

/** What to do with a link: send it elsewhere, or put a notice before it. `copiedOn` is a date such as 2026-01-31. */
export type Rule = Readonly<{ to: string } | { notice: NoticeKind; copy?: string; copiedOn?: string }>;

/** Undefined unless it is a whole http or https address. Some browsers that are still in use lack `URL.parse`. */
export function webAddress(address: string, base?: string): URL | undefined {
  try {
    const url = new URL(address, base);
    return url.protocol === "http:" || url.protocol === "https:" ? url : undefined;
  } catch {
    return undefined;
  }
}

/** A fragment that is a route names another page, and so is no anchor. */
export const anchorIn = ({ hash }: URL): string => (/^#[/!]/.test(hash) ? "" : hash);

/** A rule under this address holds for any anchor that has no rule of its own. */
export const withoutAnchor = (url: URL): string => url.href.slice(0, url.href.length - anchorIn(url).length);
