import { describe, expect, test } from "vitest";
import { assess } from "../../../lib/judge/condition/assess.ts";
import { PROSE, paragraphs, read, URL_READ } from "../../page/reading.ts";

const MENU = '<nav><a href="/">Home</a> <a href="/visit">Visit</a> <a href="/login">Sign in</a></nav>';
const pageOf = (title, body) => `<title>${title}</title>${MENU}${body}<footer>The county museum</footer>`;
const ARTICLE = pageOf("Tower clocks", `<h1>Tower clocks</h1>${paragraphs()}`);

async function assessed(html, { cited, reading, ...facts } = {}) {
  const exchange = { url: URL_READ, finalUrl: facts.url ?? URL_READ, status: 200, ...facts };
  const page = html === undefined ? undefined : await read(html, { url: exchange.finalUrl, ...reading });
  return assess(exchange, page, { title: cited });
}
const conditionOf = async (html, facts) => (await assessed(html, facts)).condition;

describe("the answer", () => {
  test.each([
    [200, "ok"],
    [204, "blank"],
    [302, "redirect-stub"],
    [400, "invalid"],
    [401, "login-wall"],
    [403, "blocked"],
    [404, "not-found"],
    [410, "not-found"],
    [429, "blocked"],
    [503, "server-error"],
    [999, "blocked"],
  ])("status %i with no page is %s", async (status, condition) =>
    expect(await conditionOf(undefined, { status })).toBe(condition),
  );

  test.each([
    ["dns", "unreachable"],
    ["invalid", "invalid"],
    ["robots", "disallowed"],
    ["private-address", "disallowed"],
  ])("the failure %s is %s, and keeps its reason", async (kind, condition) => {
    expect(await assessed(undefined, { failure: { kind, reason: "Why." } })).toEqual({ condition, reasons: ["Why."] });
  });

  test.each([
    ["/reports/bells", "/", "soft-404"],
    ["/reports/bells", "https://www.museum.example/en/index.php", "soft-404"],
    ["/?p=12", "/", "soft-404"],
    ["/reports/bells", "/errors/404.html", "soft-404"],
    ["/reports/bells", "/login?next=bells", "login-wall"],
    ["/reports/bells", "https://idp.campus.example/profile", "login-wall"],
    ["/index.html", "/", "ok"],
    ["/", "/de/", "ok"],
    ["/reports/bells", "https://bells.example/", "ok"],
    ["/reports/bells", "/issues/404", "ok"],
    ["/reports/bells", "/archive/bells", "ok"],
  ])("a redirect from %s to %s is %s", async (from, to, condition) => {
    const [url, finalUrl] = [from, to].map((address) => new URL(address, URL_READ).href);
    expect(await conditionOf(ARTICLE, { url, finalUrl })).toBe(condition);
  });

  const SHELL = '<div id="app"></div><script src="/app.js"></script>';
  const CHALLENGE = "<title>Einen Moment</title><script>window._cf_chl_opt = {}</script>";
  const video = (says) => ({ registry: { name: "YouTube", says } });
  test.each([
    { name: "the probe finds the same page", html: ARTICLE, facts: { probe: "same-page" }, condition: "soft-404" },
    { name: "a shell is the same everywhere", html: SHELL, facts: { probe: "same-page" }, condition: "needs-browser" },
    { name: "a challenge in the headers", html: ARTICLE, facts: { challenge: "AWS WAF" }, condition: "blocked" },
    { name: "a challenge under 503", html: CHALLENGE, facts: { status: 503 }, condition: "blocked" },
    { name: "a challenge under 200", html: CHALLENGE, condition: "blocked" },
    { name: "a removed video", html: ARTICLE, facts: video("gone"), condition: "not-found" },
    { name: "a confirmed video", html: SHELL, facts: video("exists"), condition: "ok" },
    { name: "a video that may not be embedded", html: SHELL, facts: video("unsure"), condition: "needs-browser" },
    { name: "an empty body", html: "", condition: "blank" },
    { name: "an empty start of a long body", html: " ", facts: { reading: { cutShort: true } }, condition: "ok" },
    { name: "a frameset", html: '<frameset><frame src="/a"></frameset>', condition: "ok" },
    { name: "a picture", html: '<img src="/poster.jpg">', condition: "ok" },
    {
      name: "a selector that keeps only the menu",
      html: ARTICLE,
      facts: { reading: { focus: { watch: "nav" } } },
      condition: "ok",
    },
    {
      name: "a parked page under a selector",
      html: "<h1>This domain is for sale</h1>",
      facts: { reading: { focus: { ignore: ".ad" } } },
      condition: "parked",
    },
  ])("$name", async ({ html, facts, condition }) => expect(await conditionOf(html, facts)).toBe(condition));

  test("a DOI whose publisher blocks us is registered but unverified", async () => {
    const { condition, reasons } = await assessed(undefined, {
      status: 403,
      registry: { name: "DOI", says: "exists" },
    });
    expect([condition, reasons[0]]).toEqual(["blocked", expect.stringContaining("Registered but unverified")]);
  });
});

