// From a scan to the mended page as its readers get it, and back, in a real WordPress and a real MediaWiki.
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { rewrite } from "../../lib/features/fixes/rewriting/rewrite.ts";
import { survivesKses } from "../../lib/features/fixes/writers/kses.ts";
import { anchorsOf } from "../../lib/formats/links/html.ts";
import { startMovedSite } from "../features/fixes/support.ts";
import { testCli } from "../support/cli.ts";
import { builtCommand } from "../support/command.ts";
import { kohaRecord, startKoha, withoutStamp } from "../support/koha.ts";
import { startMediaWiki } from "./support/mediawiki.ts";
import { startWordPress } from "./support/wordpress.ts";

const linksAt = async (url) => (await anchorsOf(await (await fetch(url)).text())).anchors.map(({ href }) => href);
const outcomesOf = ({ rows }) => rows.map(({ citedBy, outcome }) => `${citedBy}: ${outcome}`).sort();
const connect = (cli, source, { user, secret }) =>
  cli.start(["connect", "guides", source, "--user", user], { stdin: secret }).ended;

/** Scans, finds the link broken, replaces it, and mends and restores the pages. `expectText` is given the address that they should have. */
async function closeTheLoop({ site, origin, credential, pages, expectText }) {
  const { run, start } = builtCommand();
  const [old, moved] = [site.old(0), site.moved(0)];
  const states = async (url) => (await run("citations", "guides", url)).rows.map(({ state }) => state);
  async function expectServed(url, other) {
    for (const page of pages) {
      const links = await linksAt(page);
      expect(links).toContain(`${url}#hours`);
      expect(links).not.toContain(`${other}#hours`);
    }
    await expectText(url);
  }

  expect((await run("scan", "guides", origin)).rows.map(({ url }) => url)).toContain(old);
  expect((await run("run")).rows.find(({ url }) => url === old)).toMatchObject({ status: 404 });
  expect((await run("replace", "guides", old, moved)).status).toBe(0);
  const connected = await start(["connect", "guides", origin, "--user", credential.user], `${credential.secret}\n`)
    .ended;
  expect(connected.status, connected.stderr).toBe(0);

  const rowsWith = (outcome) =>
    pages.map((citingUrl) => ({ citingUrl, oldUrl: `${old}#hours`, newUrl: `${moved}#hours`, outcome }));
  expect((await run("fix", "guides", "--dry-run")).rows).toMatchObject(rowsWith("would-fix"));
  await expectServed(old, moved);

  const fixed = await run("fix", "guides");
  expect(fixed).toMatchObject({ status: 0, rows: rowsWith("fixed") });
  expect(fixed.rows.flatMap(({ reason }) => reason ?? [])).toEqual([]);
  await expectServed(moved, old);
  expect(await states(moved)).toEqual(pages.map(() => "current"));

  expect((await run("fix", "guides", "--undo")).rows.map(({ outcome }) => outcome)).toEqual(pages.map(() => "undone"));
  await expectServed(old, moved);
  expect(await states(moved)).toEqual(pages.map(() => "to-fix"));
}

/** A collection in this process, whose one broken link has been replaced. */
async function replaced(site, source) {
  const cli = testCli();
  await cli.run("scan", "guides", source);
  expect((await cli.run("replace", "guides", site.old(0), site.moved(0))).status).toBe(0);
  return { cli, fix: (...args) => cli.run("fix", "guides", ...args) };
}

