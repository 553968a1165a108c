// Finds selectors for the part of a page that holds a passage. Each must name that same part in the page's other versions.
import { type Element, isTag } from "domhandler";
import { findAll, prevElementSibling } from "domutils";
import { matchesOf } from "./focus.ts";
import { charsOf, type Outline, type Passage, parentOf, passagesIn } from "./outline.ts";

export type Part = Readonly<{
  selector: string;
  passages: number;
  /** Of the page's text, from 0 to 1. */
  share: number;
}>;

const MOST_PARTS = 4;
const MOST_LEVELS = 12;
/** A longer path from the nearest named element would break at the first change of layout. */
const MOST_STEPS = 6;
const MOST_CLASSES = 3;
/** A name that a selector can hold without escapes. */
const PLAIN_NAME = /^[a-z_][\w-]{0,59}$/i;
/** These say how an element stands today, not what it is. */
const PASSING_CLASS = /^(active|current|selected|open|first|last|odd|even|new|(is|has)-.*)$/i;
const ITEMS = new Set(["li", "tr", "article", "dt", "dd"]);
const WHOLE_PAGE = new Set(["html", "body"]);

/** One that `mustRecur` is trusted only if every version has it: a number in a name may be a story's, or a build's. */
type Candidate = Readonly<{ selector: string; mustRecur: boolean }>;

const tagOf = ({ name }: Element): string => (PLAIN_NAME.test(name) ? name : "*");
const classesOf = ({ attribs }: Element): string[] =>
  (attribs.class ?? "").split(/\s+/).filter((name) => PLAIN_NAME.test(name) && !PASSING_CLASS.test(name));
const isNumbered = (name: string): boolean => /\d/.test(name);
const shapeOf = (element: Element): string =>
  [element.name, ...classesOf(element).filter((name) => !isNumbered(name))].join(".");
const siblingsOf = (element: Element): Element[] =>
  (element.parent?.children ?? [element]).filter((node): node is Element => isTag(node) && node.name === element.name);

/** One of a run of like entries, whose place or name tomorrow's entry will not have. */
const isItem = (element: Element): boolean =>
  ITEMS.has(element.name) ||
  (element.name !== "p" && siblingsOf(element).filter((other) => shapeOf(other) === shapeOf(element)).length > 2);

function namesOf(element: Element): Candidate[] {
  const { id = "", role = "" } = element.attribs;
  const tag = tagOf(element);
  const named = (selector: string, name: string): Candidate => ({ selector, mustRecur: isNumbered(name) });
  return [
    ...(PLAIN_NAME.test(id) ? [named(`#${id}`, id)] : []),
    ...classesOf(element)
      .slice(0, MOST_CLASSES)
      .map((name) => named(`${tag}.${name}`, name)),
    ...(PLAIN_NAME.test(role) ? [named(`${tag}[role=${role}]`, role)] : []),
  ].sort((a, b) => Number(a.mustRecur) - Number(b.mustRecur));
}

function stepTo(element: Element, from: "start" | "end"): string {
  const siblings = siblingsOf(element);
  if (siblings.length === 1) return tagOf(element);
  const at = siblings.indexOf(element);
  return `${tagOf(element)}:${from === "start" ? `nth-of-type(${at + 1})` : `nth-last-of-type(${siblings.length - at})`}`;
}

/** The sturdiest first: its own name, its place after a named heading, and then its path from a named ancestor. */
function* candidatesFor(element: Element): Generator<Candidate> {
  yield* namesOf(element);
  if (/^(main|aside|nav|header|footer|table|form|h1)$/.test(element.name))
    yield { selector: element.name, mustRecur: false };
  const before = prevElementSibling(element);
  for (const name of before ? namesOf(before).slice(0, 1) : [])
    yield { ...name, selector: `${name.selector} + ${tagOf(element)}` };
  const path = [element];
  for (let above = parentOf(element); above && path.length <= MOST_STEPS; above = parentOf(above)) {
    const anchors = [...namesOf(above).slice(0, 2), { selector: tagOf(above), mustRecur: false }];
    for (const anchor of anchors) {
      for (const name of namesOf(element).filter(({ mustRecur }) => !mustRecur))
        yield { ...anchor, selector: `${anchor.selector} ${name.selector}` };
      for (const from of ["start", "end"] as const)
        yield { ...anchor, selector: [anchor.selector, ...path.map((step) => stepTo(step, from))].join(" > ") };
    }
    path.unshift(above);
  }
}

