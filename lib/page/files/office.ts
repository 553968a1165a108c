// The paragraphs and links of a DOCX (ECMA-376) or ODT (OpenDocument) file, with its notes, headers and footers.
import { Parser } from "htmlparser2";
import { RefusalError } from "../../ports/errors.ts";
import { collect } from "../../ports/many.ts";
import { decodeText } from "../charset.ts";
import { MAX_XML_BYTES } from "../limits.ts";
import type { Paragraph, Span } from "./paragraph.ts";
import { bytesSource } from "./source.ts";
import { feed, readXml } from "./xml.ts";
import { listZip, type ZipMember } from "./zip.ts";

export type OfficeDocument = Readonly<{ format: "docx" | "odt"; title: string; paragraphs: readonly Paragraph[] }>;

const MOST_DEPTH = 200;
const WORD_PART = /^word\/(document\d?|footnotes|endnotes|header\d*|footer\d*)\.xml$/i;
const CODE_STYLE = /code|verbatim|preformatted|source_(20_)?text/i;
/** Tracked deletions, comments, the mark of a note, and the second copy of a text box for older programs. */
const UNSEEN = /^(del|movefrom|fallback|tracked-changes|annotation|note-citation|tabs)$/;

type Attributes = Readonly<Record<string, string | undefined>>;
type Draft = {
  text: string;
  links: Span[];
  code: Pick<Span, "start" | "end">[];
  isHeading?: boolean;
  isCode?: boolean;
};
/** Called as an element opens, with its name and attributes less their prefixes. It may answer with what to do as it closes. */
type Opener = (name: string, attributes: Attributes) => (() => void) | undefined;

const localName = (name: string): string => name.slice(name.indexOf(":") + 1).toLowerCase();

/** Builds paragraphs from events. They may nest, as a footnote or a text box does. */
class Paragraphs {
  readonly done: Paragraph[] = [];
  readonly #open: Draft[] = [];

  get current(): Draft | undefined {
    return this.#open.at(-1);
  }

  begin(traits: Partial<Draft> = {}): () => void {
    const draft: Draft = { text: "", links: [], code: [], ...traits };
    this.#open.push(draft);
    return () => {
      this.#open.pop();
      const { text, links, isCode, isHeading } = draft;
      const code = isCode ? [{ start: 0, end: text.length }] : draft.code;
      if (text.trim() || links.length > 0) this.done.push({ text, links, code, isHeading });
    };
  }

  write(text: string): undefined {
    if (this.current) this.current.text += text;
  }

  /** Begins a link, or with no address a code sample, and answers with the way to end it. */
  mark(href?: string): () => void {
    const draft = this.current;
    const start = draft?.text.length ?? 0;
    return () => {
      if (!draft) return;
      const [end, last] = [draft.text.length, draft.links.at(-1)];
      if (href === undefined) draft.code.push({ start, end });
      // A word processor cuts a link into pieces where it has been edited.
      else if (last?.href === href && last.end === start) draft.links.splice(-1, 1, { ...last, end });
      else if (href) draft.links.push({ href, start, end });
    };
  }
}

function walk(xml: string, open: Opener, ontext: (text: string, within?: string) => void): Promise<void> {
  const stack: Readonly<{ name: string; close?: () => void }>[] = [];
  let unseenDepth = 0;
  const parser = new Parser(
    {
      onopentag(tag, given) {
        if (stack.length === MOST_DEPTH)
          throw new RefusalError("too-large", `The document nests over ${MOST_DEPTH} deep.`);
        const name = localName(tag);
        if (unseenDepth > 0 || UNSEEN.test(name)) unseenDepth++;
        const attributes = Object.fromEntries(Object.entries(given).map(([key, value]) => [localName(key), value]));
        stack.push({ name, close: unseenDepth > 0 ? undefined : open(name, attributes) });
      },
      onclosetag() {
        stack.pop()?.close?.();
        if (unseenDepth > 0) unseenDepth--;
      },
      ontext: (text) => unseenDepth === 0 && ontext(text, stack.at(-1)?.name),
    },
    { xmlMode: true },
  );
  return feed(parser, xml);
}

const withBookmark = (href = "", bookmark?: string): string => (href && bookmark ? `${href}#${bookmark}` : href);

/** The address in a field such as `HYPERLINK "https://example.org" \l "part"`, or empty text. */
function hrefInField(field: string): string {
  const [, quoted, bare] = /^\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\]\S*))/i.exec(field) ?? [];
  return withBookmark(quoted ?? bare, /\\l\s+"([^"]*)"/.exec(field)?.[1]);
}

