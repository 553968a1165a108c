// Which CSS selectors a curator may set.
import { compile } from "css-select";
import { isTraversal, parse, type Selector, stringify } from "css-what";

const MAX_SELECTOR_CHARS = 500;
const MAX_COMBINATORS = 12;
/** These search inside every element that they are tried on. */
const SLOW_PSEUDO_CLASSES = new Set(["has", "contains", "icontains"]);

function slowPartOf(tokens: readonly Selector[]): string | undefined {
  if (tokens.filter(isTraversal).length > MAX_COMBINATORS) return `more than ${MAX_COMBINATORS} steps`;
  for (const token of tokens) {
    if (token.type !== "pseudo") continue;
    if (SLOW_PSEUDO_CLASSES.has(token.name)) return `:${token.name}()`;
    const inner = Array.isArray(token.data) ? token.data.map(slowPartOf).find(Boolean) : undefined;
    if (inner) return inner;
  }
  return undefined;
}

/** Throws an Error whose message a curator can act on, unless the selector is valid and quick to match. */
export function checkSelector(selector: string): void {
  const remedy = 'Name the part by its element, id or class, such as "main", "#news" or "div.content".';
  if (selector.trim() === "") throw new Error(`The selector is empty. ${remedy}`);
  if (selector.length > MAX_SELECTOR_CHARS) {
    throw new Error(`The selector is longer than ${MAX_SELECTOR_CHARS} characters. ${remedy}`);
  }
  let alternatives: Selector[][];
  try {
    alternatives = parse(selector);
    compile(selector, { relativeSelector: false });
  } catch (cause) {
    throw new Error(`"${selector}" is not a CSS selector. ${remedy}`, { cause });
  }
  const slowPart = alternatives.map(slowPartOf).find(Boolean);
  if (slowPart) throw new Error(`The selector uses ${slowPart}, which is too slow on large pages. ${remedy}`);
}

/** Those of a list of selectors that an earlier list did not have. It is empty if there are none. */
export function addedTo(before: string | undefined, selector: string): string {
  const listOf = (text = ""): string[] => parse(text).map((one) => stringify([one]));
  const known = new Set(listOf(before));
  return listOf(selector)
    .filter((one) => !known.has(one))
    .join(", ");
}
