import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { editable } from "../../../lib/features/fixes/rewriting/encoding.ts";
import { rewrite } from "../../../lib/features/fixes/rewriting/rewrite.ts";
import { anchorsOf } from "../../../lib/formats/links/html.ts";
import { readLinks } from "../../../lib/formats/links/read.ts";

const [OLD, NEW] = ["https://old.example.org/a", "https://new.example.org/b"];
const mend = async (syntax, text, newUrl = NEW, oldUrl = OLD) =>
  (await rewrite(text, syntax, [{ oldUrl, newUrl }])).text;

/** In these, ★ stands where the address must change, and ☆ where it must stay. */
const PIECES = {
  html: [
    '<a href="★">Tides</a>',
    "<A class=x HREF = '★' title=\"☆\">Tides</A>",
    "<a href=★>Tides</a>",
    '<a href="\n ★ "data-originalurl="☆">★</a>',
    '<img alt="a > b" src="★">',
    "<p>See ★. Or (★), &lt;★&gt; and&nbsp;★&nbsp;too.</p>",
    '<!-- wp:embed {"url":"★","type":"video"} --><figure>\n★\n</figure><!-- /wp:embed -->',
    "[embed]★[/embed]",
    '<a href="★"><code>☆</code></a>',
    '<pre><b>curl</b> ☆ <a href="★">☆</a><code><a href="☆">x</a></code></pre><tt><a href="★">x</a></tt>',
    "<script>let a = \"<a href='☆'>\"</script><textarea>☆</textarea>",
    '<!-- <a href="☆"> --><base href="☆">',
    '[code lang="sh"]curl ☆[/code]',
    '<a href="☆/longer">☆</a> <a href="☆?page=2">☆b</a> <a href="☆#part">x</a> <a href="☆.pdf">x</a>',
    '<a href="https://web.archive.org/web/2020/☆">https://web.archive.org/web/2020/☆</a>',
    "<p>☆<wbr>bc ☆/<var>name</var> ☆<var>name</var></p>",
    "<p>Café 😀 &amp; tea</p>",
  ],
  markdown: [
    '[Tides](★) and [more]( ★ "Title") and ![picture](<★>)',
    "[★](★)",
    '[tides]: ★ "Title"',
    "> [quoted]:\n> <★>",
    "See <★>, ★. (★) **★** if a<b then ★",
    "- item\n\n    [in a list](★)",
    "| a | b |\n| - | - |\n| `☆` | [x](★) |",
    '<a href="★">Tides</a> <code>☆</code>',
    "A stray ` mark\n\n[Tides](★)\n\nand ` another",
    "`☆` and ``a ` [x](☆)`` and `two\n☆ lines`",
    "```sh\ncurl ☆\n```",
    "~~~~\n~~~\n[x](☆)\n~~~~",
    "> ```\n> ☆\n> ```",
    "Text\n\n    curl ☆",
    "<pre>\n\n☆\n\n</pre>\n\n<!-- [x](☆) -->",
    "{% highlight sh %}\ncurl ☆\n{% endhighlight %}",
    "[a](☆/longer) [b](☆_(c)) <☆?x=1> ☆b [c](https://web.archive.org/web/2020/☆)",
  ],
  wikitext: [
    "[★ Tides] [★] ★, (★) ''★''",
    "Fact.<ref>★</ref><ref name=a>{{cite web|url=★|archive-url=https://web.archive.org/web/2020/☆}}</ref>",
    "{{cite web\n | url = ★\n | title = Tides\n}}",
    "{|\n| ★||b\n |-\n | [★ x]\n|}",
    "<nowiki/>★ <code>☆</code> ★",
    "<!-- ☆ --> ★",
    '<nowiki>[☆ x]</nowiki> <pre>☆</pre> <syntaxhighlight lang="sh">\ncurl ☆\n</syntaxhighlight>',
    " curl ☆",
    "[☆/longer x] ☆b [☆. x] ☆{{{1}}} ☆/{{PAGENAME}} ☆|b",
  ],
  bibtex: [
    "@misc{a,\n  url = {★},\n  title = {Tides}\n}",
    '@misc{b, URL="★", note = {At ★. Or \\url{★}, \\href{★}{here}}}',
    "% url = {☆}",
    "@comment{ was {☆} }",
    '@misc{c, url = {☆/longer}, note = {\\verb|☆| ☆\\_b}, ee = "☆" # "/more"}',
    "@misc{d, url = {☆\n  /wrapped}}",
  ],
  text: ["★", "See ★. (★) <★>", "`☆`", "```\n☆\n```", "☆/longer ☆?x=1 ☆#part https://web.archive.org/web/2020/☆"],
  marcxml: [
    '<datafield tag="856" ind1="4" ind2="0"><subfield code="u">★</subfield><subfield code="z">☆</subfield></datafield>',
    "<m:datafield ind1='4' tag='856'>\n<m:subfield code='u'> ★ </m:subfield></m:datafield>",
    '<datafield tag="856"/><datafield tag="505"><subfield code="u">☆</subfield></datafield>',
    '<datafield tag="856"><subfield code="u">☆/longer</subfield></datafield>',
  ],
};
const filled = (text, address) => text.replaceAll("★", address).replaceAll("☆", OLD);

