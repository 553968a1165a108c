// The smallest DOCX and ODT files that have the parts which word processors write.
import { strToU8, zipSync } from "fflate";

const zipOf = (parts) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)]))));

export const wordRun = (text) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const wordParagraph = (text) => `<w:p>${wordRun(text)}</w:p>`;

/** The body and the footnotes may link to `target` as "rId1". */
export function docxOf(body, { target = "https://example.org/linked", footnotes = "" } = {}) {
  const relationships = `<Relationships><Relationship Id="rId1" Target="${target}" TargetMode="External"/></Relationships>`;
  return zipOf({
    "word/document.xml": `<?xml version="1.0"?><w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relationships,
    "word/footnotes.xml": `<w:footnotes><w:footnote>${footnotes}</w:footnote></w:footnotes>`,
    "word/_rels/footnotes.xml.rels": relationships,
  });
}

export const odtOf = (body) =>
  zipOf({
    mimetype: "application/vnd.oasis.opendocument.text",
    "content.xml": `<office:document-content><office:body><office:text>${body}</office:text></office:body></office:document-content>`,
  });
