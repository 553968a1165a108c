import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textContent } from "domutils";
import { strFromU8, unzipSync } from "fflate";
import { parseDocument, parseFeed } from "htmlparser2";
import { expect, test, vi } from "vitest";
import { readTable } from "../../../lib/page/files/csv.ts";
import { readXml } from "../../../lib/page/files/xml.ts";
import { testCli } from "../../support/cli.ts";
import { openTab } from "../../support/screens.ts";
import { startSite } from "../../support/server.ts";
import { BANNER, guidance, urlOf, watched } from "./site.ts";

const AWKWARD = "=1+1 is not &lt;script&gt;alert(1)&lt;/script&gt; \u0001 at evil.example.com, says the equity office.";
const pageAt = (number, day) => ({
  top: day > 0 ? BANNER : "",
  main: number === 0 && day < 2 ? `<p>${AWKWARD}</p>` : "",
});

async function changed(days = 2) {
  const world = await watched(3, pageAt);
  await world.call("updateCollection", { id: world.id, terms: ["equity"] });
  await world.days(days);
  return world;
}

test("a digest goes once for each period that had changes, to those who asked, with each owner's links", async () => {
  const world = await changed(0);
  const { id, home, call } = world;
  await call("updateResource", { id: world.ids[1], owner: "Map desk" });
  await call("createSubscription", { id, target: "alerts@example.org" });
  await call("createSubscription", { id, target: "daily@example.org", changes: "daily" });
  await call("createSubscription", { id, target: "weekly@example.org", changes: "weekly" });
  await call("createSubscription", { id, target: "maps@example.org", changes: "weekly", owner: "map desk" });
  await call("createSubscription", { id, target: "https://hooks.example/in", changes: "weekly" });
  world.pages.set("https://hooks.example/in", "");
  await world.days(15);
  await world.run();
  const mailTo = (name) => home.mail.sent.filter(({ to }) => to === `${name}@example.org`);
  expect(["alerts", "daily", "weekly", "maps"].map((name) => mailTo(name).length)).toEqual([0, 2, 1, 1]);

  const [{ subject, text, html, unsubscribeUrl }] = mailTo("weekly");
  expect(subject).toBe("What changed: 2 changes (Guides)");
  expect(text).toMatch(/Lost “equity”.*evil\[\.\]example.*and 2 more pages.*bank holiday/s);
  expect(html).toMatch(/<del[^>]*>=1\+1 is not &lt;script&gt;/);
  expect(text).toContain(unsubscribeUrl);
  expect(mailTo("maps")[0].text).not.toMatch(/equity|more pages/);
  const posted = world.network.requests
    .filter(({ url }) => `${url}`.includes("hooks.example/in"))
    .map(({ body }) => JSON.parse(body));
  expect(posted).toMatchObject([
    {
      type: "linkdrift.changes",
      data: { total: 2, changes: [{ url: urlOf(0), termsLost: ["equity"] }, { pages: 3 }] },
    },
  ]);
});

test("a feed is read with no session, until it is revoked or its maker loses their role", async () => {
  const world = await changed();
  const { id, call } = world;
  await call("setMember", { id, email: "ann@example.org", role: "viewer" });
  const ann = await world.signIn("ann@example.org");
  const tab = await (await openTab(ann, `/collections/${id}/changes/following`)).press("Make a feed");
  const [hers] = tab.text.match(/https:\S+\/feeds\/\w+\.[\w-]{43}/);
  const ours = await call("createChangeFeed", { id });
  const reader = world.visitor();

  const { status, headers, text } = await reader.get(hers);
  expect([status, headers.get("Content-Type")]).toEqual([200, "application/atom+xml; charset=utf-8"]);
  expect(text).not.toContain("\u0001");
  const contents = [];
  readXml(text, { content: (element) => contents.push(element.text) });
  expect(textContent(parseDocument(contents[0]))).toContain("<script>alert(1)</script>");
  const { items } = parseFeed(text);
  expect(items.map(({ title }) => title)).toEqual(["River guidance 0", expect.stringMatching(/and 2 more pages$/)]);
  for (const { link } of items) expect((await ann.get(link)).status).toBe(200);
  await world.days(1);
  expect(parseFeed((await reader.get(hers)).text).items.map(({ id }) => id)).toEqual(items.map(({ id }) => id));

  expect((await ann.post(`/collections/${id}/changes/following/revoke`, { feedId: ours.id })).status).toBe(404);
  expect((await reader.get(ours.url)).status).toBe(200);
  await call("revokeChangeFeed", { id, feedId: ours.id });
  await call("removeMember", { id, email: "ann@example.org" });
  for (const url of [ours.url, hers, `${hers}x`]) expect((await reader.get(url)).status).toBe(404);
});

