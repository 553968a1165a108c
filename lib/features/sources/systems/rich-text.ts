// The fragments of HTML that a content system holds.
import { decodeHTML } from "entities";
import { readCitingHtml } from "../../../formats/documents/html.ts";
import { squeeze } from "../../../page/text.ts";
import type { FoundLink } from "../connectors/connector.ts";

export const linksInFragment = async (html: string, url?: string, withWritten = false): Promise<readonly FoundLink[]> =>
  (await readCitingHtml(html, url, { withWritten })).links;

/** A title without its tags and entities. */
export const plainTitle = (html = ""): string | undefined =>
  squeeze(decodeHTML(html.replace(/<\/?[a-z][^<>]*>/gi, ""))) || undefined;
