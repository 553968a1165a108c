// Who looks after a web page, and where it is edited, as far as the page itself says.
import { normalizeUrl } from "../../page/address.ts";
import type { Attributes } from "../../page/html/elements.ts";
import { squeeze } from "../../page/text.ts";
import type { CitingDocument } from "./citing.ts";

/** From the most telling to the least. A page's stated owner matters more than who once wrote it. */
const CLUES = ["stated", "profile", "meta", "data", "byline"] as const;
type Clue = (typeof CLUES)[number];

const STATED_META = /^(owner|page[-_.]?owner|content[-_.]?owner|maintainer)$/i;
const AUTHOR_META = /^(author|dc\.creator|dcterms\.creator|article:author)$/i;
const STATED_LINE =
  /^(?:(?:page|content|guide) (?:owner|author|contact|editor)\s*:|(?:owner|maintainer|(?:subject )?librarian)\s*:|(?:this (?:page|guide) is )?(?:maintained|curated) by:?)\s*([^|·•(<,;]{2,80})/i;
const EDIT_WORDS = /^(?:edit|improve) (?:this (?:page|guide|doc\w*)|page|on \w+)\b|^login to libapps$/i;
/** The full stop of an initial or a title ends no sentence, but that of a short surname does. */
const AFTER_THE_NAME = /(?<=\p{L}{2})(?<!\b(?:Dr|Mrs?|Ms|Prof|St|Ph))\.(\s.*)?$/u;
const MOST_NAME_CHARS = 100;

const mailIn = (href = ""): string | undefined => /^mailto:([^\s?,<>@]+@[\w.-]+)/i.exec(href)?.[1];

type Person = { name?: string; email?: string };
type Thing = Readonly<Record<string, unknown>>;

/** The author in JSON-LD, who may be only named by an id of the same graph, as WordPress's plugins do it. */
function authorInData(json: string): Person | undefined {
  try {
    const things: Thing[] = [JSON.parse(json)].flat().flatMap((thing) => thing["@graph"] ?? thing);
    const [author = {}] = things.flatMap((thing) => thing.maintainer ?? thing.author ?? []) as (Thing | string)[];
    if (typeof author === "string") return { name: author };
    const named = author["@id"] && things.find((thing) => thing["@id"] === author["@id"] && thing.name);
    const { name, email } = (named || author) as Thing;
    return {
      name: typeof name === "string" ? name : undefined,
      email: mailIn(`mailto:${email}`.replace(/^(mailto:)+/, "mailto:")),
    };
  } catch {
    // Many sites' data is not valid, and says nothing.
    return undefined;
  }
}

export class Authorship {
  readonly #people = new Map<Clue, Person>();
  #email?: string;
  #editHref?: string;
  #wordpress: { api?: string; postId?: string } = {};

  #note(clue: Clue, person: Person = {}): void {
    const name = squeeze(person.name ?? "").replace(/^by /i, "");
    if (!name || name.length > MOST_NAME_CHARS || /^https?:/i.test(name) || this.#people.has(clue)) return;
    const [, named, email] = /^(.+?)\s*[<(,]\s*([^\s<>()@]+@[\w.-]+)[>)]?$/.exec(name) ?? [];
    this.#people.set(clue, { name: named ?? name, email: person.email ?? email });
  }

  /** For an element whose text names the owner, answers with where to put that text. */
  element(name: string, attributes: Attributes): ((text: string) => void) | undefined {
    const { rel = "", href, content, type, itemprop, class: classes = "" } = attributes;
    const label = attributes.name ?? attributes.property ?? itemprop ?? "";
    if (name === "meta") {
      if (STATED_META.test(label)) this.#note("stated", { name: content });
      if (AUTHOR_META.test(label)) this.#note("meta", { name: content });
      if (/^reply-to$/i.test(label)) this.#email ??= mailIn(`mailto:${content}`);
      return undefined;
    }
    if (name === "link") {
      if (rel === "edit" || type === "application/x-wiki") this.#editHref ??= href;
      if (rel === "author" || attributes.rev === "made") this.#email ??= mailIn(href);
      if (rel === "https://api.w.org/") this.#wordpress.api = href;
      if (rel === "shortlink") this.#wordpress.postId = /[?&]p=(\d+)$/.exec(href ?? "")?.[1];
      return undefined;
    }
    if (name === "script" && type === "application/ld+json") return (json) => this.#note("data", authorInData(json));
    if (classes.includes("s-lib-profile-name")) return (text) => this.#note("profile", { name: text });
    if (/\b(page|guide|content)-owner\b/.test(classes))
      return (text) => this.#note("stated", { name: STATED_LINE.exec(squeeze(text))?.[1] ?? text });
    if (rel === "author" || itemprop === "author")
      return (text) => this.#note("byline", { name: text, email: mailIn(href) });
    return undefined;
  }

  /** A mail link in a LibGuides profile box is that of the person named there. */
  profileLink(href: string): void {
    const person = this.#people.get("profile");
    if (person) person.email ??= mailIn(href);
  }

  paragraph(text: string, hrefs: readonly string[]): void {
    const name = text.length < 400 && STATED_LINE.exec(squeeze(text))?.[1]?.replace(AFTER_THE_NAME, "");
    if (name) this.#note("stated", { name, email: hrefs.map(mailIn).find(Boolean) });
  }

  /** Whether a link leads to where the page is edited, and so cites nothing. */
  isEditLink(href: string, words = ""): boolean {
    if (!EDIT_WORDS.test(words)) return false;
    this.#editHref ??= href;
    return true;
  }

  found(baseUrl: string | undefined): Pick<CitingDocument, "owner" | "ownerEmail" | "editUrl"> {
    const person = CLUES.map((clue) => this.#people.get(clue)).find(Boolean);
    const { api, postId } = this.#wordpress;
    const inWordpress =
      postId && api?.replace(/(wp-json|index\.php|\?rest_route).*/, `wp-admin/post.php?post=${postId}&action=edit`);
    const editHref = this.#editHref ?? inWordpress;
    return {
      owner: person?.name,
      ownerEmail: person?.email ?? this.#email,
      editUrl: editHref ? normalizeUrl(editHref, baseUrl) : undefined,
    };
  }
}
