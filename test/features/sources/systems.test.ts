import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { docxOf, odtOf, wordParagraph } from "../../formats/documents/samples.ts";
import { pdfOf } from "../../page/reading.ts";
import { testCli } from "../../support/cli.ts";
import { connected } from "../../support/connectors.ts";
import { html, json, reply, startSite } from "../../support/server.ts";
import { scanning } from "./scanning.ts";

const at = (path) => `https://example.org/${path}`;
const addresses = (cited) => cited.map(({ url }) => url.replace(at(""), "")).sort();
const xml = (fields) =>
  Object.entries(fields)
    .flatMap(([name, value]) => [value].flat().map((each) => `<${name}>${each}</${name}>`))
    .join("");

describe("LibGuides", () => {
  const owner = (name) => xml({ email: `${name}@example.edu`, first_name: name, last_name: "Lee" });
  const link = (path, name = "Ann") => xml({ name: "Q &amp; A", type: "Link", url: at(path), owner: owner(name) });
  const assets = (...asset) => xml({ assets: xml({ asset }) });
  const page = (id, box, hidden = 0) =>
    xml({ id, name: "Books", url: `https://u.libguides.com/c.php?p=${id}`, hidden, boxes: xml({ box }) });
  const guide = (id, status, pages, group = 1) =>
    xml({
      id,
      name: `Guide ${id}`,
      owner: owner("Ann"),
      group: xml({ id: group }),
      status,
      pages: xml({ page: pages }),
    });
  const exported = (...guides) =>
    `<?xml version="1.0"?><libguides>${xml({
      site: xml({ domain: "u.libguides.com" }),
      groups: xml({ group: [xml({ id: 1, type: "Public" }), xml({ id: 2, type: "Internal" })] }),
      guides: xml({ guide: guides }),
    })}</libguides>`;
  const richText = xml({ description: `&lt;p&gt;Try &lt;a href="${at("text?a&amp;amp;b")}"&gt;this&lt;/a&gt;.` });
  const FILE = exported(
    guide(1, "Published", [
      page(11, [
        assets(link("reused", "Bo"), richText),
        xml({ panes: xml({ pane: assets(link("tab")) }) }),
        `<hidden>1</hidden>${assets(link("hidden-box"), link("tab"))}`,
      ]),
      page(12, assets(link("hidden-page")), 1),
    ]),
    guide(2, "Unpublished", page(21, assets(link("reused", "Bo")))),
    guide(3, "Published", page(31, assets(link("internal"))), 2),
  );

  test("each page cites its assets and its rich text, and only a published one is public", async () => {
    const { cited } = await (await connected("libguides", FILE)).read({ file: gzipSync(FILE) });
    expect(cited.slice(0, 2)).toMatchObject([
      {
        ...{ url: at("reused"), text: "Q & A", title: "Guide 1: Books", owner: "Bo Lee", ownerEmail: "Bo@example.edu" },
        editUrl: "https://u.libapps.com/libguides/admin_c.php?g=1&p=11",
      },
      { url: at("text?a&b"), text: "this", sentence: "Try this.", owner: "Ann Lee", recordId: "11" },
    ]);
    expect([true, false].map((wanted) => addresses(cited.filter(({ isPublic }) => isPublic === wanted)))).toEqual([
      ["reused", "tab", "text?a&b"],
      ["hidden-box", "hidden-page", "internal", "reused"],
    ]);
  });

  test("add refuses it, the next export is the same source, and one that is cut off drops nothing", async () => {
    const cli = testCli();
    const first = cli.file("LibGuides_export_1.xml", FILE);
    expect((await cli.run("add", "c", first)).stderr).toMatch(/export from LibGuides.*linkdrift scan/);
    await cli.run("scan", "c", first);
    const current = async () => (await cli.run("citations", "c")).rows.filter(({ state }) => state === "current");
    const cut = await cli.run("scan", "c", cli.file("cut.xml", FILE.slice(0, FILE.lastIndexOf("<guide>"))));
    expect([cut.stderr.includes("cut off"), (await current()).length]).toEqual([true, 7]);
    await cli.run("scan", "c", cli.file("LibGuides_export_2.xml", FILE.replace(at("internal"), at("next"))));
    expect(addresses(await current())).toEqual([
      "hidden-box",
      "hidden-page",
      "next",
      "reused",
      "reused",
      "tab",
      "text?a&b",
    ]);
  });
});

