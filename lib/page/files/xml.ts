// XML as it is really published, which is often not well-formed. Declared entities are never expanded.
import { Parser } from "htmlparser2";
import { RefusalError } from "../../ports/errors.ts";

/** Names are in lower case. An element's has no prefix; an attribute's keeps it. */
export type XmlElement = {
  readonly name: string;
  readonly prefix: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: XmlElement[];
  /** Its own text, without that of its children. */
  text: string;
};

const MOST_XML_DEPTH = 200;
const MOST_ELEMENTS_HELD = 500_000;

/** Called with each whole element of that name, and the elements that it stands in, outermost first. */
export type XmlHandlers = Readonly<Record<string, (element: XmlElement, ancestors: readonly XmlElement[]) => void>>;

/** An element that has a handler is dropped once handled, so that only one record is held at a time. */
export const readXml = (xml: string, handlers: XmlHandlers): void => xmlParser(handlers).end(xml);

const SLICE_CHARS = 256 * 1024;

/** Parses a slice at a time, so that a long text does not hold up other work. */
export async function feed(parser: Pick<Parser, "write" | "end">, xml: string): Promise<void> {
  for (let at = 0; at < xml.length; at += SLICE_CHARS) {
    if (at > 0) await new Promise(setImmediate);
    parser.write(xml.slice(at, at + SLICE_CHARS));
  }
  parser.end();
}

/** For XML that comes in pieces. `end` closes the elements that are still open. */
export function xmlParser(handlers: XmlHandlers): Pick<Parser, "write" | "end"> {
  const handlerFor = new Map(Object.entries(handlers));
  const open: XmlElement[] = [];
  const heldBefore: number[] = [];
  let held = 0;
  function onopentag(tag: string, attributes: Record<string, string>): void {
    if (open.length === MOST_XML_DEPTH || held === MOST_ELEMENTS_HELD) {
      const cause =
        held === MOST_ELEMENTS_HELD ? "has a record that is too large" : `nests over ${MOST_XML_DEPTH} deep`;
      throw new RefusalError("too-large", `The XML ${cause}. Export it again, or save its links as a plain list.`);
    }
    const colon = tag.indexOf(":");
    heldBefore.push(held++);
    open.push({
      name: tag.slice(colon + 1),
      prefix: tag.slice(0, Math.max(0, colon)),
      attributes,
      children: [],
      text: "",
    });
  }
  function ontext(text: string): void {
    const element = open.at(-1);
    if (element && (element.children.length === 0 || /\S/.test(text))) element.text += text;
  }
  function onclosetag(): void {
    const element = open.pop();
    const before = heldBefore.pop() ?? 0;
    const handler = element && handlerFor.get(element.name);
    if (element && !handler) open.at(-1)?.children.push(element);
    if (!handler) return;
    held = before;
    handler(element, open);
  }
  const options = { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true };
  return new Parser({ onopentag, ontext, onclosetag }, options);
}

export const childrenOf = (element: XmlElement | undefined, name: string): XmlElement[] =>
  element?.children.filter((child) => child.name === name) ?? [];

export function descendantsOf(element: XmlElement, name: string, found: XmlElement[] = []): XmlElement[] {
  for (const child of element.children) {
    if (child.name === name) found.push(child);
    descendantsOf(child, name, found);
  }
  return found;
}

/** The text of the first of these children that has any. */
export function textIn(element: XmlElement | undefined, ...names: readonly string[]): string | undefined {
  const children = names.flatMap((name) => childrenOf(element, name));
  return children.map(({ text }) => text.trim()).find(Boolean);
}

/** The name of the outermost element, if the text begins as markup does. */
export function rootOf(text: string): string | undefined {
  const head = text.slice(0, 64 * 1024);
  const preamble = /\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>[]*(?:\[.*?\]\s*)?>)/isy;
  let at = 0;
  while (preamble.test(head)) at = preamble.lastIndex;
  return /^\s*<(?:[\w.-]+:)?([a-z][\w.-]*)(?:\s|\/?>)/i.exec(head.slice(at))?.[1]?.toLowerCase();
}
