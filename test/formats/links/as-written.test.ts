// Addresses as mail, search engines, TeX, spreadsheets and line ends leave them.
import { expect, test } from "vitest";
import { readAddress } from "../../../lib/formats/links/address.ts";
import { readLinks } from "../../../lib/formats/links/read.ts";
import { readdress } from "../../../lib/formats/links/readdress.ts";
import { xlsx } from "./samples.ts";

const entriesOf = async (file, options) => (await readLinks(Buffer.from(file), options)).entries;
const urlsIn = async (file) => (await entriesOf(file)).flatMap(({ url }) => url ?? []);

const SITE = "https://example.org";
const PAGE = `${SITE}/bee-keeping?q=a+b&n=2`;
const escaped = encodeURIComponent(PAGE);
const base64 = (text) => Buffer.from(text).toString("base64url");
const safeLink = (url) =>
  `https://nam12.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&data=ann%40example.edu`;

test.each([
  safeLink(PAGE),
  safeLink(`https://www.google.com/url?q=${encodeURIComponent(safeLink(PAGE))}&sa=D`),
  safeLink(`https://ezproxy.example.edu/login?url=${PAGE}`),
  "https://urldefense.proofpoint.com/v2/url?u=https-3A__example.org_bee-2Dkeeping-3Fq-3Da-2Bb-26n-3D2&d=Dw&c=1",
  `https://urldefense.com/v3/__https://example.org/bee-keeping?q=a*b&n=2__;${base64("+")}!!Ab!cd$`,
  `https://urldefense.com/v3/__https:/example.org/bee-keeping?q**Bb&n=2__;${base64("=a+")}!!Ab!cd$`,
  `https://linkprotect.cudasvc.com/url?a=${escaped}&c=E,1,x`,
  `https://secure-web.cisco.com/1Ab-c/${escaped}`,
  `https://eu-west-1.protection.sophos.com/?d=example.org&u=${base64(PAGE)}&i=1`,
  `https://protect.checkpoint.com/v2/r01/___${PAGE}___.YzJ1`,
  `https://www.google.co.uk/url?sa=t&q=&url=${escaped}&usg=1`,
  `https://scholar.google.de/scholar_url?url=${escaped}&hl=de`,
  "https://www.google.com/amp/s/example.org/bee-keeping?q=a+b&n=2",
  `https://www.bing.com/ck/a?!&&p=1&u=a1${base64(PAGE)}&ntb=1`,
  `https://duckduckgo.com/l/?uddg=${escaped}&rut=1`,
  `https://r.search.yahoo.com/_ylt=A/RV=2/RU=${escaped}/RK=2/RS=x-`,
  `https://l.facebook.com/l.php?u=${encodeURIComponent(`${PAGE}&fbclid=IwA_1`)}&h=AT`,
  `https://www.youtube.com/redirect?event=video_description&q=${escaped}`,
  `https://www.linkedin.com/redir/redirect?url=${escaped}&urlhash=1`,
  `https://href.li/?${PAGE}`,
  `chrome-extension://efaidnbmnnnibpcajpcglclefindmkaj/${PAGE}`,
  `about:reader?url=${escaped}`,
  PAGE.replace("&", "&amp;amp;"),
  PAGE.replace("&", String.raw`{\&}`),
  `\u202a${PAGE.replace("-", "\u2011")}\u202c`,
])("%s is the page itself", (cited) => {
  expect(readAddress(cited)).toEqual({ cited, url: PAGE });
});

test.each([
  `https://www.google.com/search?q=${escaped}`,
  `https://google.com.example.net/url?q=${escaped}`,
  `https://example.net/validate?url=${escaped}`,
  `https://web.archive.org/web/2020/${PAGE}`,
  "https://www.google.com/url?q=javascript:alert(1)",
  "https://fa.wikipedia.org/wiki/%D9%85%DB%8C%E2%80%8C%D8%B4",
])("%s is left as it is", (url) => {
  expect(readAddress(url).url).toBe(url);
});

test("a new address goes back behind a library's proxy, but not behind a mail filter", () => {
  const proxy = "https://ezproxy.example.edu/login?url=";
  expect(readdress(safeLink(`${proxy}${SITE}/a#part`), `${SITE}/b`)).toBe(`${proxy}${SITE}/b#part`);
});

const SICI = "10.1002/(SICI)1097-0000(199807)4:3<101::AID-BEE2>3.0.CO;2-";
const atResolver = (doi) => new URL(`https://doi.org/${doi}`).href;
const WIKI = "https://en.wikipedia.org/wiki";

