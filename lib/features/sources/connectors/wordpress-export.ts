// The WXR file that WordPress writes under Tools, Export.
import { dateIn } from "../../../formats/links/gatherer.ts";
import { systemExportIn } from "../../../formats/links/system-exports.ts";
import { textIn, type XmlElement } from "../../../page/files/xml.ts";
import { linksInFragment, plainTitle } from "../systems/rich-text.ts";
import { editUrlOf, isContentType } from "../systems/wordpress-api.ts";
import { type ExportCursor, readExport, reportOfContent } from "../systems/xml-export.ts";
import type { CitingPage, Connector } from "./connector.ts";

type Author = Pick<CitingPage, "owner" | "ownerEmail">;

/** The classic editor stores paragraphs as empty lines. A shortcode is no text, though its attributes may hold a link. */
const asShown = (content: string): string =>
  content.replace(/\n[ \t\r]*\n/g, "<p>").replace(/\[\/?[a-z][\w-]*(?:\s[^[\]]{0,2000})?\]/g, (shortcode) => {
    const address = /\s(?:url|link|href)=["']([^"'<>]+)/.exec(shortcode)?.[1];
    return address ? `<a href="${address}"></a>` : " ";
  });

const dropped = (): void => {};

export const connector: Connector<ExportCursor> = {
  recognize: ({ head }) => (systemExportIn(head) === "WordPress" ? {} : undefined),
  read(scan) {
    const authors = new Map<string | undefined, Author>();
    function author(element: XmlElement): void {
      const [login, name] = [textIn(element, "author_login"), textIn(element, "author_display_name")];
      authors.set(login, { owner: plainTitle(name) ?? login, ownerEmail: textIn(element, "author_email") });
    }
    return readExport(scan, {
      root: "rss",
      record: "item",
      handlers: { author, category: dropped, tag: dropped, term: dropped, comment: dropped, postmeta: dropped },
      async reportsOf(item, ancestors) {
        const [id, status, url] = [textIn(item, "post_id"), textIn(item, "status"), textIn(item, "link")];
        if (!id || !isContentType(textIn(item, "post_type") ?? "") || /^(trash|auto-draft)$/.test(status ?? ""))
          return [];
        // In a network of sites, `base_site_url` is that of the network.
        const site = textIn(ancestors.at(-1), "base_blog_url", "link");
        const creator = textIn(item, "creator");
        const facts = {
          ...{ recordId: id, url, title: plainTitle(textIn(item, "title")) },
          ...(authors.get(creator) ?? { owner: creator }),
          editUrl: site && editUrlOf(site, id),
          isPublic: status === "publish" && !textIn(item, "post_password"),
          citedAt: dateIn(textIn(item, "post_date_gmt")),
        };
        const content =
          item.children.find(({ prefix, name }) => prefix === "content" && name === "encoded")?.text ?? "";
        // WordPress makes an embedded player or a link of an address that is only written out.
        const read = async (): Promise<CitingPage> => ({
          ...facts,
          links: await linksInFragment(asShown(content), url, true),
        });
        return [await reportOfContent(scan, id, [facts, content], read)];
      },
    });
  },
};
