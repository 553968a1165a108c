// The XML export of a whole LibGuides site. Each page of a guide is a citing page.
import { isMeantForTheWeb } from "../../../formats/documents/citing.ts";
import { readReference } from "../../../formats/links/address.ts";
import { systemExportIn } from "../../../formats/links/system-exports.ts";
import { childrenOf, descendantsOf, textIn, type XmlElement } from "../../../page/files/xml.ts";
import { linksInFragment, plainTitle } from "../systems/rich-text.ts";
import { type ExportCursor, readExport, reportOfContent } from "../systems/xml-export.ts";
import type { CitingPage, Connector, FoundLink, PageReport, Scan } from "./connector.ts";

type Owner = Pick<CitingPage, "owner" | "ownerEmail">;
type Facts = Omit<CitingPage, "links">;

const within = (element: XmlElement | undefined, list: string, name: string): XmlElement[] =>
  childrenOf(childrenOf(element, list)[0], name);

const isHidden = (element: XmlElement): boolean => textIn(element, "hidden") === "1";

function ownerOf(element: XmlElement): Owner | undefined {
  const [person] = childrenOf(element, "owner");
  const name = [textIn(person, "first_name"), textIn(person, "last_name")].filter(Boolean).join(" ");
  const ownerEmail = textIn(person, "email");
  return name || ownerEmail ? { owner: name || ownerEmail, ownerEmail } : undefined;
}

/** A private guide is open to whoever has its address, but its owner has chosen not to show it. */
function isPublished(guide: XmlElement, site: XmlElement | undefined): boolean {
  const [named] = childrenOf(guide, "group");
  const group = within(site, "groups", "group").find((each) => textIn(each, "id") === textIn(named, "id")) ?? named;
  const isOpen = (element: XmlElement | undefined): boolean =>
    !textIn(element, "password") && !/internal|private|template/i.test(textIn(element, "type") ?? "");
  return /^(published|1)$/i.test(textIn(guide, "status") ?? "") && isOpen(guide) && isOpen(group);
}

/**
 * Guides are edited at the site's LibApps address, which the export gives away only for a site under libguides.com.
 * Elsewhere the page itself is the way in, by its link "Login to LibApps".
 */
function editUrlOf(site: XmlElement | undefined, guide: XmlElement, page: XmlElement): string | undefined {
  const account = /^([\w-]+)\.libguides\.com$/.exec(textIn(childrenOf(site, "site")[0], "domain") ?? "")?.[1];
  const query = new URLSearchParams({ g: textIn(guide, "id") ?? "", p: textIn(page, "id") ?? "" });
  return account ? `https://${account}.libapps.com/libguides/admin_c.php?${query}` : textIn(page, "url");
}

function linkTo(address: string | undefined, text: string | undefined, pageUrl?: string): FoundLink[] {
  const link = address === undefined ? undefined : readReference(address, /^\//.test(address) ? pageUrl : undefined);
  return link && isMeantForTheWeb(link) ? [{ ...link, text, title: text }] : [];
}

/** An asset may be reused in other people's guides, and only its own owner can edit it. */
async function linksOfAsset(asset: XmlElement, pageUrl?: string): Promise<FoundLink[]> {
  // An uploaded file is served by LibGuides itself, for as long as it is on the page.
  const isUpload = /document/i.test(textIn(asset, "type") ?? "");
  const links = isUpload ? [] : linkTo(textIn(asset, "url"), plainTitle(textIn(asset, "name")), pageUrl);
  for (const field of ["description", "more_info"])
    links.push(...(await linksInFragment(textIn(asset, field) ?? "", pageUrl)));
  return links.map((link) => ({ ...link, ...ownerOf(asset) }));
}

/** A tabbed box has its assets in panes. */
async function linksOfBoxes(boxes: readonly XmlElement[], pageUrl?: string): Promise<FoundLink[]> {
  const links: FoundLink[] = [];
  for (const asset of boxes.flatMap((box) => descendantsOf(box, "asset")))
    links.push(...(await linksOfAsset(asset, pageUrl)));
  return links;
}

/** The hidden boxes of a page are reported as a page of their own, since what they cite is not public. */
async function reportsOfPage(scan: Scan<unknown>, key: string, page: XmlElement, facts: Facts): Promise<PageReport[]> {
  const boxes = within(page, "boxes", "box");
  const [hidden, visible] = [boxes.filter(isHidden), boxes.filter((box) => !isHidden(box))];
  const shownLinks = async (): Promise<FoundLink[]> => [
    ...linkTo(textIn(page, "redirect"), plainTitle(textIn(page, "name")), facts.url),
    ...(await linksOfBoxes(visible, facts.url)),
  ];
  async function readHidden(): Promise<CitingPage> {
    const shown = new Set((await shownLinks()).map(({ cited }) => cited));
    const links = (await linksOfBoxes(hidden, facts.url)).filter(({ cited }) => !shown.has(cited));
    return { ...facts, isPublic: false, links };
  }
  const reports = [
    await reportOfContent(scan, key, [facts, page], async () => ({ ...facts, links: await shownLinks() })),
  ];
  if (hidden.length > 0) reports.push(await reportOfContent(scan, `${key} hidden`, [facts, page], readHidden));
  return reports;
}

async function reportsOfGuide(scan: Scan<unknown>, guide: XmlElement, site?: XmlElement): Promise<PageReport[]> {
  const [guideId = "", name, url] = [textIn(guide, "id"), plainTitle(textIn(guide, "name")), textIn(guide, "url")];
  const ofGuide = { ...ownerOf(guide), guide: name, isPublic: isPublished(guide, site) };
  const pages = within(guide, "pages", "page");
  const hiddenIds = pages.filter(isHidden).map((page) => textIn(page, "id"));
  const reports: PageReport[] = [];
  const links = linkTo(textIn(guide, "redirect"), name, url);
  if (links.length > 0)
    reports.push({ key: guideId, page: { ...ofGuide, recordId: guideId, title: name, url, links } });
  for (const page of pages) {
    const recordId = textIn(page, "id");
    const facts = {
      ...{ ...ofGuide, recordId, url: textIn(page, "url") ?? url, editUrl: editUrlOf(site, guide, page) },
      title: [name, plainTitle(textIn(page, "name"))].filter(Boolean).join(": "),
      isPublic: ofGuide.isPublic && !isHidden(page) && !hiddenIds.includes(textIn(page, "parent_page_id") ?? ""),
    };
    reports.push(...(await reportsOfPage(scan, `${guideId}/${recordId}`, page, facts)));
  }
  return reports;
}

export const connector: Connector<ExportCursor> = {
  recognize({ head }) {
    if (systemExportIn(head) !== "LibGuides") return undefined;
    const domain = /<domain>\s*([\w.-]+)\s*<\/domain>/.exec(head)?.[1];
    // Each export has a new name, and holds the whole site.
    const name = domain && `LibGuides at ${domain}`;
    return { name, key: name };
  },
  read: (scan) =>
    readExport(scan, {
      root: "libguides",
      record: "guide",
      reportsOf: (guide, [site]) => reportsOfGuide(scan, guide, site),
    }),
};