test("a WordPress export gives its posts' links, and not those of comments, uploads or the bin", async () => {
  const item = (id, content, fields = {}) =>
    xml({
      ...{ title: "Q &amp;amp; A", link: `https://blog.example/?p=${id}`, "dc:creator": "ann", "wp:post_id": id },
      ...{ "content:encoded": `<![CDATA[${content}]]>`, "wp:status": "publish", "wp:post_type": "post", ...fields },
    });
  const channel = xml({
    ...{ "wp:wxr_version": 1.2, "wp:base_blog_url": "https://blog.example" },
    "wp:author": xml({ "wp:author_login": "ann", "wp:author_email": "a@example.edu", "wp:author_display_name": "Ann" }),
    item: [
      item(1, `Intro\n\nSee <a href="${at("a")}">it</a>\n\n[embed]${at("video")}[/embed] <code>${at("code")}</code>`, {
        "wp:comment": xml({ "wp:comment_content": at("spam") }),
      }),
      item(2, at("locked"), { "wp:post_password": "x" }),
      item(3, at("binned"), { "wp:status": "trash" }),
      item(4, at("upload"), { "wp:post_type": "attachment" }),
      ...Array.from({ length: 60 }, (_, n) => item(5 + n, n === 59 ? at("last") : "", { "wp:status": "draft" })),
    ],
  });
  const source = await connected("wordpress-export", `<rss>${xml({ channel })}</rss>`);
  expect((await source.read({ isCutOff: true })).cited).toMatchObject([
    {
      ...{
        url: at("a"),
        sentence: "See it",
        title: "Q & A",
        owner: "Ann",
        ownerEmail: "a@example.edu",
        isPublic: true,
      },
      editUrl: "https://blog.example/wp-admin/post.php?post=1&action=edit",
    },
    { url: at("video") },
    { url: at("locked"), isPublic: false },
    { url: at("last"), isPublic: false },
  ]);
  expect((await source.read()).changed).toEqual([]);
});

test("Archive-It's API is read page by page, and a seed that becomes inactive is dropped", async () => {
  const { site, scan, urls } = await scanning();
  const seed = (id, active = true) => ({ id, url: at(id), seed_type: "normal", active, deleted: false, metadata: {} });
  site.routes["/api/seed"] = json({ next: `${site.origin}/more`, results: [seed(1), seed(2, false)] });
  site.routes["/more"] = json({ next: null, results: [seed(3)] });
  await scan("/api/seed?collection=7");
  expect(await urls("current")).toEqual([at(1), at(3)]);
  site.routes["/more"] = json({ next: null, results: [seed(3, false)] });
  await scan("/api/seed?collection=7");
  expect(await urls("current")).toEqual([at(1)]);
});