describe("WordPress", () => {
  let wp: Awaited<ReturnType<typeof startWordPress>>;
  beforeAll(async () => {
    wp = await startWordPress();
  });
  afterAll(() => wp.stop());
  const stored = ({ type, id }) => wp.api(`${type}s/${id}?context=edit`);

  test("from a scan to the mended post and page, and back by undo", async () => {
    const site = await startMovedSite();
    const contentWith = (url) =>
      `<!-- wp:file {"href":"${url}#hours"} -->\r\n<div class="wp-block-file"><a href="${url}#hours">Café & "tea" \\ 😀</a></div>\n<!-- /wp:file -->` +
      `<pre>curl ${site.old(0)}#hours</pre><a href='${site.old(0)}0'>Longer</a><iframe srcdoc="Hello"></iframe>`;
    const fields = { author: wp.users.author.id, date: "2020-02-03T04:05:06", excerpt: "Rock & roll" };
    const posts = [];
    for (const type of ["posts", "pages"])
      posts.push(await wp.publish(`Tides & ${type}`, contentWith(site.old(0)), { ...fields, type }));
    const others = ({ content, modified, modified_gmt, _links, ...rest }) => rest;
    const before = (await Promise.all(posts.map(stored))).map(others);
    async function expectText(url) {
      const now = await Promise.all(posts.map(stored));
      expect(now.map(({ content }) => content.raw)).toEqual(posts.map(() => contentWith(url)));
      expect(now.map(others)).toEqual(before);
    }
    await closeTheLoop({
      site,
      origin: wp.origin,
      credential: wp.users.editor,
      pages: posts.map(({ link }) => link),
      expectText,
    });
  });

  test("an author's password mends only their own posts, and only those that WordPress would not filter", async () => {
    const site = await startMovedSite();
    const link = `<p>See <a href="${site.old(0)}">this</a>.</p>`;
    const own = { author: wp.users.author.id };
    await wp.publish("Plain", link, own);
    const framed = await wp.publish("Framed", `${link}<iframe srcdoc="Hello"></iframe>`, own);
    await wp.publish("Other", link);
    const { cli, fix } = await replaced(site, `${wp.origin}/?rest_route=/`);
    expect((await fix()).rows.map(({ reason }) => reason)).toEqual(Array(3).fill(expect.stringContaining("Connect")));
    expect((await connect(cli, wp.origin, { user: "author", secret: "wrong" })).stderr).toContain("did not accept");
    await connect(cli, wp.origin, wp.users.author);
    expect(outcomesOf(await fix())).toEqual(["Framed: by-hand", "Other: failed", "Plain: fixed"]);
    expect((await stored(framed)).content.raw).toBe(framed.content.raw);
  });

  test("a password in the scanned address serves for writing too", async () => {
    const site = await startMovedSite();
    await wp.publish("Draft", `<a href="${site.old(0)}">Tides</a>`, { status: "draft" });
    const { user, secret } = wp.users.editor;
    const { fix } = await replaced(site, Object.assign(new URL(wp.origin), { username: user, password: secret }).href);
    expect(outcomesOf(await fix())).toEqual(["Draft: fixed"]);
  });

  test("what is taken to survive WordPress's filter does", async () => {
    const samples = [
      ...[
        '<p class="a" id="b" lang="fr" dir="ltr" title="x: y" data-a-b="c">Café&nbsp;&amp; &#8217;&#039; "q"</p>',
        "a<br>b<br />c",
      ],
      ...[
        '<a href="/a?b=1&amp;c" rel="noopener" target="_blank" name="n">x</a>',
        '<img src="https://a.example/b" alt="" width="1" />',
      ],
      ...[
        '<!-- wp:image {"id":5,"url":"https://a.example/b?c=d"} -->x<!-- /wp:image -->',
        "<!-- wp:more /--><!-- more -->",
      ],
      ...[
        "a & b",
        "a > b",
        "<br/>",
        "<p style='color: red'>",
        "<a href='x'>",
        '<a href="skype:x">',
        "&#39;",
        "&bogus;",
        "<P>",
      ],
      ...[
        '<!-- wp:x {"a": 1} /-->',
        '<!-- wp:x {"a":"b--c"} /-->',
        '<!-- wp:x {"a":"b\\u0026c"} /-->',
        "<!-- wp:x {} /-->",
      ],
      ...[
        '<!-- wp:x {"a":1.50} /-->',
        "<!-- wp:core/x /-->",
        '<p class="a" class="b">',
        '<p href="a">',
        "a\\0b",
        "<form></form>",
      ],
    ];
    const authorization = `Basic ${btoa(`author:${wp.users.author.secret}`)}`;
    const kept = [];
    for (const content of samples.filter(survivesKses)) {
      const request = { method: "POST", headers: { authorization }, body: new URLSearchParams({ content }) };
      kept.push((await (await fetch(`${wp.origin}/wp-json/wp/v2/posts`, request)).json()).content.raw);
    }
    expect(kept).toEqual(samples.filter(survivesKses));
    expect(kept.length).toBeGreaterThanOrEqual(6);
  });
});

