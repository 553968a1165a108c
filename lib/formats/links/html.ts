// The links of a web page, and of the bookmark file that every browser exports.

import { parseMarkup } from "../../page/html/parse.ts";
import { parseUrl } from "../../page/url.ts";
import { RefusalError } from "../../ports/errors.ts";
import { readReference } from "./address.ts";
import { dateAt, type Gatherer, MOST_LINKS, tooManyLinks } from "./gatherer.ts";

export type Anchor = {
  readonly href: string;
  readonly attributes: Readonly<Record<string, string>>;
  /** The bookmark folders that it stands in, outermost first. */
  readonly folders: readonly string[];
  /** The heading that it stands under. */
  readonly heading: string;
  text: string;
  /** The description that follows a bookmark. */
  notes: string;
};

export type Anchors = Readonly<{ title: string; base?: string; anchors: Anchor[] }>;

type Text = { text: string };

/** These lead nowhere, or only to another part of the same document. */
export const isInternal = (href: string): boolean =>
  /^\s*(#|$|(javascript|data|place|about):)/i.test(href.slice(0, 40));

export async function anchorsOf(html: string): Promise<Anchors> {
  const anchors: Anchor[] = [];
  const title: Text = { text: "" };
  const outerFolders: (readonly string[])[] = [];
  let folders: readonly string[] = [];
  let [heading, folder]: [Text, Text?] = [{ text: "" }];
  let base: string | undefined;
  let [anchor, described, previous]: (Anchor | undefined)[] = [];
  let caption: Text | undefined;

  function onopentag(name: string, attributes: Record<string, string>): void {
    if (name === "a" || name === "area") {
      const { href = "" } = attributes;
      anchor = isInternal(href)
        ? undefined
        : { href, attributes, folders, heading: heading.text, text: attributes.alt ?? "", notes: "" };
      if (anchor && anchors.push(anchor) > MOST_LINKS) throw tooManyLinks();
      previous = anchor;
    } else if (/^h[1-6]$/.test(name)) {
      heading = { text: "" };
      [caption, folder, previous] = [heading, name === "h3" ? heading : undefined, undefined];
    } else if (name === "dl") {
      outerFolders.push(folders);
      folders = folder ? [...folders, folder.text].slice(-20) : folders;
      folder = undefined;
    } else if (name === "title" && !title.text) caption = title;
    else if (name === "base") base ??= attributes.href;
    else if (name === "img" && anchor) anchor.text += ` ${attributes.alt ?? ""} `;
    if (/^d[dlt]$/.test(name)) described = name === "dd" ? previous : undefined;
  }
  function onclosetag(name: string): void {
    if (name === "a" || name === "area") anchor = undefined;
    else if (name === "title" || /^h[1-6]$/.test(name)) caption = undefined;
    else if (name === "dd") described = undefined;
    else if (name === "dl") folders = outerFolders.pop() ?? [];
  }
  function ontext(text: string): void {
    if (caption) caption.text += text;
    if (anchor) anchor.text += text;
    else if (described) described.notes += text;
  }

  if (!(await parseMarkup(html, { onopentag, onclosetag, ontext }))) {
    throw new RefusalError("too-large", "The page has too many elements to read. Split it, and import each part.");
  }
  return { title: title.text, base, anchors };
}

export async function readHtml(html: string, found: Gatherer): Promise<void> {
  const { title, base, anchors } = await anchorsOf(html);
  const baseUrl = (base && parseUrl(base, found.baseUrl)?.href) || found.baseUrl;
  for (const [index, { href, text, attributes, heading, notes }] of anchors.entries()) {
    const details = {
      title: text.trim() || attributes.title,
      notes,
      tags: [heading],
      citedBy: { title, url: found.baseUrl },
    };
    found.add(`link ${index + 1}`, readReference(href, baseUrl), details);
  }
}

export async function readBookmarks(html: string, found: Gatherer): Promise<void> {
  for (const [index, { href, text, attributes, folders, notes }] of (await anchorsOf(html)).anchors.entries()) {
    const tags = [...folders, ...(attributes.tags?.split(",", 50) ?? [])];
    // Seconds, though some services count in smaller units.
    const citedAt = dateAt(
      Number((attributes.add_date ?? attributes.time_added)?.replace(/^(\d{10})\d+$/, "$1")) * 1000,
    );
    found.add(`bookmark ${index + 1}`, readReference(href, undefined), { title: text, notes, tags, citedAt });
  }
}