describe("a repository", () => {
  const pdf = (path) => reply(pdfOf(`BT /F1 9 Tf 9 99 Td (See ${at(path)} now.) Tj ET`), { type: "application/pdf" });
  const office = (bytes) => reply(bytes, { type: "application/octet-stream" });

  /** It lists one record to a page, and honours `from`. */
  function repositoryAt({ origin, routes }) {
    const records = [
      { day: "2020-01-01", dc: { "dc:identifier": [`${origin}/handle/1/1`, "10.1000/182"] } },
      {
        day: "2020-01-01",
        dc: { "dc:identifier": `${origin}/2/1/b.odt`, "dc:relation": [`${origin}/2/`, at("related")] },
      },
    ];
    const recordAt = (n) => {
      const { day, dc } = records[n];
      const header = `<header${dc ? "" : ' status="deleted"'}>${xml({ identifier: `oai:r:${n + 1}`, datestamp: day })}</header>`;
      return xml({
        record: header + (dc ? xml({ metadata: xml({ dc: xml({ "dc:title": `Thesis ${n + 1}`, ...dc }) }) }) : ""),
      });
    };
    const state = { records, expiries: 0 };
    function answer({ verb, identifier, resumptionToken, from = "" }) {
      if (verb === "Identify") return xml({ Identify: xml({ repositoryName: "Theses", deletedRecord: "persistent" }) });
      if (verb === "GetRecord") return xml({ GetRecord: recordAt(identifier.at(-1) - 1) });
      if (verb !== "ListRecords") return '<error code="badVerb"/>';
      if (resumptionToken && state.expiries-- > 0) return '<error code="badResumptionToken"/>';
      const [since, skip] = resumptionToken?.split("&") ?? [from, 0];
      const [n, next] = [...records.keys()].filter((n) => records[n].day >= since).slice(skip);
      if (n === undefined) return '<error code="noRecordsMatch"/>';
      return xml({
        ListRecords: recordAt(n) + xml({ resumptionToken: next ? `${since}&amp;${Number(skip) + 1}` : "" }),
      });
    }
    Object.assign(routes, {
      "/oai"(response, { url }) {
        const body = answer(Object.fromEntries(new URL(url, origin).searchParams));
        reply(`<OAI-PMH><responseDate>2026-03-02T10:00:00Z</responseDate>${body}</OAI-PMH>`, { type: "text/xml" })(
          response,
        );
      },
      "/handle/1/1": html(
        "Thesis",
        '<a href="/bitstream/handle/1/1/a.pdf?sequence=1">PDF</a><a href="/bitstream/1/1/2/notes.docx">Notes</a><a href="/help.pdf">Help</a>',
        `<meta name="citation_pdf_url" content="${origin}/bitstream/1/1/1/a.pdf">`,
      ),
      "/bitstream/1/1/1/a.pdf": pdf("in-pdf"),
      "/bitstream/1/1/2/notes.docx": office(docxOf(wordParagraph(at("in-docx")))),
      "/2/": html("Thesis", '<a href="/2/1/b.odt">Download</a>'),
      "/2/1/b.odt": office(odtOf(`<text:p>${at("in-odt")}</text:p>`)),
    });
    return state;
  }
  // The first is the link that every PDF from `pdfOf` has.
  const KEPT = ["https://bells.example/", "https://doi.org/10.1000/182"];
  const ALL = [...KEPT, "in-docx", "in-odt", "in-pdf", "related"];

  test("is followed to its items' files, each once, though the scan is cut off and a token expires", async () => {
    const site = await startSite();
    repositoryAt(site).expiries = 1;
    const { cited, problems } = await (await connected("oai-pmh", `${site.origin}/oai`)).read({ isCutOff: true });
    expect([addresses(cited), problems]).toEqual([ALL, []]);
    expect(cited[0]).toMatchObject({
      title: "Thesis 1",
      recordId: "oai:r:1",
      citingUrl: expect.stringMatching(/a.pdf$/),
    });
    expect(site.paths().filter((path) => path.includes(".pdf"))).toHaveLength(1);
  });

  test("is then asked only for what has changed or failed, and a failure drops nothing", async () => {
    const { site, scan, citations } = await scanning();
    const { records } = repositoryAt(site);
    const current = async () => addresses(await citations({ state: "current" }));
    await scan("/oai");
    site.requests.length = 0;
    await scan("/oai");
    expect(site.paths().filter((path) => !path.startsWith("/oai"))).toEqual([]);
    expect(site.paths().at(-1)).toContain("from=2026-03-01");

    records[0].day = "2026-03-02";
    records[1] = { day: "2026-03-02" };
    const landing = site.routes["/handle/1/1"];
    site.routes["/handle/1/1"] = reply("", { status: 500 });
    await scan("/oai");
    expect(await current()).toEqual([...KEPT, "in-docx", "in-pdf"]);

    records[0].day = "2026-02-01";
    Object.assign(site.routes, { "/handle/1/1": landing, "/bitstream/1/1/1/a.pdf": pdf("revised") });
    await scan("/oai");
    expect(await current()).toEqual([...KEPT, "in-docx", "revised"]);
  });
});

