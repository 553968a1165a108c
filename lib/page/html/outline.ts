// A page's tree together with its passages, so that a selector can be tried on it and a passage traced to its element.
import { type ChildNode, DomHandler, type Element, isTag, isText } from "domhandler";
import { sum } from "../../stats/descriptive.ts";
import type { Block, Focus } from "../page.ts";
import { BLOCK_ELEMENTS, syntaxOf } from "./elements.ts";
import { matchesOf } from "./focus.ts";
import { parseMarkup } from "./parse.ts";
import { HtmlReader } from "./reader.ts";

/** `holders` are the elements around it, from the innermost block outwards. */
export type Passage = Block & Readonly<{ holders: readonly Element[] }>;

export type Outline = Readonly<{
  nodes: ChildNode[];
  passages: readonly Passage[];
  /** Its text is in a frame, to which the selectors apply. */
  isFramed: boolean;
}>;

export const parentOf = ({ parent }: Element): Element | undefined => (parent && isTag(parent) ? parent : undefined);

function withAncestors(element: Element | undefined): Element[] {
  const all: Element[] = [];
  for (let at = element; at; at = parentOf(at)) all.push(at);
  return all;
}

export async function outlineOf(html: string, url: string, contentType?: string): Promise<Outline> {
  const tree = new DomHandler();
  const readToEnd = await parseMarkup(html, tree, syntaxOf(contentType));
  const reader = new HtmlReader(url);
  const holders: Element[][] = [];

  function walk(nodes: readonly ChildNode[], around: Element[]): void {
    const note = (elements: Element[]): void => {
      while (holders.length < reader.blockCount) holders.push(elements);
    };
    for (const node of nodes) {
      if (isText(node)) reader.ontext(node.data);
      else if (isTag(node)) reader.onopentag(node.name, node.attribs);
      note(around);
      if (!isTag(node)) continue;
      const inside = BLOCK_ELEMENTS.has(node.name) ? withAncestors(node) : around;
      walk(node.children, inside);
      reader.onclosetag(node.name);
      note(inside);
    }
  }
  walk(tree.dom, []);
  const { blocks, markup } = reader.finish(readToEnd);
  const passages = blocks.map((block, at) => ({ ...block, holders: holders[at] ?? [] }));
  return { nodes: tree.dom, passages, isFramed: markup.frame !== undefined };
}

export const passagesIn = ({ passages }: Outline, element: Element): Passage[] =>
  passages.filter(({ holders }) => holders.includes(element));

export const charsOf = (passages: readonly Pick<Block, "text">[]): number =>
  sum(passages.map(({ text }) => text.length));

/** A passage is `partly` watched where a selector names some words inside it. */
export type Covered = Readonly<{ text: string; watched: "yes" | "partly" | "no" }>;

/** Which passages a visit would read. As in a visit, a selector to watch that matches nothing leaves the page whole. */
export function coverageOf({ nodes, passages }: Outline, { watch, ignore }: Focus): Covered[] {
  const [watched = new Set<Element>(), ignored = new Set<Element>()] = [
    matchesOf(watch, nodes),
    matchesOf(ignore, nodes),
  ];
  const blocksAround = (elements: Iterable<Element>): ReadonlySet<Element | undefined> =>
    new Set([...elements].map((element) => withAncestors(element).find(({ name }) => BLOCK_ELEMENTS.has(name))));
  const [watchedWithin, ignoredWithin] = [blocksAround(watched), blocksAround(ignored)];
  const isWhole = Boolean(watch) && watched.size === 0;

  function stateOf({ holders }: Passage): Covered["watched"] {
    if (isWhole) return "yes";
    if (holders.some((element) => ignored.has(element))) return "no";
    if (watch && !holders.some((element) => watched.has(element)))
      return watchedWithin.has(holders[0]) ? "partly" : "no";
    return ignoredWithin.has(holders[0]) ? "partly" : "yes";
  }
  return passages.map((passage) => ({ text: passage.text, watched: stateOf(passage) }));
}
