// Reads only the parts of a page that the curator's selectors name. This needs a tree, so it is loaded on demand.
import { compile } from "css-select";
import { type AnyNode, type ChildNode, DomHandler, type Element, isTag, isText } from "domhandler";
import * as DomUtils from "domutils";
import type { ParserOptions } from "htmlparser2";
import type { Content, Focus } from "../page.ts";
import { parseMarkup } from "./parse.ts";
import { HtmlReader } from "./reader.ts";

/** Even a plain selector can backtrack without end on a page built for it. Steps, unlike time, are the same on every visit. */
const MAX_MATCH_STEPS = 20_000_000;

class TooSlowError extends Error {}

/** The tree's accessors, counting each step that matching takes. */
function meteredAdapter(): typeof DomUtils & { isTag: typeof isTag } {
  let steps = 0;
  function spend<T>(cost: number, result: T): T {
    steps += cost;
    if (steps > MAX_MATCH_STEPS) throw new TooSlowError();
    return result;
  }
  return {
    ...DomUtils,
    isTag: (node): node is Element => spend(1, isTag(node)),
    getParent: (node) => spend(1, DomUtils.getParent(node)),
  };
}

function select(selector: string | undefined, nodes: ChildNode[]): ReadonlySet<Element> {
  if (!selector) return new Set();
  return new Set(DomUtils.findAll(compile<AnyNode, Element>(selector, { adapter: meteredAdapter() }), nodes));
}

/** Undefined if matching takes too long. */
export function matchesOf(selector: string | undefined, nodes: ChildNode[]): ReadonlySet<Element> | undefined {
  try {
    return select(selector, nodes);
  } catch (error) {
    if (error instanceof TooSlowError) return undefined;
    throw error;
  }
}

type Choice = Readonly<{
  outcome: NonNullable<Content["focus"]>;
  keeps: (element: Element, outer: boolean) => boolean;
}>;

function choose({ watch, ignore }: Focus, nodes: ChildNode[]): Choice & { ignored?: ReadonlySet<Element> } {
  const [watched, ignored] = [matchesOf(watch, nodes), matchesOf(ignore, nodes)];
  if (!watched || !ignored) return { outcome: "too-slow", keeps: () => true };
  if (watch && watched.size === 0) return { outcome: "no-match", keeps: () => true };
  return { outcome: "applied", keeps: (element, outer) => outer || watched.has(element), ignored };
}

export async function readFocused(html: string, url: string, focus: Focus, syntax: ParserOptions): Promise<Content> {
  const tree = new DomHandler();
  const readToEnd = await parseMarkup(html, tree, syntax);
  const { outcome, keeps, ignored } = choose(focus, tree.dom);
  const reader = new HtmlReader(url);

  function walk(nodes: readonly ChildNode[], watching: boolean, ignoring: boolean): void {
    for (const node of nodes) {
      reader.keeping = watching && !ignoring;
      if (isText(node)) reader.ontext(node.data);
      if (!isTag(node)) continue;
      const [watches, ignores] = [keeps(node, watching), ignoring || ignored?.has(node) === true];
      reader.keeping = watches && !ignores;
      reader.onopentag(node.name, node.attribs);
      walk(node.children, watches, ignores);
      if (watches && !watching) reader.endBlock();
      reader.onclosetag(node.name);
    }
  }
  walk(tree.dom, !focus.watch || outcome !== "applied", false);
  return { ...reader.finish(readToEnd), focus: outcome, omittedChars: reader.omittedChars };
}