test.each([
  [`Ann (1998). Bees. doi:${SICI}7.`, atResolver(`${SICI}7`)],
  [`Bees <https://doi.org/${SICI}#>`, atResolver(`${SICI}%23`)],
  [`Bees, https://doi.org/${SICI.replace("<", "&lt;").replace(">", "&gt;")}7`, atResolver(`${SICI}7`)],
  ["Bees (10.1890/0012-9658(2001)082[0290:FMM]2.0.CO;2).", atResolver("10.1890/0012-9658(2001)082[0290:FMM]2.0.CO;2")],
  [`${SICI}7`, atResolver(`${SICI}7`)],
  ["Bees. https://doi.org/10.1000/\n182.", atResolver("10.1000/182")],
  ["https://doi.org/https://doi.org/10.1000/182.", atResolver("10.1000/182")],
  ["Bees. https://doi.org/ 10.1000/182", atResolver("10.1000/182")],
  [`See ${SITE}/a<br>and more`, `${SITE}/a`],
  [`Bees (see ${WIKI}/Drone_(bee))and wasps`, `${WIKI}/Drone_(bee)`],
  [`See ${WIKI}/Washington,_D.C. for more`, `${WIKI}/Washington,_D.C.`],
  [`See ${WIKI}/Yahoo! for more`, `${WIKI}/Yahoo!`],
  [`Do see ${WIKI}/Bee!`, `${WIKI}/Bee`],
  [`See ${SITE}/a.[12] Then`, `${SITE}/a`],
  [`See ${SITE}/a—it is good`, `${SITE}/a`],
  [`See ${SITE}/a?b[]=1&c[0] too`, `${SITE}/a?b[]=1&c[0]`],
  [`{{cite web|url=${SITE}/a|title=Bees}}`, `${SITE}/a`],
  [String.raw`See \href{${SITE}/a\_b}{the page}.`, `${SITE}/a_b`],
  [`[x](#y) and ${SITE}/__init__.py, or **not**`, `${SITE}/__init__.py`],
  [`The guide is at <${SITE}/bee\n  keeping>.`, `${SITE}/beekeeping`],
  [`Ann (1998). ${SITE}/bee-\nkeeping. Accessed in May.`, `${SITE}/bee-keeping`],
  [`> The guide is at ${SITE}/guides/\n> bees/1.html now`, `${SITE}/guides/bees/1.html`],
  [`${SITE}/${"a".repeat(56)}\nb/c.pdf`, `${SITE}/${"a".repeat(56)}b/c.pdf`],
  [`Title,URL\nBees,"${SITE}/bee\nkeeping"`, `${SITE}/beekeeping`],
  [`TY  - ELEC\nUR  - ${SITE}/guides/\nbees\nER  -`, `${SITE}/guides/bees`],
  [`Title,URL,Staff notes\nBees,${SITE}/a,${SITE}/old`, `${SITE}/a`],
  [`URL,URL description\n${SITE}/a,see ${SITE}/old`, `${SITE}/a`],
  [`Id,Link\n7,"=HYPERLINK(""${SITE}/""&A2,""Bees"")"`, `${SITE}/7`],
])("%j cites %s alone", async (file, url) => {
  expect(await urlsIn(file)).toEqual([url]);
});

test.each([
  [`${SITE}/a/\nexample.net/b`, "https://example.net/b"],
  [`${SITE}/a/\nn/a\n${SITE}/b`, `${SITE}/b`],
  [`${SITE}/a-\nBees\n${SITE}/b`, `${SITE}/b`],
  [`${SITE}/a=\nthe bees: ${SITE}/b`, `${SITE}/b`],
  [`See ${SITE}/a/\n12/03/2020 ${SITE}/b`, `${SITE}/b`],
])("the lines of %j stay apart", async (file, second) => {
  expect(await urlsIn(file)).toEqual([/http\S+/.exec(file)[0], second]);
});

test.each(
  String.raw`$\sim$ann/a\_b
\~{}ann/a{\_}b
{\~{}}ann/a\textunderscore b
\textasciitilde{}ann/a{\textunderscore}b
{\texttildelow}ann/a$\_$b
\ensuremath{\sim}ann/\allowbreak a_b
\(\sim\)ann\slash a\-_b
\string~ann/\hspace{0pt}a{\textbackslash}_b
{\raise.17ex\hbox{$\scriptstyle\sim$}}ann/a\char95 b`
    .split("\n")
    .concat("~ann/\n    a_b", "~ann/%\n    a_b"),
)("BibTeX's %j is read as it would be printed", async (path) => {
  const url = `${SITE}/${path}`;
  const fields = [`url = {${url}}`, `howpublished = {At~\\url{${url}}, seen in May}`, `note = {\\href{${url}}{Ann}}`];
  for (const field of fields) expect(await urlsIn(`@misc{a, ${field}}`)).toEqual([`${SITE}/~ann/a_b`]);
});

