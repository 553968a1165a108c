// From a source's pages to its citations. A link in the menu or footer that the pages share becomes one citation.
import { wordsOf } from "../../../formats/documents/citing.ts";
import { readAddress } from "../../../formats/links/address.ts";
import type { LinkEntry } from "../../../formats/links/entry.ts";
import { normalizeUrl } from "../../../page/address.ts";
import { idFrom } from "../../../ports/ids.ts";
import type { CitingPage, FoundLink } from "../connectors/connector.ts";
import type { Reading } from "./merge.ts";

/** What such a citation has in place of a page's title. */
export const SHARED_TITLE = "The site's menu or footer";

/** `isBroken` is for a link within the site that leads nowhere. */
export type ScannedEntry = LinkEntry & Readonly<{ isBroken?: boolean }>;

/** A link in a marked menu or footer is shared once this many pages have it, or half of a smaller site's. */
const FRAME_PAGES = 5;
/** Any other must stand, in the very same words, on this share of the pages, since many guides may cite one database. */
const UNMARKED = { share: 0.8, leastPages: 5 };

/** Such words say nothing of the page that they lead to, so the judge must not expect it to have them. */
const EMPTY_WORDS =
  /^\P{L}*(?:(?:click |see |go |available )?here|(?:this |the )?(?:link|page|site|website|source|url|pdf|online)|(?:read |learn |see |find out )?more(?: info\w*)?|download|view)?\P{L}*$|^\W?(?:https?:|www\.|doi:|10\.\d{4})/iu;

/** A file's path within its folder, or else whatever names the page best. */
const placeOf = ({ recordId, url, title }: CitingPage): string =>
  (url?.startsWith("file:") ? recordId : url) ?? title ?? recordId ?? "the source";

function entryOf(page: CitingPage, link: FoundLink): LinkEntry {
  const { cited, url, baseUrl, problem, notes, tags, citedAt = page.citedAt, editUrl = page.editUrl } = link;
  const { owner, ownerEmail } = link.owner || link.ownerEmail ? link : page;
  const text = wordsOf(link.text ?? "");
  // A link that a wiki's template puts on the page is cited, and mended, in that template.
  const citer = link.citedBy?.url ? link.citedBy : page;
  const title = wordsOf(link.citedBy?.title ?? page.title ?? "");
  return {
    where: title ?? page.url ?? page.recordId ?? "",
    problem: problem && `${problem} It is cited by ${placeOf(page)}.`,
    ...{ cited, url, baseUrl, notes, tags, citedAt, text, ownerEmail, sentence: link.sentence },
    title: wordsOf(link.title ?? "") ?? (EMPTY_WORDS.test(text ?? "") ? undefined : text),
    owner: wordsOf(owner ?? ""),
    editUrl: editUrl && normalizeUrl(editUrl) ? editUrl : undefined,
    isPublic: page.isPublic === true,
    citedBy: {
      recordId: citer.recordId ?? link.citedBy?.recordId,
      title,
      url: citer.url,
      guide: wordsOf(page.guide ?? ""),
    },
  };
}

/** An address that is relative is written differently on pages at different depths. */
const asShared = ({ cited, url }: FoundLink): string => (url && readAddress(cited).url !== url ? url : cited);

/** A number, because a site that marks nothing has one of these for every citation. */
function signatureOf(link: FoundLink): number {
  const words = link.place === "frame" ? [] : [link.text ?? "", link.sentence ?? ""];
  return Number.parseInt(idFrom(asShared(link), ...words).slice(0, 12), 16);
}

const isNearerTheTop = (url = "", than = ""): boolean =>
  url.length < than.length || (url.length === than.length && url < than);

type Options = Readonly<{
  sharesFrames: boolean;
  /** Whether the source has cited this address before. A link within the site that once was broken stays watched. */
  wasCited(url: string): boolean;
}>;

/** Answers with a way to go through the citations, as often as is needed. One may come twice. */
export async function entriesOf(
  reading: Reading,
  { sharesFrames, wasCited }: Options,
): Promise<() => AsyncGenerator<ScannedEntry[]>> {
  const { gone, doubtful } = reading;
  const isCitation = ({ toPage, url = "" }: FoundLink): boolean =>
    !toPage || gone.has(toPage) || doubtful.has(toPage) || wasCited(url);
  const counts = new Map<number, number>();
  let framedPages = 0;
  for await (const { page } of sharesFrames ? reading.pages() : []) {
    const placed = page?.links.filter(({ place }) => place) ?? [];
    if (placed.length > 0) framedPages++;
    for (const signature of new Set(placed.filter(isCitation).map(signatureOf)))
      counts.set(signature, (counts.get(signature) ?? 0) + 1);
  }
  const leastPages = {
    frame: Math.max(2, Math.min(FRAME_PAGES, framedPages / 2)),
    unmarked: Math.max(UNMARKED.leastPages, UNMARKED.share * framedPages),
  };
  const isShared = (link: FoundLink): boolean =>
    link.place !== undefined && (counts.get(signatureOf(link)) ?? 0) >= leastPages[link.place];

  return async function* () {
    // The page nearest the top of the site stands for all, so that the citation is the same in every scan.
    const shared = new Map<string, ScannedEntry>();
    for await (const { page } of reading.pages()) {
      if (!page) continue;
      const own: ScannedEntry[] = [];
      for (const link of page.links.filter(isCitation)) {
        const isBroken = gone.has(link.toPage ?? "") || undefined;
        const cited = isShared(link) ? asShared(link) : undefined;
        if (cited === undefined) own.push({ ...entryOf(page, link), isBroken });
        else if (!shared.has(cited) || isNearerTheTop(page.url, shared.get(cited)?.citedBy?.url)) {
          const frame = { title: SHARED_TITLE, url: page.url, isPublic: page.isPublic, links: [] };
          shared.set(cited, { ...entryOf(frame, { ...link, cited, baseUrl: undefined }), isBroken });
        }
      }
      // Of a picture and a caption that lead to one place, the caption says more.
      yield own.sort((a, b) => Number(!a.text) - Number(!b.text));
    }
    yield [...shared.values()];
  };
}
