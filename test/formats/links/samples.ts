// A small file of each format, and what should be read from it.
import { zipSync } from "fflate";

export const A = "https://example.org/a?x=1&y=2";
export const B = "https://example.net/b";
const a = A.replace("&", "&amp;");

export function marc(fields, encoding = "utf8") {
  const data = fields.map(([, value]) => Buffer.from(`${value.replaceAll("$", "\x1f")}\x1e`, encoding));
  const pad = (number, width) => String(number).padStart(width, "0");
  const startOf = (index) => Buffer.concat(data.slice(0, index)).length;
  const directory = fields.map(([tag], index) => tag + pad(data[index].length, 4) + pad(startOf(index), 5)).join("");
  return Buffer.concat([Buffer.from(`00000nam  2200000   4500${directory}\x1e`), ...data, Buffer.from("\x1d")]);
}

export function xlsx(sheet, strings = "") {
  const rels = (body) => `<Relationships>${body}</Relationships>`;
  const parts = {
    "xl/workbook.xml": '<workbook><sheets><sheet name="One" r:id="s"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": rels(
      '<Relationship Id="s" Target="/xl/worksheets/1.xml"/><Relationship Type="x/sharedStrings" Target="s.xml"/>',
    ),
    "xl/worksheets/1.xml": `<worksheet>${sheet}</worksheet>`,
    "xl/worksheets/_rels/1.xml.rels": rels(`<Relationship Id="h" Target="${a}"/>`),
    "xl/s.xml": `<sst>${strings}</sst>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)])), {
    level: 1,
  });
}

function pdf() {
  const text = "BT /F1 9 Tf 20 700 Td (See https://example.) Tj 0 -12 Td (net/b. And so on) Tj ET";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Annots[5 0 R]/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
    `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
    `<</Type/Annot/Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(${A})>>>>`,
  ];
  return `%PDF-1.4\n${objects.map((body, at) => `${at + 1} 0 obj\n${body}\nendobj\n`).join("")}trailer\n<</Root 1 0 R>>\n%%EOF`;
}

const marcXml = `<m:record><m:controlfield tag="001">b1</m:controlfield><m:datafield tag="245"><m:subfield code="a">Café /</m:subfield></m:datafield>
  <m:datafield tag="856"><m:subfield code="u">${a}</m:subfield></m:datafield></m:record>`;
const catalogued = { url: A, title: "Café", citedBy: { recordId: "b1", title: "Café" } };
const left = (reason) => ({ problem: reason });