describe.each(Object.entries(PIECES))("%s", (syntax, pieces) => {
  test.each(pieces)("%j", async (piece) => {
    expect(await mend(syntax, filled(piece, OLD))).toBe(filled(piece, NEW));
  });

  test("in any order, with any line ends and a byte-order mark, only that address changes", async () => {
    const parts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(parts, fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\uFEFF"), async (some, end, mark) => {
        const text = mark + ["Start", ...some].join("\n\nNext\n\n").replaceAll("\n", end);
        expect(await mend(syntax, filled(text, OLD))).toBe(filled(text, NEW));
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

const [O, N] = ["https://o.example/", "https://n.example/"];
const PROXY = "https://ezproxy.example.edu/login?url=";

test.each([
  ["html", `<a href="${O}?a&#038;b">`, `${O}?a&b`, `${N}?c&d`, `<a href="${N}?c&#038;d">`],
  ["html", `<a href="${O}?a&b">`, `${O}?a&b`, `${N}?c&d`, `<a href="${N}?c&d">`],
  ["html", `<a href="${O}?a&b">`, `${O}?a&b`, `${N}?c&copy`, `<a href="${N}?c&amp;copy">`],
  ["html", `<a href='${O}'>`, O, `${N}it's?a&b`, `<a href='${N}it&#39;s?a&amp;b'>`],
  [
    "html",
    `<a href="${PROXY}${O}#caf&eacute;">`,
    `${PROXY}${O}#café`,
    `${PROXY}${N}#café`,
    `<a href="${PROXY}${N}#caf&eacute;">`,
  ],
  ["html", `<a href="${PROXY}${O}">`, O, N, `<a href="${PROXY}${O}">`],
  ["html", `<a href="${O}#a">`, `${O}#a`, `${N}#b`, `<a href="${N}#b">`],
  ["html", '<a href="../gone/">', "../gone/", N, `<a href="${N}">`],
  ["html", `<a href="${O}">`, O, `${N}$&$1`, `<a href="${N}$&amp;$1">`],
  [
    "html",
    `<!-- wp:x {"u":"${O}?a\\u0026b"} /-->`,
    `${O}?a&b`,
    `${N}a--b?c&d`,
    `<!-- wp:x {"u":"${N}a\\u002d\\u002db?c\\u0026d"} /-->`,
  ],
  ["html", '<!-- wp:x {"u":"https:\\/\\/o.example\\/"} /-->', O, N, '<!-- wp:x {"u":"https:\\/\\/n.example\\/"} /-->'],
  ["markdown", `[a](${O}a\\_b)`, `${O}a_b`, `${N}c_d`, `[a](${N}c\\_d)`],
  ["markdown", `[a](${O})`, O, `${N}c_(d)`, `[a](${N}c_(d))`],
  ["markdown", `[a](${O})`, O, `${N}c)`, `[a](${N}c\\))`],
  ["markdown", `See ${O}.`, O, `${N}c!`, `See <${N}c!>.`],
  ["markdown", `---\nsource: ${O}\n---\n`, O, `${N}*c`, `---\nsource: ${N}*c\n---\n`],
  ["wikitext", `[${O}Café#Thé x]`, `${O}Caf%C3%A9#Th%C3%A9`, `${N}#Th%C3%A9`, `[${N}#Thé x]`],
  ["wikitext", "[//o.example/ x]", "//o.example/", N, `[${N} x]`],
  ["wikitext", `{{URL|${O}}}`, O, `${N}?a=b|c`, `{{URL|${N}?a&#61;b%7Cc}}`],
  ["wikitext", `{{cite|url=${O}}}`, O, `${N}?a=b`, `{{cite|url=${N}?a=b}}`],
  ["wikitext", `(${O})`, O, `${N}a_(b)`, `(${N}a_&#40;b&#41;)`],
  ["bibtex", `url = {${O}a{\\_}b\\#c}`, `${O}a_b#c`, `${N}d_e%20#c`, `url = {${N}d{\\_}e\\%20\\#c}`],
  ["bibtex", `url = {${O}}`, O, `${N}~d_e{`, `url = {${N}~d_e%7B}`],
  ["bibtex", `note = {At ${O}}`, O, `${N}~d_e`, `note = {At ${N}\\textasciitilde{}d\\_e}`],
  ["bibtex", "doi = {10.1000/a}", "10.1000/a", "https://doi.org/10.1000/b", "doi = {10.1000/b}"],
  ["bibtex", "doi = {10.1000/a}", "10.1000/a", N, "doi = {10.1000/a}"],
  ["text", `See ${O}.`, O, `${N}a b!`, `See ${N}a%20b%21.`],
  [
    "marcxml",
    `<datafield tag="856"><subfield code="u">${O}?a&amp;b</subfield></datafield>`,
    `${O}?a&b`,
    `${N}?c&d`,
    `<datafield tag="856"><subfield code="u">${N}?c&amp;d</subfield></datafield>`,
  ],
])("%s: %s, from %s to %s", async (syntax, text, oldUrl, newUrl, expected) => {
  expect(await mend(syntax, text, newUrl, oldUrl)).toBe(expected);
});

test("one change's new address is not taken for another's old one", async () => {
  const changes = [
    { oldUrl: O, newUrl: N },
    { oldUrl: N, newUrl: `${N}next` },
  ];
  expect((await rewrite(`${O} ${N}`, "text", changes)).text).toBe(`${N} ${N}next`);
});

describe("whatever the new address, another parser reads it back", () => {
  const marks = fc.constantFrom(..."ab/_*~()[]|'.,!?;=&%$^", "&amp;", "&copy", "--", "__");
  const addresses = fc.array(marks, { maxLength: 6 }).map((some) => new URL(N + some.join("")).href);
  const markdown = new MarkdownIt({ html: true });
  markdown.normalizeLink = (asWritten) => asWritten;
  const inHtml = async (html) => (await anchorsOf(html)).anchors.map(({ href }) => href);
  const inMarkdown = (text) => inHtml(markdown.render(text));
  const inList = async (text) => (await readLinks(Buffer.from(text))).entries.map(({ cited }) => cited);

  test.each([
    ["html", "<a href=\"★\">a</a><a href='★'>b</a><a href=★ id=c>c</a>", inHtml, 3],
    ["markdown", "[a](★) [b](<★>) <★> [c] [★](★)\n\n[c]: ★\n\n| x |\n|-|\n| [d](★) |", inMarkdown, 6],
    ["markdown", "```\n```\nSee ★. Or (★) *too*", inList, 2],
    ["bibtex", '@misc{a, url = {★}}\n@misc{b, url = "★"}', inList, 2],
  ])("%s: %j", async (syntax, text, read, count) => {
    await fc.assert(
      fc.asyncProperty(addresses, async (address) => {
        expect(await read(await mend(syntax, filled(text, OLD), address))).toEqual(Array(count).fill(address));
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});

test.each([
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFFé😀 ${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFFé😀 ${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFFé😀 ${text}`, "utf16le").swap16()],
  ["windows-1252", (text) => Buffer.from(`\x93caf\xe9\x94\x81 ${text}`, "latin1")],
  ["UTF-8 with a stray byte", (text) => Buffer.from(`<meta charset=utf-8>\xc3\xa9 \xff ${text}`, "latin1")],
  ["Shift_JIS", (text) => Buffer.from(createMultibyteEncoder("shift_jis")(`<meta charset=shift_jis>表示 ${text}。`))],
])("a file in %s keeps every other byte", async (_, saved) => {
  const { text, encode } = editable(saved(`\r\n${OLD}\r<p>${OLD}`));
  expect(Buffer.from(encode(await mend("html", text)))).toEqual(saved(`\r\n${NEW}\r<p>${NEW}`));
});