test("a wiki's list of pages is continued, and a page that fails keeps its citations", async () => {
  const { site, scan, urls } = await scanning();
  let [lastrevid, broken] = [1, undefined];
  const listing = (pageid) => ({ query: { pages: [{ pageid, title: "A", lastrevid, contentmodel: "wikitext" }] } });
  function answer({ meta, action, pageid, gapcontinue }) {
    if (meta) return { query: { general: { sitename: "Wiki" }, namespaces: { 0: { id: 0 } } } };
    if (action !== "parse") return gapcontinue ? listing(2) : { ...listing(1), continue: { gapcontinue: "B" } };
    if (pageid === broken) return { error: { code: "internal", info: "Lua ran out of time." } };
    const url = at(`${pageid}.${lastrevid}`);
    return { parse: { text: `<a href="${url}">x</a>`, wikitext: url, externallinks: [url], templates: [] } };
  }
  site.routes["/api.php"] = (response, { url }) =>
    json(answer(Object.fromEntries(new URL(url, site.origin).searchParams)))(response);
  await scan("/api.php");
  [lastrevid, broken] = [2, "1"];
  await scan("/api.php");
  expect(await urls("current")).toEqual([at("1.1"), at("2.2")]);
});

test("a WordPress post is not dropped because another was deleted between two pages of the list", async () => {
  const { site, scan, urls } = await scanning();
  let [ids, isDeleting] = [[1, 2, 3], false];
  function answer(route, { include, page = 1 }) {
    if (route === "") return { url: site.origin, home: site.origin };
    if (route === "wp/v2/types") return { post: { rest_base: "posts" } };
    if (include)
      return include.split(",").map((id) => ({ id: Number(id), content: { rendered: `<a href="${at(id)}">x</a>` } }));
    if (page > 1 && isDeleting) ids = [2, 3];
    return ids.slice(2 * page - 2, 2 * page).map((id) => ({ id, link: `${site.origin}/${id}`, status: "publish" }));
  }
  site.routes["*"] = (response, { url }) => {
    const { pathname, searchParams } = new URL(url, site.origin);
    const body = answer(pathname.replace("/wp-json/", ""), Object.fromEntries(searchParams));
    json(body, { "x-wp-total": ids.length, "x-wp-totalpages": Math.ceil(ids.length / 2) })(response);
  };
  await scan("/wp-json/");
  isDeleting = true;
  await scan("/wp-json/");
  expect(await urls("current")).toEqual([1, 2, 3].map(at));
  await scan("/wp-json/");
  expect(await urls("current")).toEqual([2, 3].map(at));
});

describe("WordPress's API", () => {
  function wordPress() {
    const post = (id) => [
      {
        id,
        link: at(id),
        status: "publish",
        modified_gmt: "2020-01-01T00:00:00",
        content: { rendered: `<a href="${at(`cited-${id}`)}">It</a>` },
      },
    ];
    return {
      "/": { name: "Blog", url: at(""), home: at("") },
      "/wp/v2/types": { post: { rest_base: "posts" }, guide: { rest_base: "guides" } },
      "/wp/v2/posts": post(1),
      "/wp/v2/guides": post(2),
    };
  }
  async function served(routes, needsPassword = false) {
    const server = createServer(({ url, headers }, response) => {
      const found = routes[new URL(url, at("")).pathname.replace("/wp-json", "")];
      const status = needsPassword && !headers.authorization ? 401 : found ? 200 : 403;
      response
        .writeHead(status, { "content-type": "application/json" })
        .end(JSON.stringify(status === 200 ? found : {}));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    return `http://${needsPassword ? "ann:secret@" : ""}127.0.0.1:${server.address().port}/wp-json/`;
  }

  test("a kind of post that is refused for a time keeps its citations", async () => {
    const [routes, { scan, urls }] = [wordPress(), await scanning()];
    const url = await served(routes);
    await scan(url);
    delete routes["/wp/v2/guides"];
    for (const _ of [1, 2]) expect(await scan(url)).toMatchObject({ retired: 0, failedPages: 1 });
    expect(await urls("current")).toEqual([at("cited-1"), at("cited-2")]);
  });

  test.each([true, false])("its posts are public unless it needs a password (%s)", async (needsPassword) => {
    const { scan, stored } = await scanning();
    await scan(await served(wordPress(), needsPassword));
    expect(await stored(at("cited-1"))).toMatchObject([{ isPublic: !needsPassword }]);
  });
});
