import type { Child } from "hono/jsx";
import { withoutSecrets } from "../../page/credentials.ts";
import { shorten } from "../../page/text.ts";
import { parseUrl } from "../../page/url.ts";

const MOST_SHOWN_CHARS = 120;

/** Without the `https://` that nearly all share. */
export const shortAddress = (url: string): string =>
  shorten(url.replace(/^https:\/\/(?=.)/, "").replace(/^([^/]+)\/$/, "$1"), MOST_SHOWN_CHARS);

/** What to call a link. */
export const nameOf = ({ title, url }: Readonly<{ title?: string | null; url: string }>): string =>
  title ? shorten(title, MOST_SHOWN_CHARS) : shortAddress(url);

/** An address from outside. It becomes a link only if it is http or https, and leads there without its masked credentials. */
export function Outside({ url, children }: { url: string; children?: Child }): Child {
  const parsed = parseUrl(url);
  const text = children ?? shortAddress(url);
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:") return <span class="address">{text}</span>;
  return (
    <a class="address outside" href={withoutSecrets(parsed.href)} target="_blank" rel="noopener noreferrer nofollow">
      {text}
      <span class="unseen"> (opens in a new tab)</span>
    </a>
  );
}

type NamedProps = Readonly<{ href: string; title?: string | null; url: string; children?: Child }>;

/** A link's name, leading to one of our screens, with its address beneath. */
export function Named({ href, title, url, children }: NamedProps): Child {
  return (
    <div class="named">
      <a href={href} dir="auto" data-step>
        {nameOf({ title, url })}
      </a>
      {title && <span class="address hint">{shortAddress(url)}</span>}
      {children}
    </div>
  );
}