function readWordPart(xml: string, targets: ReadonlyMap<string, string>, into: Paragraphs): Promise<void> {
  const fields: { instruction: string; end?: () => void }[] = [];
  let endCode: (() => void) | undefined;
  function endRun(): void {
    endCode?.();
    endCode = undefined;
  }
  const open: Opener = (name, { id = "", anchor, instr = "", val = "", fldchartype }) => {
    const field = fields.at(-1);
    if (name === "p") return into.begin();
    if (name === "r") return endRun;
    if (name === "hyperlink" || name === "hlinkclick") return into.mark(withBookmark(targets.get(id), anchor));
    if (name === "fldsimple") return into.mark(hrefInField(instr));
    if (name === "tab" || name === "br" || name === "cr") return into.write(" ");
    if (name === "nobreakhyphen") return into.write("-");
    if (name === "rstyle" && CODE_STYLE.test(val)) endCode = into.mark();
    if (name === "pstyle" && into.current)
      Object.assign(into.current, { isHeading: /^(heading|title)/i.test(val), isCode: CODE_STYLE.test(val) });
    if (fldchartype === "begin") fields.push({ instruction: "" });
    if (fldchartype === "separate" && field) field.end = into.mark(hrefInField(field.instruction));
    if (fldchartype === "end") fields.pop()?.end?.();
  };
  return walk(xml, open, (text, within) => {
    const field = fields.at(-1);
    if (within === "t") into.write(text);
    else if (within === "instrtext" && field) field.instruction += text;
  });
}

function readOpenDocumentPart(xml: string, into: Paragraphs): Promise<void> {
  const parents = new Map<string | undefined, string | undefined>();
  const open: Opener = (name, attributes) => {
    const style = attributes["style-name"];
    const isCode = CODE_STYLE.test(`${style} ${parents.get(style)}`);
    if (name === "style") parents.set(attributes.name, attributes["parent-style-name"]);
    if (name === "p" || name === "h") return into.begin({ isHeading: name === "h" || style === "Title", isCode });
    if (name === "a") return into.mark(attributes.href ?? "");
    if (name === "span" && isCode) return into.mark();
    if (name === "s" || name === "tab" || name === "line-break") into.write(" ");
  };
  return walk(xml, open, (text) => into.write(text));
}

function readerOf(members: readonly ZipMember[]): (name: string) => Promise<string> {
  let leftBytes = MAX_XML_BYTES;
  return async (name) => {
    const member = members.find((each) => each.name.toLowerCase() === name.toLowerCase());
    leftBytes -= member?.sizeBytes ?? 0;
    if (leftBytes < 0)
      throw new RefusalError(
        "too-large",
        `The document's text is larger than ${MAX_XML_BYTES / 2 ** 20} MB. Split it.`,
      );
    return member ? decodeText(Buffer.concat(await collect(member.stream()))) : "";
  };
}

function titleIn(xml: string): string {
  let title = "";
  readXml(xml, {
    title({ text }) {
      title = text.trim();
    },
  });
  return title;
}

/** Undefined for any other ZIP file. */
export async function readOfficeDocument(bytes: Uint8Array): Promise<OfficeDocument | undefined> {
  const members = await listZip(bytesSource("The document", bytes));
  const part = readerOf(members);
  const into = new Paragraphs();
  if ((await part("mimetype")).startsWith("application/vnd.oasis.opendocument.text")) {
    if ((await part("META-INF/manifest.xml")).includes("encryption-data"))
      throw new RefusalError("invalid", "The document has a password. Save a copy without one.");
    for (const name of ["content.xml", "styles.xml"]) await readOpenDocumentPart(await part(name), into);
    return { format: "odt", title: titleIn(await part("meta.xml")), paragraphs: into.done };
  }
  // The body sorts before its notes, headers and footers.
  const names = members.flatMap(({ name }) => (WORD_PART.test(name) ? name : [])).sort();
  if (names.length === 0) return undefined;
  for (const name of names) {
    const targets = new Map<string, string>();
    readXml(await part(`word/_rels/${name.slice("word/".length)}.rels`), {
      relationship: ({ attributes: { id = "", target = "" } }) => targets.set(id, target),
    });
    await readWordPart(await part(name), targets, into);
  }
  return { format: "docx", title: titleIn(await part("docProps/core.xml")), paragraphs: into.done };
}
