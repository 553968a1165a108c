// The readers' script. It holds all its rules, so it sends nothing anywhere, and it stores nothing.
// It changes the links themselves and catches no click, so that a middle click, a long press and "Copy link" all work.
import { anchorIn, type Rule, webAddress, withoutAnchor } from "../rule.ts";
import { noticeFor } from "./notice.ts";

/** The server puts the script inside a function that is given these. */
declare const rules: Readonly<Record<string, Rule>>;

const LINKS = "a[href], area[href]";
/** A link in an editor must stay as it is, or our changes would be saved with the page. */
const LEFT_ALONE = '.linkdrift-notice, [data-linkdrift="off"], [contenteditable]:not([contenteditable="false"])';

/** The address that each link had when we last left it, and its notice. */
const handled = new WeakMap<Element, Readonly<{ href: string | null; notice?: HTMLElement }>>();

function ruleFor(url: URL): Rule | undefined {
  const rule = rules[url.href];
  const general = rule ? undefined : rules[withoutAnchor(url)];
  return general && "to" in general && !general.to.includes("#")
    ? { to: general.to + anchorIn(url) }
    : (rule ?? general);
}

/** A screen reader's list of links leaves out the text around them, so the warning also describes the link. */
function describe(link: Element, notice: HTMLElement, isWanted: boolean): void {
  const id = notice.firstElementChild?.id;
  const others = (link.getAttribute("aria-describedby") ?? "").split(/\s+/).filter((other) => other && other !== id);
  const ids = isWanted ? [...others, id] : others;
  if (ids.length > 0) link.setAttribute("aria-describedby", ids.join(" "));
  else link.removeAttribute("aria-describedby");
}

function removeNotice(link: Element, notice: HTMLElement): void {
  notice.remove();
  describe(link, notice, false);
}

/** Brings a link that has been added, changed, moved or removed into line with the rules. */
function mend(link: Element): void {
  const href = link.getAttribute("href");
  const before = handled.get(link);
  if (before?.notice) removeNotice(link, before.notice);
  else if (before?.href === href) return;
  handled.delete(link);
  const url = href === null || href.startsWith("#") ? undefined : webAddress(href, document.baseURI);
  const rule = url && link.isConnected && !link.closest(LEFT_ALONE) ? ruleFor(url) : undefined;
  if (rule && "to" in rule) {
    const target = webAddress(rule.to)?.href;
    if (!target) return;
    handled.set(link, { href: target });
    link.setAttribute("href", target);
  } else if (rule && link instanceof HTMLAnchorElement) {
    // A page that copies its own markup has copied the notice too.
    const copied = link.previousSibling;
    if (copied instanceof HTMLElement && copied.matches(".linkdrift-notice")) removeNotice(link, copied);
    const notice = noticeFor(rule);
    handled.set(link, { href, notice });
    describe(link, notice, true);
    link.before(notice);
  }
}

const linksIn = (node: Node): Element[] =>
  node instanceof Element ? [...(node.matches(LINKS) ? [node] : []), ...node.querySelectorAll(LINKS)] : [];

const changedLinks = ({ type, target, addedNodes, removedNodes }: MutationRecord): Element[] =>
  type === "attributes"
    ? handled.has(target as Element)
      ? [target as Element]
      : linksIn(target)
    : [...addedNodes, ...removedNodes].flatMap(linksIn);

/** A page may get the same script twice, from its template and from a widget. */
const loaded = Symbol.for(`linkdrift ${(document.currentScript as HTMLScriptElement | null)?.src}`);

if (!(loaded in window)) {
  Object.assign(window, { [loaded]: true });
  new MutationObserver((changes) => {
    for (const link of new Set(changes.flatMap(changedLinks))) mend(link);
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["href"] });
  for (const link of linksIn(document.documentElement)) mend(link);
}