export const SAMPLES = [
  {
    name: "a text list",
    format: "text",
    file: `URL\n# mine\n${A}\n\n2. Bees - ${B}\nnonsense\n10.1000/182\nhttps://example.org/@1,2`,
    entries: [
      { where: "line 3", url: A },
      { url: B, title: "Bees" },
      left(/not a web address/),
      { url: "https://doi.org/10.1000/182" },
      { url: "https://example.org/@1,2" },
    ],
  },
  {
    name: "a LibGuides export",
    format: "csv",
    file: `ID,Name,Description,URL,Friendly URL,Owner,Subjects,Guide Name\n7,"Ants, red","<a href=""${B}"">two\nlines</a>",${A},${B},Ann,Zoo; Bio,Insects\n8,Print only,,,,Ann,,`,
    entries: [
      {
        where: "row 2",
        url: A,
        title: "Ants, red",
        owner: "Ann",
        tags: ["Zoo", "Bio"],
        citedBy: { recordId: "7", title: "Insects" },
      },
      left(/no address/),
    ],
  },
  {
    name: "KBART with a stray quote",
    format: "csv",
    file: `publication_title\ttitle_url\ttitle_id\n"Ants\t${A}\t10.1000/1\n"Bees" again\t${B}\tb`,
    entries: [{ url: A, citedBy: { recordId: "10.1000/1" } }, { url: B }],
  },
  {
    name: "a table with no header",
    format: "csv",
    file: `Ants;${A}\nBees;example.net/b`,
    entries: [{ url: A, title: "Ants" }, { url: B }],
  },
  {
    name: "a quote that is never closed",
    format: "csv",
    file: `title,url\nAnts,${A}\n"Bees,${B}\nC,${A}`,
    entries: [{ url: A }, { url: B }, { url: A }],
  },
  {
    name: "a workbook with linked cells",
    format: "xlsx",
    file: xlsx(
      `<sheetData><row r="2"><c r="B2" t="s"><v>0</v></c></row><row><c t="str"><f>HYPERLINK("${B}","Bees")</f><v>Bees</v></c></row></sheetData>
       <hyperlinks><hyperlink ref="B2" r:id="h" location="top"/></hyperlinks>`,
      "<si><r><t>An</t></r><r><t>ts</t></r><rPh><t>no</t></rPh></si>",
    ),
    entries: [
      { where: "row 2", url: A, cited: `${A}#top`, title: "Ants" },
      { url: B, title: "Bees" },
    ],
  },
  {
    name: "Markdown",
    format: "markdown",
    file: `# Zoo\n[*Ants*][1] ![](${B}.png) [up](#zoo) \`${B}/code\`\n\n| Name | Link |\n|---|---|\n| x | ${B}. |\n\n<a href="${B}/2">Two</a>\n\n[1]: ${A}`,
    entries: [{ where: "line 2", url: A, title: "Ants", tags: ["Zoo"] }, { url: B }, { url: `${B}/2`, title: "Two" }],
  },
  {
    name: "a web page",
    format: "html",
    file: `<!doctype html><title>Guide</title><base href="${B}"><h2>Zoo</h2><a href="${a}">Ants</a><a href="#top">Up</a><!-- <a href="x"> --><a href=c><img alt=Cats></a>`,
    entries: [
      { url: A, title: "Ants", tags: ["Zoo"], citedBy: { title: "Guide" } },
      { url: "https://example.net/c", title: "Cats" },
    ],
  },
  {
    name: "bookmarks",
    format: "bookmarks",
    file: `<!DOCTYPE NETSCAPE-Bookmark-file-1><H1>All</H1><DL><p><DT><H3>Zoo</H3><DL><p><DT><A HREF="${A}" ADD_DATE="1700000000" TAGS="red">Ants</A><DD>Small\n</DL><p><DT><A HREF="${B}">Bees</A></DL>`,
    entries: [
      { url: A, tags: ["Zoo", "red"], notes: "Small", citedAt: "2023-11-14T22:13:20.000Z" },
      { url: B, title: "Bees" },
    ],
  },
  {
    name: "OPML that is not well-formed",
    format: "opml",
    file: `<opml><body><outline text="Zoo"><outline text="Ants" description="<a href="x" rel="me">so "small"</a> & red" xmlUrl="${A}"/></outline><outline url="${B}"/></body></opml>`,
    entries: [{ url: A, title: "Ants", tags: ["Zoo"] }, { url: B }],
  },
  {
    name: "a sitemap",
    format: "sitemap",
    file: `<?xml version="1.0"?><urlset><url><image:image><image:loc>${B}</image:loc></image:image><loc>\n${a}\n</loc></url></urlset>`,
    entries: [{ url: A }],
  },
  {
    name: "a sitemap index",
    format: "sitemap",
    file: `<sitemapindex><sitemap><loc>${B}</loc></sitemap></sitemapindex>`,
    entries: [],
    more: [B],
  },
  {
    name: "RSS",
    format: "feed",
    file: `<rss><channel><title>Zoo</title><link>${B}/home</link><item><title>Ants</title><atom:link rel="self" href="${B}"/><link><![CDATA[${A}]]></link><pubDate>Tue, 02 Jan 2024 10:00:00 +0100</pubDate></item><item><guid>${B}</guid></item></channel></rss>`,
    entries: [{ url: A, title: "Ants", citedBy: { title: "Zoo" }, citedAt: "2024-01-02T09:00:00.000Z" }, { url: B }],
  },
  {
    name: "Atom",
    format: "feed",
    file: '<feed xml:base="https://example.net/"><entry><link rel="replies" href="c"/><link href="b"/><category term="Zoo"/></entry></feed>',
    entries: [{ url: B, tags: ["Zoo"] }],
  },
  {
    name: "BibTeX",
    format: "bibtex",
    file: `@string{site = "https://example.net"}\n@comment{url={${B}/no}}\n@article{b1, title = {{C}af{\\'e}},\n% url = {${B}/old},\n URL = "${A.replace("&", "\\&")}", doi={10.1000/a\\_b}}\n@misc{open, title = {{Oops}\n@misc(c, url = site # "/b")\n@misc{d, howpublished = {At \\url{${B}}}}`,
    entries: [catalogued, { url: "https://doi.org/10.1000/a_b" }, left(/no address/), { url: B }, { url: B }],
  },
  {
    name: "RIS",
    format: "ris",
    file: `TY  - JOUR\nID  - b1\nTI  - Café\nUR  - ${A}\nhttp://dx.doi.org/10.1000/X\nDO  - 10.1000/x\nER  -\n\nTY  - ELEC\nL1  - file:///a.pdf\nL2  - ${B}`,
    entries: [catalogued, { url: "http://dx.doi.org/10.1000/X" }, { url: B }],
  },
  {
    name: "MARC in MARC-8, then UTF-8, then cut off",
    format: "marc",
    file: Buffer.concat([
      marc(
        [
          ["001", "b1"],
          ["245", "10$aCaf\xe2e /$cAnon."],
          ["856", `40$u${A}$zFree`],
        ],
        "latin1",
      ),
      marc([
        ["245", "10$aBées"],
        ["856", `40$u${B}`],
      ]),
      marc([["856", `40$u${B}`]]).subarray(0, -9),
    ]),
    entries: [{ ...catalogued, notes: "Free" }, { url: B, title: "Bées" }, left(/damaged/)],
  },
  {
    name: "MarcEdit's text",
    format: "marc",
    file: `=LDR  00000nam\n=001  b1\n=245  10$aCafé.\n=856  40$u${A}`,
    entries: [catalogued],
  },
  { name: "MARCXML", format: "marcxml", file: `<m:collection>${marcXml}</m:collection>`, entries: [catalogued] },
  {
    name: "OAI-PMH",
    format: "oai-pmh",
    file: `<OAI-PMH><request>https://example.org/oai</request><ListRecords><record><header status="deleted"/></record>
      <record><header><identifier>oai:1</identifier></header><metadata><oai_dc:dc><dc:identifier>90-1</dc:identifier><dc:identifier>${B}</dc:identifier></oai_dc:dc></metadata></record>
      <record><metadata>${marcXml}</metadata></record><resumptionToken>a/1</resumptionToken></ListRecords></OAI-PMH>`,
    entries: [{ url: B, citedBy: { recordId: "oai:1" } }, catalogued],
    more: ["https://example.org/oai?verb=ListRecords&resumptionToken=a%2F1"],
  },
  {
    name: "urlwatch's jobs",
    format: "urlwatch",
    file: `name: Ants\nurl: ${A}\n---\ncommand: curl ${B}\n---\nnavigate: ${B}\n---\nurl: ${B}\ndata: a=1\n`,
    entries: [{ url: A, title: "Ants" }, left(/shell job/), { url: B }, left(/POST/)],
  },
  { name: "a PDF", format: "pdf", file: pdf(), entries: [{ where: "page 1", url: A }, { url: B }] },
];
