// Catalogue records in XML: MARCXML in any envelope, and OAI-PMH harvests of Dublin Core, MODS or MARC.

import { childrenOf, descendantsOf, readXml, textIn, type XmlElement } from "../../page/files/xml.ts";
import { parseUrl } from "../../page/url.ts";
import { RefusalError } from "../../ports/errors.ts";
import { readAddress } from "./address.ts";
import type { Gatherer } from "./gatherer.ts";
import { addMarcXml } from "./marc.ts";

const IS_ADDRESS = /^\s*(https?:\/\/|(info:|urn:)?doi[:/]|10\.\d{4,9}\/|hdl:)/i;

/** Answers with how many records it read. */
export function readCatalogue(xml: string, found: Gatherer): number {
  let count = found.recordsBefore;
  let request: XmlElement | undefined;
  const isOutermost = (ancestors: readonly XmlElement[]): boolean => ancestors.every(({ name }) => name !== "record");

  function describe(metadata: XmlElement, recordId?: string): void {
    const texts = (name: string): string[] => descendantsOf(metadata, name).map(({ text }) => text);
    const [title] = texts("title");
    const addresses = [...texts("identifier"), ...texts("url")]
      .filter((text) => IS_ADDRESS.test(text))
      .map(readAddress);
    const tags = [...texts("subject"), ...texts("topic")].filter((text) => text.trim());
    found.addRecord(`record ${++count}`, addresses, { title, tags, citedBy: { recordId, title } });
  }
  function bare(metadata: XmlElement, ancestors: readonly XmlElement[]): void {
    if (isOutermost(ancestors)) describe(metadata);
    else ancestors.at(-1)?.children.push(metadata);
  }

  readXml(xml, {
    record(record) {
      const [metadata] = childrenOf(record, "metadata");
      if (childrenOf(record, "datafield").length > 0) addMarcXml(`record ${++count}`, record, found);
      // A deleted record has no metadata, and a MARC record has been read by its own handler already.
      else if (metadata?.children.some(({ name }) => name !== "collection")) {
        describe(metadata, textIn(childrenOf(record, "header")[0], "identifier"));
      }
    },
    dc: bare,
    mods: bare,
    request(element) {
      request = element;
    },
    error({ attributes: { code }, text }) {
      if (code === "noRecordsMatch") return;
      const said = `${code}: ${text.trim()}`.slice(0, 300);
      const remedy = "Its address should end like ?verb=ListRecords&metadataPrefix=oai_dc.";
      throw new RefusalError("invalid", `The repository answered with an error (${said}). ${remedy}`);
    },
    resumptiontoken({ text }) {
      const next = parseUrl(found.baseUrl ?? request?.text.trim() ?? "");
      if (!next || !text.trim()) return;
      next.search = `verb=ListRecords&resumptionToken=${encodeURIComponent(text.trim())}`;
      found.more.push(next.href);
    },
  });
  return count - found.recordsBefore;
}