test("the API, the screen and the feed all say when the list is not yet whole", async () => {
  const world = await watched(1, (_, day) => ({
    main: `<p>Salmon were counted at ${"the weir and ".repeat(day)}sea.</p>`,
  }));
  const { id, call, home } = world;
  await world.days(4);
  const [{ url }, reader] = [await call("createChangeFeed", { id }), await world.signIn()];
  await call("updateCollection", { id, terms: ["weir"] });
  // Each day's changes take so long to search that a request gets through only one.
  const getMany = home.table.getMany.bind(home.table);
  vi.spyOn(home.table, "getMany").mockImplementation((...given) => {
    home.clock.advance(6000);
    return getMany(...given);
  });
  expect((await call("listChanges", { id })).isUpToDate).toBe(false);
  for (const path of [url, `/collections/${id}/changes`])
    expect((await reader.get(path)).text).toContain("not yet whole");
  expect((await reader.get(url)).text).not.toContain("not yet whole");
  expect(await world.list({ term: "weir" })).toHaveLength(4);
});

test("a viewer reads the list, and has no way to mark it", async () => {
  const world = await changed();
  await world.call("setMember", { id: world.id, email: "ann@example.org", role: "viewer" });
  const ann = await world.signIn("ann@example.org");
  const path = `/collections/${world.id}/changes`;
  const tab = await openTab(ann, path);
  expect([tab.text.includes("Lost “equity”"), tab.has("Seen"), tab.has("Excel")]).toEqual([true, false, true]);
  expect((await ann.post(`${path}/marks`, { ids: (await world.list())[0].id, seen: "true" })).status).toBe(403);
  expect((await openTab(ann, `${path}?since=yesterday`)).text).toContain("must be an ISO 8601 date");
});

test("the commands set terms, list, mark and save the changes", async () => {
  const paths = [0, 1, 2].map((number) => `/guidance/${number}`);
  const routesOn = (day) =>
    Object.fromEntries(paths.map((path, number) => [path, guidance(number, pageAt(number, day))]));
  const site = await startSite(routesOn(0));
  const cli = testCli();
  await cli.run("add", "guides", ...paths.map((path) => site.origin + path));
  await cli.run("run");
  Object.assign(site.routes, routesOn(2));
  await cli.run("run", "guides", "--all");
  expect((await cli.run("set", "guides", "--term", "equity", "--term", "bank holidays")).rows).toMatchObject([
    { terms: ["equity", "bank holidays"] },
  ]);
  expect((await cli.run("set", "guides", "--term", "!!")).stderr).toContain("must have a letter or a digit");

  const { rows } = await cli.run("changes", "guides");
  expect(rows).toMatchObject([
    { url: site.origin + paths[0], termsLost: ["equity"], termsGained: [], linksRemoved: [] },
    ...Array(3).fill({ termsGained: ["bank holidays"], group: rows[1].group }),
  ]);
  expect((await cli.text("changes", "guides")).stdout.match(/Gained/g)).toHaveLength(1);
  expect((await cli.run("changes", "guides", "--since", "2999-01-01")).rows).toEqual([]);
  expect((await cli.run("changes", "guides", "--since", "soon")).status).toBe(2);

  await cli.run("mark", "guides", rows[0].id, "--incident", "--note", "Asked them");
  expect((await cli.run("incidents")).rows).toMatchObject([{ problem: "changed" }]);
  expect((await cli.run("changes", "guides", "--state", "unseen")).rows).toHaveLength(3);

  const [csv, xlsx] = ["week.csv", "week.xlsx"].map((name) => join(cli.dir, name));
  for (const file of [csv, xlsx]) await cli.run("changes", "guides", "--output", file);
  const table = readTable(readFileSync(csv, "utf8"), ",").map(({ cells }) => cells);
  expect(table).toHaveLength(5);
  expect(table[1]).toEqual(expect.arrayContaining(["Asked them", expect.stringMatching(/^'=1\+1/)]));
  expect(strFromU8(unzipSync(readFileSync(xlsx))["xl/worksheets/sheet1.xml"])).toContain("Asked them");
});