describe("the content", () => {
  test.each([
    ["soft-404", "Sorry, we couldn’t find the page you were looking for."],
    ["soft-404", "Die angeforderte Seite wurde leider nicht gefunden."],
    ["soft-404", "La page que vous cherchez n'existe pas."],
    ["soft-404", "La página solicitada no existe."],
    ["soft-404", "Pagina non trovata"],
    ["soft-404", "Deze pagina bestaat niet."],
    ["soft-404", "Sidan kunde inte hittas"],
    ["soft-404", "Stránka nenalezena"],
    ["soft-404", "Запрашиваемая страница не найдена"],
    ["soft-404", "お探しのページは見つかりませんでした"],
    ["soft-404", "您访问的页面不存在"],
    ["soft-404", "페이지를 찾을 수 없습니다"],
    ["error-page", "Error establishing a database connection"],
    ["error-page", "Fatal error: Call to undefined function wp() in /var/www/index.php on line 17"],
    ["error-page", "This account has been suspended."],
    ["error-page", "Site en maintenance"],
    ["error-page", "ただいまメンテナンス中です"],
    ["parked", "The domain museum.example may be for sale."],
    ["parked", "Diese Domain steht zum Verkauf!"],
    ["parked", "museum.example ist noch verfügbar!"],
    ["blocked", "This site requires a more recent browser."],
    ["soft-404", "このページは掲載期間が終了しました。"],
    ["parked", "Este dominio está en venta"],
    ["parked", "该域名正在出售"],
    ["default-page", "Welcome to nginx!"],
    ["default-page", "Hier entsteht eine neue Internetpräsenz."],
    ["default-page", "Sito in costruzione"],
    ["spam", "Hacked by N0body"],
    ["blocked", "Please verify that you are a human"],
    ["blocked", "Доступ запрещён"],
    ["redirect-stub", "This page has moved. You will be redirected in 5 seconds."],
  ])("%s: %s", async (condition, notice) => {
    const found = await assessed(pageOf("Museum", `<h1>${notice}</h1>`));
    expect([found.condition, found.reasons[1]]).toEqual([condition, `It says "${notice}".`]);
  });

  const PILLS =
    "Buy cheap viagra online with no prescription. Generic cialis 20 mg at the best price from our online pharmacy.";
  test.each([
    [
      "directory-listing",
      '<title>Index of /clocks</title><pre><a href="../">../</a>\n<a href="a.pdf">a.pdf</a> 12K</pre>',
    ],
    ["login-wall", pageOf("Anmelden", '<form>Benutzer <input> Passwort <input type="password"></form>')],
    ["parked", '<script>window.onload=function(){window.location.href="/lander"}</script>'],
    ["parked", '<script>window.park = "eyJ1";</script><script src="/b.js"></script>'],
    ["redirect-stub", '<script>location.replace("https://elsewhere.example/")</script>'],
    ["needs-browser", '<noscript>Please enable JavaScript.</noscript><p>Loading…</p><script src="/a.js"></script>'],
    ["spam", `${ARTICLE}<div style="display:none">${`<a href="https://pills.example/">${PILLS}</a>`.repeat(2)}</div>`],
    ["spam", pageOf("Cheap viagra online", paragraphs([PILLS, PILLS]))],
    [
      "spam",
      pageOf(
        "Situs slot gacor",
        paragraphs(["Daftar situs judi slot online terpercaya, togel dan live casino, bonus maxwin."]),
      ),
    ],
  ])("%s: %s", async (condition, html) => expect(await conditionOf(html)).toBe(condition));

  test.each([
    [
      "Why you see 404 Not Found, and what to do",
      "A page not found error means that the server has nothing at the address.",
    ],
    ["The casino that became a museum", "Roulette was played in this casino until the war."],
    ["Access denied: women and the clockmakers' guild", "The guild kept its doors shut for three centuries."],
    ["Coming soon: the bell gallery", "The new gallery is under construction and opens in spring."],
    ["Domain for sale signs and the lapsed web", "We counted how often a domain is for sale."],
    ["Room 404", "Take the lift to the fourth floor."],
  ])("an article titled %s is healthy", async (title, opening) => {
    expect(await conditionOf(pageOf(title, `<h1>${title}</h1>${paragraphs([opening, ...PROSE, ...PROSE])}`))).toBe(
      "ok",
    );
  });

  test.each([
    ["Opening hours", "<p>Tuesday to Saturday, ten to five.</p>"],
    ["Programme", "<h1>Programme</h1><p>Talks begin at nine in the great hall.</p><h2>Speakers</h2><p>Coming soon</p>"],
    ["Clock maintenance", "<h1>Clock maintenance</h1><p>Oil the pivots once a year.</p>"],
    ["Catalogue", "<h1>Search the catalogue</h1><p>No results yet. Type a maker's name.</p>"],
    ["Friends of the museum", `${paragraphs()}<aside><h3>Log in</h3>Password <input type="password"></aside>`],
  ])("a short page titled %s is healthy", async (title, body) =>
    expect(await conditionOf(pageOf(title, body))).toBe("ok"),
  );
});

