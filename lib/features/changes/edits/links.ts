// The links that went, came or now lead elsewhere, and which of them lead to data or documents.
import { DATA_ADDRESS, DOCUMENT_ADDRESS } from "../../../page/files/addresses.ts";
import { steadyAddress } from "../../../page/link-noise.ts";
import type { Page, PageLink } from "../../../page/page.ts";
import { groupBy } from "../../../ports/many.ts";
import { type FileKind, type FoundEdit, keyOf, withoutTokens } from "./edit.ts";

/** Many files are served by a script or a repository, so that only the path or the link's words tell what they are. */
const SIGNS: readonly (readonly [FileKind, address: RegExp, words?: RegExp])[] = [
  ["data", DATA_ADDRESS],
  ["document", DOCUMENT_ADDRESS],
  [
    "data",
    /\/(?:data-?sets?|datafile)[/.]|zenodo\.org\/records?\/|doi\.org\/10\.(?:5281|5061|7910|6084|3886)\//i,
    /^(?=.{0,60}$).*\b(?:data ?sets?|download (?:the |all |full |raw )*data)\b|[([](?:csv|xlsx?|excel|zip)\b|^(?:csv|xlsx?)$/i,
  ],
  ["document", /\/bitstreams?\//, /[([](?:pdf|docx?)\b|^pdf$/i],
];

const ARCHIVE = /\bzip\b/i;
/** Data sets are often zipped under names that say nothing, so an archive counts as data unless it is called otherwise. */
const NOT_DATA =
  /(?<![a-z])(?:logos?|photos?|photographs|images|pictures|graphics|icons|fonts?|wallpapers?|posters?|banners|videos?|audio|slides|templates?|themes?|plug-?ins?|drivers?|firmware|installer|setup|software|source.code|(?:press|media|brand|tool).?kit|win(?:32|64)|macos|x64|x86)(?![a-z])/i;

function fileKindOf({ url, text }: PageLink): FileKind | undefined {
  const kind = SIGNS.find(([, address, words]) => address.test(url) || words?.test(text))?.[0];
  const name = `${fileNameOf(url)} ${text}`;
  return kind === "data" && ARCHIVE.test(name) && NOT_DATA.test(name) && !/data|csv/i.test(name) ? undefined : kind;
}

export const fileNameOf = (url: string): string => url.replace(/\?.*/, "").split("/").findLast(Boolean) ?? url;

/** A link that only one version has. `steady` is its address without whatever differs at each visit. */
type Found = Pick<PageLink, "url" | "text" | "block"> & Readonly<{ steady: string; file?: FileKind }>;

function onlyIn(page: Page, other: Page): Found[] {
  const known = new Set(other.links.map(({ url }) => url));
  return page.links
    .filter(({ url }) => !known.has(url) && known.add(url))
    .map((link) => ({
      url: link.url,
      text: link.text,
      block: link.block,
      steady: steadyAddress(link.url),
      file: fileKindOf(link),
    }));
}

function without(links: readonly Found[], others: readonly Found[]): Found[] {
  const known = new Set(others.map(({ steady }) => steady));
  return links.filter(({ steady }) => !known.has(steady));
}

/** A link within the site is known by its path, so that the same menu on two hosts has the same keys. */
function identityOf(link: Found | undefined, origin: string): string {
  if (!link) return "";
  const address = link.steady.replace(`${origin}/`, "/");
  // The query of a link to share or to sign in names the page that it is on.
  return link.file ? address : `${address.split("?")[0]} ${link.text}`;
}

function editOf(origin: string, page: Page, before?: Found, after?: Found): FoundEdit {
  const link = (before ?? after) as Found;
  const { file } = link;
  const isInFrame = (page.blocks[link.block ?? -1]?.region ?? "main") !== "main";
  return {
    kind: "link",
    key: keyOf("link", identityOf(before, origin), identityOf(after, origin)),
    before: before?.url,
    after: after?.url,
    label: link.text || undefined,
    place: isInFrame ? "frame" : undefined,
    file,
    wordsRemoved: 0,
    wordsAdded: 0,
    isSlight: before && after && fileNameOf(before.url) === fileNameOf(after.url),
    blockBefore: before?.block,
    blockAfter: after?.block,
  };
}

export function linkEdits(before: Page, after: Page, origin: string): FoundEdit[] {
  const [went, came] = [onlyIn(before, after), onlyIn(after, before)];
  const gone = new Set(after.cutShort ? [] : without(went, came));
  const come = new Set(before.cutShort ? [] : without(came, went));
  const edits: FoundEdit[] = [];
  function pairBy(nameOf: (link: Found) => string | undefined, isEdit = true): void {
    if (gone.size === 0 || come.size === 0) return;
    const candidates = groupBy([...come].reverse(), nameOf);
    candidates.delete(undefined);
    for (const old of gone) {
      const now = candidates.get(nameOf(old))?.pop();
      if (!now) continue;
      gone.delete(old);
      come.delete(now);
      if (isEdit) edits.push(editOf(origin, before, old, now));
    }
  }
  pairBy((link) => `${withoutTokens(link.url)} ${link.text}`, false);
  pairBy((link) => link.file && `${fileNameOf(link.url)} ${link.url.split("?")[1]}`);
  // A file whose link now leads to a page, such as a notice, has gone.
  pairBy((link) => (link.text ? `${link.file} ${link.text}` : undefined));
  for (const link of gone) edits.push(editOf(origin, before, link));
  for (const link of come) edits.push(editOf(origin, after, undefined, link));
  return edits;
}
