// What a page or document cites, whatever its format. Each parser is loaded when it is needed.
import { bufferOf } from "../../page/charset.ts";
import { isZip } from "../../page/files/zip.ts";
import type { PdfPages } from "../../page/pdf.ts";
import { sniffKind } from "../../page/sniff.ts";
import { squeeze } from "../../page/text.ts";
import { RefusalError } from "../../ports/errors.ts";
import { readBibtex } from "../links/bibtex.ts";
import { Gatherer } from "../links/gatherer.ts";
import { unbrokenPage } from "../links/line-breaks.ts";
import { type ListOptions, textOf } from "../links/read.ts";
import { type CitingDocument, isMeantForTheWeb, linkAt, sentenceAround, wordsOf, writtenLinksIn } from "./citing.ts";
import { type HtmlOptions, readCitingHtml } from "./html.ts";

export type DocumentFormat = "html" | "markdown" | "bibtex" | "pdf" | "office";

type DocumentOptions = ListOptions & Pick<HtmlOptions, "withRelative">;

const FORMAT_BY_NAME: readonly (readonly [RegExp, DocumentFormat])[] = [
  [/\.(x?html?|shtml)$/i, "html"],
  [/\.(md|markdown|mdown|mdx|[qr]md)$/i, "markdown"],
  [/\.(bib|bibtex)$/i, "bibtex"],
  [/\.pdf$/i, "pdf"],
  [/\.(docx|odt)$/i, "office"],
];

const MOST_LINES = 10;

export const formatByName = (name: string): DocumentFormat | undefined =>
  FORMAT_BY_NAME.find(([ending]) => ending.test(name))?.[1];

/** The content decides where it can. Markdown and BibTeX may begin with anything, so their names count. */
export function documentFormatOf(
  head: Uint8Array,
  { name = "", contentType }: ListOptions,
): DocumentFormat | undefined {
  const [named, sniffed] = [formatByName(name), sniffKind(head, contentType)];
  const start = bufferOf(head);
  if (isZip(start))
    return named === "office" ||
      /word\/|opendocument\.text|wordprocessingml/.test(start.toString("latin1", 0, 65_536) + contentType)
      ? "office"
      : undefined;
  if (sniffed === "pdf") return "pdf";
  if (named === "markdown" || named === "bibtex") return named;
  return sniffed === "html" || named === "html" ? "html" : undefined;
}

async function readOffice(bytes: Uint8Array, baseUrl?: string): Promise<CitingDocument> {
  const document = await (await import("../../page/files/office.ts")).readOfficeDocument(bytes);
  if (!document) throw new RefusalError("invalid", "This ZIP file is not a DOCX or ODT document.");
  const { title, paragraphs } = document;
  const links = paragraphs.flatMap((paragraph) => [
    // A relative link in a document means a file on its writer's machine.
    ...paragraph.links.flatMap(
      (span) => linkAt(paragraph.text, span, span.href.startsWith("/") ? baseUrl : undefined) ?? [],
    ),
    ...writtenLinksIn(paragraph),
  ]);
  return { title: wordsOf(title || (paragraphs.find(({ isHeading }) => isHeading)?.text ?? "")), links };
}

/** A link that runs over lines is one annotation for each. The first gets the words of all, as the page has them. */
function wholeWordsAt({ links, linkWords }: PdfPages["pages"][number], at: number, text: string): string {
  let words = linkWords[at] ?? "";
  for (let next = at + 1; next < Math.min(links.length, at + MOST_LINES) && links[next] === links[at]; next++)
    words = [" ", ""].map((gap) => words + gap + linkWords[next]).find((joined) => text.includes(joined)) ?? words;
  return words;
}

async function readPdf(bytes: Uint8Array): Promise<CitingDocument> {
  const { addressesOnPage, readWholePdf } = await import("../links/pdf.ts");
  const { title, pages } = await readWholePdf(bytes);
  const links = pages.flatMap((page) => {
    const text = squeeze(unbrokenPage(page.text));
    return addressesOnPage(page).map((address, at) => {
      const words = wordsOf(wholeWordsAt(page, at, text));
      const shown = words ?? address.cited;
      const start = text.indexOf(shown);
      const sentence = start < 0 ? undefined : sentenceAround(text, { start, end: start + shown.length });
      return { ...address, text: words, sentence };
    });
  });
  return { title: wordsOf(title), links: links.filter(isMeantForTheWeb) };
}

const FRONT_MATTER = /^---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

async function readMarkdown(text: string, { baseUrl, withRelative }: DocumentOptions): Promise<CitingDocument> {
  const [whole = "", matter = ""] = FRONT_MATTER.exec(text) ?? [];
  const field = (name: string): string | undefined =>
    wordsOf(new RegExp(`^${name}:[ \\t]*["']?([^[{>|\\n].*?)["']?[ \\t]*$`, "im").exec(matter)?.[1] ?? "");
  const html = (await import("../links/markdown.ts")).markdownParserFor(text).render(text.slice(whole.length));
  const { title, owner, ownerEmail, links } = await readCitingHtml(`<main>${html}</main>`, baseUrl, {
    withWritten: true,
    withRelative,
  });
  return { title: field("title") ?? title, owner: field("owner") ?? field("author") ?? owner, ownerEmail, links };
}

function readBibliography(text: string): CitingDocument {
  const found = new Gatherer();
  readBibtex(text, found);
  return {
    links: found.entries.filter(isMeantForTheWeb).map(({ where: _, ...entry }) => ({ ...entry, text: entry.title })),
  };
}

/** Undefined for a file of any other kind. One that is named as a document and is none is refused as damaged. */
export async function readDocument(
  bytes: Uint8Array,
  options: DocumentOptions = {},
): Promise<CitingDocument | undefined> {
  const { name = "", baseUrl, withRelative } = options;
  const format = documentFormatOf(bytes, options);
  if (format === "office") return readOffice(bytes, baseUrl);
  if (format === "pdf") return readPdf(bytes);
  if (!format && formatByName(name))
    throw new RefusalError("invalid", "The file is empty, damaged or locked with a password. Save it again.");
  if (!format) return undefined;
  const { text } = textOf(bufferOf(bytes), options);
  if (format === "bibtex") return readBibliography(text);
  return format === "markdown" ? readMarkdown(text, options) : readCitingHtml(text, baseUrl, { withRelative });
}