describe("what was cited", () => {
  const CONFERENCE = "International Conference on Digital Libraries";
  const JAPANESE = pageOf(
    "引越しの準備",
    paragraphs(Array(9).fill("引越しの費用を安くするには、複数の業者から見積もりを取って比べることが大切です。")),
  );
  const UNIVERSITY = pageOf("University of Northmoor", paragraphs());
  const home = { url: "https://northmoor.example/~icdl/", finalUrl: "https://northmoor.example/" };
  const titled = (title) => pageOf(title, paragraphs());
  test.each([
    { condition: "off-topic", html: ARTICLE, cited: CONFERENCE },
    { condition: "other-language", html: JAPANESE, cited: CONFERENCE },
    { condition: "institution-page", html: UNIVERSITY, cited: "ICDL 2011", ...home },
    { condition: "other-edition", html: titled("ICDL 2024 | Home"), cited: "ICDL '11" },
    { condition: "other-edition", html: titled("ICDL2024"), cited: "ICDL 2011" },
    { condition: "other-edition", html: titled("25th Clock Fair"), cited: "12th Clock Fair" },
    { condition: "soft-404", html: UNIVERSITY, cited: "here", ...home },
    { condition: "ok", html: titled("ICDL 2011"), cited: "ICDL '11" },
    { condition: "ok", html: titled("Tower clocks 2024"), cited: "Tower clocks (2011)" },
    { condition: "ok", html: titled("Clock news, March 2024"), cited: "Clock news, March 2011" },
    { condition: "ok", html: UNIVERSITY, cited: "Northern Polytechnic Institute", url: "https://northmoor.example/" },
    { condition: "ok", html: ARTICLE, cited: "Click here for the full text of the electronic version" },
    { condition: "ok", html: ARTICLE, cited: "https://other.example/annual/report/digital/libraries" },
    { condition: "ok", html: ARTICLE, cited: "Movements from parish churches [electronic resource]" },
    { condition: "ok", html: ARTICLE, cited: "Turmuhren und ihre Geschichte in der Grafschaft Nordmoor" },
    {
      condition: "ok",
      html: JAPANESE,
      cited: "Guide to moving house in Japan",
      url: "https://city.example.go.jp/moving",
    },
  ])("$condition when cited as $cited", async ({ condition, html, ...facts }) =>
    expect(await conditionOf(html, facts)).toBe(condition),
  );
});
