// From a repository's record of an item to what the record and the item's files cite.
import { writtenLinksIn } from "../../../formats/documents/citing.ts";
import { formatByName } from "../../../formats/documents/read.ts";
import { readAddress } from "../../../formats/links/address.ts";
import { anchorsOf } from "../../../formats/links/html.ts";
import { isPermalink } from "../../../formats/links/readdress.ts";
import { domainOf, hostOf, normalizeUrl } from "../../../page/address.ts";
import { decodeText } from "../../../page/charset.ts";
import { descendantsOf, type XmlElement } from "../../../page/files/xml.ts";
import { parseMarkup } from "../../../page/html/parse.ts";
import { sniffKind } from "../../../page/sniff.ts";
import type { CitingPage, FoundLink, PageReport, Scan } from "../connectors/connector.ts";
import { fileNameIn, readCitingDocument } from "../reading/document.ts";
import { type Fetched, fetchIfChanged, type Validators } from "../reading/fetch.ts";
import { problemIn } from "./api.ts";

export type Item = Readonly<{ id: string; version: string; metadata: XmlElement }>;

const MOST_FILES = 50;
/** Where DSpace, EPrints and Digital Commons serve files whose addresses do not end as a file's name does. */
const DOWNLOAD_PATH = /\/bitstreams\/[\w-]+\/(download|content)$|\/cgi\/viewcontent\.cgi$/;

/** An OAI identifier has no spaces, so the key of each of its files can begin with it. */
export const itemIdIn = (key: string): string => key.replace(/ .*/s, "");

const isDocument = (url: string): boolean => ["pdf", "office"].includes(formatByName(fileNameIn(url)) ?? "");
const isDownload = (url: string): boolean => isDocument(url) || DOWNLOAD_PATH.test(new URL(url).pathname);
const siteOf = (url: string): string => domainOf(hostOf(url));

function textsIn({ metadata }: Item, ...names: readonly string[]): string[] {
  return names.flatMap((name) => descendantsOf(metadata, name).flatMap(({ text }) => text.trim() || []));
}

const addressesIn = (item: Item, ...names: readonly string[]): FoundLink[] =>
  textsIn(item, ...names)
    .filter((text) => /^(https?:\/\/|(info:)?doi[:/]|10\.\d{4,9}\/|hdl:)\S+$/i.test(text))
    .map(readAddress);

/**
 * The repository's own addresses for an item: its files and its landing page. A DOI is as likely to lead to a publisher,
 * so it counts as a link that the record cites. EPrints gives the landing page as a relation, and the files as identifiers.
 */
function ownAddressesOf(item: Item, repositoryUrl: string | undefined): string[] {
  const urlsIn = (...names: string[]): string[] => addressesIn(item, ...names).flatMap(({ url }) => url ?? []);
  const isOnSite = (url: string): boolean => repositoryUrl !== undefined && siteOf(url) === siteOf(repositoryUrl);
  const identifiers = urlsIn("identifier", "url").filter((url) => !/(^|\.)doi\.org$/.test(hostOf(url)));
  const number = item.id.replace(/.*[:/]/, "");
  const own = [
    ...identifiers.filter((url) => isOnSite(url) || isPermalink(url) || isDownload(url)),
    ...urlsIn("relation").filter((url) => isOnSite(url) && new URL(url).pathname.split("/").includes(number)),
  ];
  // A hosted repository may be harvested at its vendor's address.
  return own.length > 0 ? [...new Set(own)] : identifiers.slice(0, 1);
}

