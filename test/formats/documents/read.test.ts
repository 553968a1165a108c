import { expect, test } from "vitest";
import { readCitingHtml } from "../../../lib/formats/documents/html.ts";
import { readDocument } from "../../../lib/formats/documents/read.ts";
import { pdfOf } from "../../page/reading.ts";
import { docxOf, odtOf, wordParagraph, wordRun } from "./samples.ts";

const URL = "https://example.org/linked";
const LINK = `<a href="${URL}">the report</a>`;
const CITED = { url: URL, text: "the report", sentence: "See the report today." };
const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const instruction = (text) => `<w:r><w:instrText>${text}</w:instrText></w:r>`;
const around = (link) => `<w:p>${wordRun("First. See ")}${link}${wordRun(" today. Last.")}</w:p>`;
const hyperlink = `<w:hyperlink r:id="rId1">${wordRun("the ")}${wordRun("report")}</w:hyperlink>`;
const field =
  mark("begin") +
  instruction(" HYPERLINK ") +
  instruction(`"${URL}"`) +
  mark("separate") +
  wordRun("the report") +
  mark("end");

test.each([
  {
    name: "page.html",
    file: `<p>First. See ${LINK} today. Last.</p><pre><code>${LINK}</code></pre><script>"${LINK}"</script>`,
  },
  {
    name: "page.md",
    file: `First. See [the report][1] today. Run \`${URL}/1\` or <kbd>${URL}/3</kbd>\n\n\`\`\`\n${URL}/2\n\`\`\`\n\n[1]: ${URL}`,
  },
  { name: "link.docx", file: docxOf(around(hyperlink)) },
  {
    name: "edited.docx",
    file: docxOf(
      around(["the rep", "ort"].map((words) => `<w:hyperlink r:id="rId1">${wordRun(words)}</w:hyperlink>`).join("")),
    ),
  },
  { name: "field.docx", file: docxOf(around(field)) },
  { name: "note.docx", file: docxOf(`<w:del>${around(hyperlink)}</w:del>`, { footnotes: around(hyperlink) }) },
  {
    name: "code.docx",
    file: docxOf(`${around(hyperlink)}<w:p><w:pPr><w:pStyle w:val="SourceCode"/></w:pPr>${wordRun(`${URL}/1`)}</w:p>`),
  },
  {
    name: "link.odt",
    file: odtOf(
      `<text:p>First. See<text:s/><text:a xlink:href="${URL}">the report</text:a> today.<office:annotation><text:p>${URL}/1</text:p></office:annotation></text:p>`,
    ),
  },
])("$name gives the link with its words and sentence, and no code sample", async ({ name, file }) => {
  expect((await readDocument(Buffer.from(file), { name })).links).toMatchObject([CITED]);
});

test("an address that is only written is found across a document's runs, and in a PDF", async () => {
  const docx = docxOf(
    `<w:p>${wordRun("From https://exam")}${wordRun("ple.org/linked, in 2020.")}</w:p>${wordParagraph("None")}`,
  );
  const pdf = pdfOf(`BT /F1 9 Tf 9 99 Td (From ${URL}, in 2020.) Tj ET`);
  for (const file of [docx, pdf])
    expect((await readDocument(file)).links.at(-1)).toMatchObject({ url: URL, sentence: `From ${URL}, in 2020.` });
});

test("a PDF's link that runs over two lines has the words of both", async () => {
  const drawing = "BT /F 9 Tf 9 99 Td (See the annual) Tj 0 -11 Td (report today.) Tj ET";
  const note = (box) => `<</Subtype/Link/Rect[${box}]/A<</S/URI/URI(${URL})>>>>`;
  const file = pdfOf(drawing)
    .toString("latin1")
    .replace(/Annots\[.*?>>>>\]/, `Annots[${note("24 97 99 108")}${note("8 86 31 96")}]`);
  expect((await readDocument(Buffer.from(file, "latin1"))).links[0]).toMatchObject({
    text: "the annual report",
    sentence: "See the annual report today.",
  });
});