describe("MediaWiki", () => {
  let wiki: Awaited<ReturnType<typeof startMediaWiki>>;
  beforeAll(async () => {
    wiki = await startMediaWiki();
  });
  afterAll(() => wiki.stop());
  const textOf = async (title) => (await wiki.history(title))[0].content;

  test("from a scan to the mended page, and back by undo", async () => {
    const site = await startMovedSite();
    const textWith = (url) =>
      `Café & tea.<ref>[${url}#hours Tides]</ref> <nowiki>${site.old(0)}#hours</nowiki> [${site.old(0)}0 Longer]\n\n<references />`;
    await wiki.edit("Tides", textWith(site.old(0)));
    const expectText = async (url) => expect(await textOf("Tides")).toBe(textWith(url));
    await closeTheLoop({
      site,
      origin: wiki.origin,
      credential: wiki.bot,
      pages: [`${wiki.origin}/wiki/Tides`],
      expectText,
    });
    expect((await wiki.history("Tides")).slice(0, 2)).toMatchObject([
      { user: "Admin", comment: "Undo the mending of links (linkdrift)" },
      { user: "Admin", comment: "Mend 1 link (linkdrift)" },
    ]);
  });

  test("a template is mended once for all its pages, and edits made meanwhile stand", async () => {
    const site = await startMovedSite();
    const link = `[${site.old(0)} Moon]`;
    for (const title of ["Template:Moon", "Edited before", "Edited after"]) await wiki.edit(title, link);
    for (const title of ["Uses 1", "Uses 2"]) await wiki.edit(title, "{{Moon}}");
    // The wiki marks a page as changed by its template only if that is edited in a later second than the page was.
    await setTimeout(1100);
    const { cli, fix } = await replaced(site, wiki.origin);
    expect((await connect(cli, wiki.origin, { ...wiki.bot, secret: "v".repeat(32) })).stderr).toContain(
      "refused to log in",
    );
    await connect(cli, wiki.origin, wiki.bot);
    await wiki.edit("Edited before", `${link} More.`);
    expect(outcomesOf(await fix())).toEqual(["Edited after: fixed", "Edited before: skipped", "Template:Moon: fixed"]);
    // The wiki brings a template's pages up to date in the background.
    await wiki.maintain("runJobs");
    expect(await linksAt(`${wiki.origin}/wiki/Uses_2`)).toContain(site.moved(0));
    await cli.run("scan", "guides", wiki.origin);
    expect((await fix("--dry-run")).rows.map(({ citedBy }) => citedBy)).toEqual(["Edited before"]);
    await wiki.edit("Edited after", `${await textOf("Edited after")} More.`);
    expect(outcomesOf(await fix("--undo"))).toEqual(["Edited after: skipped", "Template:Moon: undone"]);
    expect(await textOf("Edited after")).toBe(`[${site.moved(0)} Moon] More.`);
  });

  test("the wiki makes a link to exactly the new address, whatever it holds", async () => {
    const old = "https://old.example/";
    await wiki.edit("Template:L", "[{{{1|{{{url}}}}}} x]");
    const settings = [`[${old} x]`, `See ${old}.`, `(${old})`, `''${old}''`, `{{L|${old}}}`, `{{L|url=${old}}}`];
    for (const ending of ["a_(b)", "a)", "?a=b&copy;=c", "a|b[c]", "it''s'", "~~~~", "?{{a}}", "a.", "a;", "a!?"]) {
      const newUrl = `https://new.example/${ending}`;
      const { text } = await rewrite(settings.join("\n\n"), "wikitext", [{ oldUrl: old, newUrl }]);
      const { parse } = await wiki.api({ action: "parse", text, pst: "1", contentmodel: "wikitext", prop: "text" });
      const links = (await anchorsOf(parse.text)).anchors.map(({ href }) => decodeURIComponent(href));
      expect(links, text).toEqual(settings.map(() => newUrl));
    }
  });
});

test.each(["fix", "--undo"])("after a kill in the middle of a write, %s finishes properly", async (next) => {
  const site = await startMovedSite();
  const recordsWith = (url) => [1, 2, 3].map((n) => withoutStamp(kohaRecord(n, "Tides", url)));
  const koha = await startKoha(Object.fromEntries(recordsWith(site.old(0)).map((record, at) => [at + 1, record])));
  const expectRecords = (url) => expect(Object.values(koha.records).map(withoutStamp)).toEqual(recordsWith(url));
  const { run, start, file } = builtCommand();
  await run(
    "import",
    "guides",
    file("report.csv", `biblionumber,url\n${[1, 2, 3].map((n) => `${n},${site.old(0)}\n`).join("")}`),
  );
  await run("replace", "guides", site.old(0), site.moved(0));
  await start(["connect", "guides", "koha", "--url", koha.origin, "--user", koha.key.user], koha.key.secret).ended;

  const fixing = start(["fix", "guides"]);
  koha.hooks.after = (name, id) => void (name === "updateBiblio" && id === "2" && fixing.kill());
  expect((await fixing.ended).status).toBe("SIGKILL");
  koha.hooks.after = () => undefined;
  if (next === "fix") {
    expect((await run("fix", "guides")).status).toBe(0);
    expectRecords(site.moved(0));
    expect((await run("fix", "guides", "--history")).rows).toMatchObject([{ number: 1, fixed: 3 }]);
  }
  expect((await run("fix", "guides", "--undo")).status).toBe(0);
  expectRecords(site.old(0));
});