/** Google Scholar's tag names the main file. The others are linked from the page, under the item's own path. */
async function filesOnLandingPage({ body, exchange }: Fetched): Promise<string[]> {
  const { finalUrl, contentType } = exchange;
  const html = decodeText(body, contentType);
  const tagged: string[] = [];
  await parseMarkup(html, {
    onopentag(name: string, attributes: Readonly<Record<string, string>>) {
      if (name === "meta" && /^(bepress_)?citation_pdf_url$|^eprints\.document_url$/.test(attributes.name ?? ""))
        tagged.push(attributes.content ?? "");
    },
  });
  const folder = new URL(finalUrl).pathname.replace(/\/?$/, "/");
  const isOfItem = (url: string): boolean =>
    hostOf(url) === hostOf(finalUrl) &&
    isDownload(url) &&
    (/\/bitstreams?\//.test(url) || new URL(url).pathname.startsWith(folder));
  const resolved = (href: string): string | [] => (href && normalizeUrl(href, finalUrl)) || [];
  const linked = (await anchorsOf(html)).anchors.flatMap(({ href }) => resolved(href)).filter(isOfItem);
  return [...tagged.flatMap(resolved), ...linked];
}

/** DSpace gives one file several addresses, which end in the same name or hold the same id. */
function distinctFiles(urls: readonly string[]): string[] {
  const nameOf = (url: string): string =>
    /\/bitstreams\/([\da-f-]{36})/.exec(url)?.[1] ?? (isDocument(url) ? fileNameIn(url) : url);
  return urls.filter((url, at) => urls.findIndex((other) => nameOf(other) === nameOf(url)) === at);
}

async function reportOfFile(
  scan: Scan<unknown>,
  key: string,
  url: string,
  facts: Omit<CitingPage, "links">,
): Promise<PageReport> {
  const [title, validators]: [string?, Validators?] = JSON.parse(scan.known.get(key) || "[]");
  // The item's title is part of each citation, so a new title needs the file again.
  const fetched = await fetchIfChanged(scan, url, title === facts.title ? validators : undefined);
  const { state, problem, body, exchange } = fetched;
  const version = JSON.stringify([facts.title ?? "", fetched.validators]);
  if (state === "unchanged") return { key, version };
  if (state !== "changed") return { key, problem: problem ?? "The item names this file, but it is not there." };
  // An embargo leads to a page on which to sign in, whose links are not the item's.
  if (sniffKind(body, exchange.contentType) === "html")
    return { key, problem: "A web page came in place of the file." };
  try {
    const document = await readCitingDocument(body, { name: fileNameIn(url), url, contentType: exchange.contentType });
    return { key, version, page: { ...facts, url, links: document?.links ?? [] } };
  } catch (error) {
    return { key, problem: problemIn(error) };
  }
}

function linksOfRecord(item: Item, own: readonly string[]): FoundLink[] {
  const written = textsIn(item, "description", "abstract").flatMap((text) => writtenLinksIn({ text, links: [] }));
  const links = [...addressesIn(item, "identifier", "url", "relation", "source"), ...written];
  return links.filter(({ url }) => url && !own.includes(url));
}

/**
 * Yields after each request. The record is reported last, so that an item is read again if that is cut off.
 * `knownFiles` are the keys of the files that the item had.
 */
export async function* readItem(
  scan: Scan<unknown>,
  item: Item,
  repositoryUrl: string | undefined,
  knownFiles: readonly string[],
): AsyncGenerator<PageReport[]> {
  const own = ownAddressesOf(item, repositoryUrl);
  const landingUrl = own.find(
    (url) => !isDownload(url) && !/\.(?!html?$|php$|aspx?$)[a-z]\w{1,3}$/i.test(fileNameIn(url)),
  );
  const facts = { recordId: item.id, title: textsIn(item, "title")[0] ?? "", isPublic: true };
  const files = own.filter(isDownload);
  const landing = landingUrl === undefined ? undefined : await fetchIfChanged(scan, landingUrl);
  const landingKey = `${item.id} ${landingUrl}`;
  if (landingUrl && landing?.state === "changed") {
    const isPage = sniffKind(landing.body, landing.exchange.contentType) === "html";
    files.push(...(isPage ? await filesOnLandingPage(landing) : [landingUrl]));
  }
  const hasFailed = landing !== undefined && landing.state !== "changed";
  // The files that only the landing page names stay as they were.
  const kept = hasFailed ? knownFiles.map((key) => ({ key })) : [];
  yield hasFailed ? [...kept, { key: landingKey, problem: landing.problem ?? "The item's page is not there." }] : [];
  const urls = distinctFiles(files);
  const keys = urls.map((url) => `${item.id} ${url}`);
  for (const [at, url] of urls.entries()) {
    const key = `${item.id} ${url}`;
    const problem = `Only the first ${MOST_FILES} files of an item are read.`;
    yield [at < MOST_FILES ? await reportOfFile(scan, key, url, facts) : { key, problem }];
  }
  const page = { ...facts, url: landingUrl, links: linksOfRecord(item, own) };
  const gone = knownFiles
    .filter((key) => !hasFailed && !keys.includes(key))
    .map((key): PageReport => ({ key, gone: true }));
  yield [...gone, { key: item.id, version: item.version, page }];
}