test("a PDF's footnotes give their own addresses, and half a host gives none", async () => {
  const lines = [`1 ${URL}/`, `2${URL}/b/`, "At http://ciir. cs. umass. edu"];
  const drawing = `BT /F 9 Tf 9 99 Td ${lines.map((line) => `(${line}) Tj 0 -11 Td`).join(" ")} ET`;
  const urls = (await readDocument(pdfOf(drawing))).links.map(({ url }) => url);
  expect(urls.slice(1)).toEqual([`${URL}/`, `${URL}/b/`]);
});

test.each([
  {
    name: "initials",
    html: `Ask Dr. J. Smith for ${LINK}, e.g. by mail. Then go.`,
    sentence: "Ask Dr. J. Smith for the report, e.g. by mail.",
  },
  {
    name: "notes",
    html: `Before.[3] See ${LINK} in 2.0 Beta.<sup>4</sup> After.`,
    sentence: "See the report in 2.0 Beta.4",
  },
  { name: "a list", html: `<li>Before</li><li>${LINK}</li><li>After</li>`, sentence: undefined },
  { name: "Japanese", html: `前の文。${LINK}を参照。次の文。`, sentence: "the reportを参照。" },
])("the sentence is found despite $name", async ({ html, sentence }) => {
  expect((await readCitingHtml(html)).links[0].sentence).toBe(sentence);
});

test.each([
  {
    name: "a meta tag",
    html: '<meta name="author" content="Ann Lee (ann@example.org)">',
    ownerEmail: "ann@example.org",
  },
  {
    name: "a LibGuides profile",
    html: '<meta name="DC.Creator" content="Bo"><div class="s-lib-profile-container"><div class="s-lib-profile-name">Ann Lee</div><div class="s-lib-profile-email"><a href="mailto:ann@example.org">Email me</a></div></div>',
    ownerEmail: "ann@example.org",
  },
  {
    name: "JSON-LD",
    html: '<script type="application/ld+json">{"@graph":[{"author":{"@id":"#a"}},{"@id":"#a","name":"Ann Lee"}]}</script>',
  },
  {
    name: "a byline",
    html: '<script type="application/ld+json">{oops</script><a rel="author" href="/ann">Ann Lee</a>',
  },
  { name: "a line of text", html: "<footer><p>Page owner: Ann Lee. Updated in May.</p></footer>" },
])("the owner is read from $name", async ({ html, ownerEmail }) => {
  expect(await readCitingHtml(html)).toMatchObject({ owner: "Ann Lee", ownerEmail });
});

test.each(["Bo Li", "Prof. A. Ng"])("the owner %s is told from the end of the sentence", async (owner) => {
  expect(await readCitingHtml(`<p>Page owner: ${owner}. Updated in May.</p>`)).toMatchObject({ owner });
});

test.each([
  {
    html: '<a href="https://git.example.org/edit/a.md">Edit this page</a>',
    editUrl: "https://git.example.org/edit/a.md",
  },
  {
    html: '<link rel="https://api.w.org/" href="/wp-json/"><link rel="shortlink" href="/?p=7">',
    editUrl: "https://example.org/wp-admin/post.php?post=7&action=edit",
  },
  {
    html: '<link rel="edit" href="javascript:alert(1)"><a href="https://twitter.com/intent/tweet?url=x">Share</a>',
    editUrl: undefined,
  },
])("the place to edit is $editUrl, and is no citation", async ({ html, editUrl }) => {
  expect(await readCitingHtml(html, URL)).toMatchObject({ editUrl, links: [] });
});

test.each(["a.docx", "a.odt", "a.pdf"])("%s that is none is refused", async (name) => {
  await expect(readDocument(Buffer.from("\xd0\xcf\x11\xe0\xa1\xb1\0\0", "latin1"), { name })).rejects.toThrow(
    /damaged or locked/,
  );
});