type Split = Readonly<{ inside: ReadonlySet<string>; outside: ReadonlySet<string> }>;

function splitBy({ passages }: Outline, element: Element | undefined): Split {
  const [inside, outside] = [new Set<string>(), new Set<string>()];
  for (const { text, holders } of passages) (element && holders.includes(element) ? inside : outside).add(text);
  return { inside, outside };
}

/** Most of what one version has inside the part, the other has only outside it: the selector has slipped to a neighbour. */
const hasSlipped = (one: Split, other: Split): boolean =>
  [...one.inside].filter((text) => !one.outside.has(text) && other.outside.has(text) && !other.inside.has(text))
    .length *
    2 >=
  Math.max(1, one.inside.size);

function selectorFor(element: Element, page: Outline, others: readonly Outline[]): string | undefined {
  const here = splitBy(page, element);
  const isInList = [element, parentOf(element)].some((each) => each && isItem(each));
  const tried = new Set<string>();
  let lastResort: string | undefined;
  for (const { selector, mustRecur } of candidatesFor(element)) {
    if (tried.has(selector) || (mustRecur && others.length === 0 && isInList)) continue;
    tried.add(selector);
    const found = matchesOf(selector, page.nodes);
    if (found?.size !== 1 || !found.has(element)) continue;
    const matches = others.map((other) => [...(matchesOf(selector, other.nodes) ?? [])]);
    const isSometimesAbsent = matches.some(({ length }) => length === 0);
    if (matches.some(({ length }) => length > 1) || (isSometimesAbsent && (mustRecur || isInList))) continue;
    const theirs = others.map((other, at) => splitBy(other, matches[at]?.[0]));
    if (theirs.some((there) => hasSlipped(here, there) || hasSlipped(there, here))) continue;
    // A named part may be new. A place that was empty before is more likely to have been counted from the wrong end.
    if (!isSometimesAbsent || !selector.includes(">")) return selector;
    lastResort ??= selector;
  }
  return lastResort;
}

/** A version from before a redesign can say nothing of today's selectors. */
export function withSameLayout(page: Outline, others: readonly Outline[]): Outline[] {
  const shapesIn = ({ nodes }: Outline): Set<string> => new Set(findAll(() => true, nodes).map(shapeOf));
  const ours = [...shapesIn(page)];
  return others.filter((other) => {
    const theirs = shapesIn(other);
    return ours.filter((shape) => theirs.has(shape)).length * 3 >= Math.max(ours.length, theirs.size) * 2;
  });
}

/**
 * The parts that hold the passage, each wider than the last. The first is the one that a curator is likely to mean:
 * where all that stands beside the passage changes too, as in a box of headlines, it is the whole box.
 */
export function partsAround(passage: Passage, page: Outline, others: readonly Outline[]): Part[] {
  const texts = others.map(({ passages }) => new Set(passages.map(({ text }) => text)));
  const isSteady = ({ text, tag }: Passage): boolean => !/^h\d$/.test(tag) && texts.every((all) => all.has(text));
  const parts: Part[] = [];
  for (const element of passage.holders.filter(({ name }) => !WHOLE_PAGE.has(name)).slice(0, MOST_LEVELS)) {
    const inside = passagesIn(page, element);
    if (inside.length === parts.at(-1)?.passages) continue;
    const selector = selectorFor(element, page, others);
    if (!selector) continue;
    const share = charsOf(inside) / charsOf(page.passages);
    if (others.length > 0 && share < 0.5 && !inside.some(isSteady)) parts.length = 0;
    if (parts.push({ selector, passages: inside.length, share }) === MOST_PARTS) break;
  }
  return parts;
}