const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const formula = (source, value, attributes = "") => `<c t="str"><f ${attributes}>${source}</f><v>${value}</v></c>`;
const sheet = (...rows) => xlsx(`<sheetData>${rows.map((row) => `<row>${row}</row>`).join("")}</sheetData>`);

test("a HYPERLINK that is pieced together from cells is worked out, or left out with the reason", async () => {
  const entries = await entriesOf(
    sheet(
      text("Number") + text("Title"),
      text("2") + formula(`HYPERLINK("${SITE}/"&amp;A2)`, `${SITE}/2`),
      text("3") + formula(`HYPERLINK(CONCAT("${SITE}/",$A$2,"/",A3),"Ants")`, "Ants", 't="shared" si="0"'),
      text("4") + formula("", "Bees", 't="shared" si="0"'),
      text("5") + formula(`IF(A5="","",HYPERLINK("${SITE}/"&amp;One!A5,"Moths"))`, "Moths"),
      text("6") + formula("HYPERLINK(VLOOKUP(A6,X:Y,2))", `${SITE}/6`),
      text("7") + formula('HYPERLINK(VLOOKUP(A7,X:Y,2),"Wasps")', "Wasps"),
    ),
  );
  expect(entries.map(({ url, problem }) => url?.replace(SITE, "") ?? problem)).toEqual([
    ...["/2", "/2/3", "/2/4", "/5", "/6"],
    expect.stringMatching(/formula/),
  ]);
});

const [A, B] = [`${SITE}/a`, `${SITE}/b`];
const bookmarks = [
  { name: "Ants", url: A, iconUri: `${SITE}/icon` },
  { name: "Folder", children: [{ uri: B }] },
];

test.each([
  { name: "an array of addresses", file: JSON.stringify([A, B]).replaceAll("/", "\\/") },
  { name: "records", file: JSON.stringify([{ title: "Ants", url: A, notes: `${SITE}/old` }, { URL: B }], null, 2) },
  { name: "bookmarks", file: JSON.stringify({ roots: { bar: { children: bookmarks } } }) },
  { name: "a comment and a last comma", file: `// Mine\n[\n  "${A}",\n  "${B}",\n]` },
  { name: "lines", file: `{"url":"${A}","finalUrl":"${SITE}/c"}\n{"url":"${B}"}\n` },
  { name: "titles and addresses", file: JSON.stringify({ Ants: A, Bees: B }) },
  {
    name: "rows",
    file: JSON.stringify([
      ["Title", "URL"],
      ["Ants", A],
      ["Bees", B],
    ]),
  },
])("JSON with $name gives its links", async ({ file }) => {
  expect(await readLinks(Buffer.from(file))).toMatchObject({ format: "json", entries: [{ url: A }, { url: B }] });
});

test("JSON that is cut off is refused, and not read as prose", async () => {
  await expect(entriesOf(`[{"url":"${A}"},{"url":"${SITE}/cu`)).rejects.toThrow(/JSON is damaged or cut off/);
});

test.each([
  { name: "assumed", options: {}, title: "Mañana in Èze", encoding: "windows-1252", encodingAssumed: true },
  { name: "chosen", options: { encoding: "cp1250" }, title: "Mańana in Čze", encodingAssumed: false },
  { name: "served", options: { contentType: "text/csv; charset=iso-8859-2" }, title: "Mańana in Čze" },
])("a list's encoding may be $name", async ({ options, title, name, ...expected }) => {
  const list = await readLinks(Buffer.from(`Title,URL\nMañana in Èze,${A}`, "latin1"), options);
  expect(list).toMatchObject({ ...expected, entries: [{ title }] });
});

test.each([
  ["15/03/2024", "2024-03-15"],
  ["3/15/2024 9:41", "2024-03-15"],
  ["01.02.2024", "2024-02-01"],
  ["45366", "2024-03-15"],
  ["01/02/2024", undefined],
])("the date %s is %s", async (date, day) => {
  const [{ citedAt }] = await entriesOf(`URL,Date added\n${A},${date}`);
  expect(citedAt?.slice(0, 10)).toBe(day);
});
