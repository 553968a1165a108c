import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { exportKey } from "../../../lib/app/exports/job.ts";
import { runJob } from "../../../lib/app/jobs/run.ts";
import { changedRegions } from "../../../lib/features/evidence/pictures.ts";
import { readPage } from "../../../lib/page/read.ts";
import { HOUR_MS } from "../../../lib/ports/clock.ts";
import { collect } from "../../../lib/ports/many.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { visits, visitsOf } from "../../../lib/store/records/visit.ts";
import { copyKey, storeSnapshot } from "../../../lib/store/snapshots.ts";
import { FetchFailure } from "../../../lib/web/wire/transport.ts";
import { testCli } from "../../support/cli.ts";
import { testConsole } from "../../support/console.ts";
import { html, redirect, reply, startSite } from "../../support/server.ts";
import { guidance } from "../changes/site.ts";
import { openWacz, sha256 } from "./wacz.ts";

const URL = "https://agency.example/guidance";
const version = (words, second = 0) =>
  guidance(1, { main: `<p>${words}</p>`, foot: `<p>Server time: 9:41:0${second}</p>` });
const [OPEN, SHUT] = [version("The weir is open to canoes."), version("The weir is shut to canoes.")];
const GONE = { status: 404, body: html("Not found", "<p>We have no such page.</p>") };
const sent = (body, headers = {}) => ({ body, headers: { "content-type": "text/html", ...headers } });

async function watching(url = URL, options = {}) {
  const world = testConsole(options);
  const { id, ids } = await world.collect([url]);
  async function fileOf(name, input) {
    const job = await world.call(name, input);
    await world.runJobs();
    expect(await world.call("getJob", { id: job.id })).toMatchObject({ state: "done" });
    return Buffer.from(await world.home.blobs.get(exportKey(job.id)));
  }
  return {
    ...world,
    id,
    link: ids[0],
    fileOf,
    wacz: async (name = "exportEvidence", input = { id }) => openWacz(await fileOf(name, input)),
    history: () => collect(visits.all(world.home.table, visitsOf(ids[0]))),
    ids: async () => (await world.call("listVisits", { id: ids[0] })).items.map((visit) => visit.id).reverse(),
    blobs: async () => (await world.home.blobs.list("resources/")).items,
    async visit(...answers) {
      for (const answer of answers) {
        world.pages.set(url, answer);
        world.home.clock.advance(24 * HOUR_MS);
        await world.run({ all: true });
      }
    },
  };
}

test("every version is there as it was served, also one to which the page came back", async () => {
  const world = await watching();
  const again = version("The weir is open to canoes.", 2);
  await world.visit(
    sent(OPEN, { server: "first" }),
    OPEN,
    version("The weir is open to canoes.", 1),
    SHUT,
    sent(again, { server: "last", etag: "e" }),
    { status: 304, body: "" },
  );
  const { ofType, pages, accounts } = await world.wacz();
  const [responses, history] = [ofType("response"), await world.history()];
  expect(responses.map(({ text, digest }) => [text, digest])).toEqual(
    [OPEN, SHUT, again].map((body) => [body, `sha256:${sha256(body)}`]),
  );
  expect(responses.map(({ headers }) => headers.server)).toEqual(["first", undefined, "last"]);
  for (const [at, visit] of [0, 3, 4].entries())
    expect(Date.parse(history[visit].time) - Date.parse(responses[at].date)).toSatisfy((ms) => ms >= 0 && ms < 10_000);
  expect(
    ofType("revisit").map(({ fields, digest }) => [
      fields["WARC-Profile"].split(/[:/]/).at(-1),
      digest,
      fields["WARC-Refers-To-Date"],
    ]),
  ).toEqual([
    ["identical-payload-digest", responses[0].digest, responses[0].date],
    ["same-content", null, responses[0].date],
    ["server-not-modified", null, responses[2].date],
  ]);
  expect([pages.length, accounts.length, (await world.blobs()).length]).toEqual([3, 6, 3]);
});

test("an error's page is kept once for a run of them, and a note stands for an answer that never came", async () => {
  const world = await watching();
  const timeout = new FetchFailure("timeout", "The server did not answer in time.");
  await world.visit(
    OPEN,
    GONE,
    { ...GONE, body: `${GONE.body} ` },
    { status: 500, body: "Database error" },
    timeout,
    timeout,
  );
  const { ofType, pages, accounts } = await world.wacz("exportResourceEvidence", { id: world.link });
  expect(ofType("response").map(({ status, text }) => [status, text])).toEqual([
    [200, OPEN],
    [404, GONE.body],
    [500, "Database error"],
  ]);
  expect(ofType("revisit").map(({ fields }) => fields["WARC-Profile"])).toEqual(["urn:linkdrift:revisit:same-status"]);
  expect(ofType("resource")).toMatchObject([
    { url: expect.stringMatching(/^urn:linkdrift:visit:/), text: expect.stringContaining("did not answer in time") },
  ]);
  expect(pages.at(-1).title).toBe(`No page came: ${URL}`);
  expect(accounts.slice(-2).map(({ failure, status }) => [failure.kind, status])).toEqual([
    ["timeout", undefined],
    ["timeout", undefined],
  ]);
});

test("an incident's evidence runs from the last good visit to its end", async () => {
  const world = await watching();
  await world.visit(SHUT, OPEN, GONE, GONE, GONE, GONE);
  const [{ id }] = (await world.call("listIncidents", {})).items;
  const { accounts } = await world.wacz("exportIncidentEvidence", { id });
  expect(accounts.map(({ status }) => status)).toEqual([200, 404, 404, 404, 404]);
  expect(String(await world.fileOf("exportIncidentEvidence", { id, format: "html" }))).toContain(
    "<ins>We have no such page.</ins>",
  );
});

test("a snapshot from before headers were kept gets none that it lacks, and says so", async () => {
  const world = await watching();
  await world.visit(sent(OPEN, { server: "forgotten", etag: "e" }));
  const old = { ...(await world.history())[0], copy: undefined };
  await world.home.table.put(visits.toRow(old));
  await storeSnapshot(world.home.blobs, old, await readPage(Buffer.from(OPEN), { url: URL }), Buffer.from(OPEN));
  const [response] = (await world.wacz()).ofType("response");
  expect(response).toMatchObject({
    text: OPEN,
    date: old.time,
    fields: { "Linkdrift-Note": expect.stringContaining("were not kept") },
  });
  expect(response.headers).toEqual({ "content-type": "text/html", etag: "e", "content-length": `${OPEN.length}` });

  await world.home.table.put(visits.toRow({ ...old, bodyHash: "0".repeat(32) }));
  const { ofType } = await world.wacz();
  expect([ofType("response").length, ofType("resource")[0].digest]).toEqual([0, null]);
});

test("no cookie or credential is stored, and a masked body is not given out as the original", async () => {
  const url = `${URL}?api_key=Zx81kPq0Lm`;
  const world = await watching(url);
  const headers = { "x-csrf-token": "T0ken", "x-echo": "Zx81kPq0Lm", "set-cookie": "id=C00kie", server: "weir" };
  await world.visit(sent(version("Your key is Zx81kPq0Lm."), headers), { status: 403, body: "Zx81kPq0Lm has expired" });
  const { records, ofType, pages, about } = await world.wacz("exportResourceEvidence", { id: world.link });
  const page = await world.fileOf("exportChangeEvidence", { id: (await world.ids())[1], format: "html" });
  expect(JSON.stringify([records, pages, about, String(page)])).not.toMatch(/Zx81kPq0Lm|T0ken|C00kie/);
  expect(ofType("response")[0]).toMatchObject({
    digest: null,
    headers: { server: "weir" },
    fields: { "Linkdrift-Note": expect.stringContaining("masked") },
  });
});

test("a host that forbids copies leaves none, of an error either", async () => {
  const world = await watching();
  await world.call("setHostRule", { host: "agency.example", keepNoCopies: true });
  await world.visit(OPEN, GONE);
  const { ofType, accounts } = await world.wacz();
  expect([ofType("response"), (await world.blobs()).filter((key) => !key.includes("outcomes"))]).toEqual([[], []]);
  expect(accounts[1].notes).toEqual(["The rule for this host forbids keeping copies."]);
});

test("a damaged copy is named, and the rest is exported", async () => {
  const world = await watching();
  await world.visit(OPEN, SHUT);
  await world.home.blobs.put(copyKey((await world.history())[0]), Buffer.of(1, 2));
  expect((await world.wacz()).ofType("response").map(({ text }) => text)).toEqual([SHUT]);
  expect((await world.call("listJobs", { id: world.id })).items[0].result).toMatchObject({ lost: 1, rows: 2 });
});

test("a long export is resumed after every part, and its index is merged into one order", async () => {
  const world = testConsole();
  const urls = range(90).map((at) => `https://${["www.b", "a", "z.a"][at % 3]}.example/${at}?z=1&a=2`);
  for (const url of urls) world.pages.set(url, { status: 410, body: url });
  const { id } = await world.collect(urls);
  await world.run();
  const { home } = world;
  const { query } = home.table;
  vi.spyOn(home.table, "query").mockImplementation((...given) => {
    home.clock.advance(5000);
    return query.apply(home.table, given);
  });
  let job = await world.call("exportEvidence", { id });
  while (!job.endedAt) {
    await runJob(home, job.id, { deadlineMs: 0 });
    job = await world.call("getJob", { id: job.id });
  }
  const { warcs, ofType } = await openWacz(await home.blobs.get(exportKey(job.id)));
  expect(warcs.length).toBeGreaterThan(16);
  expect(
    ofType("response")
      .map(({ text }) => text)
      .sort(),
  ).toEqual(urls.sort());
  expect((await home.blobs.list("scratch/exports/")).items).toEqual([exportKey(job.id)]);
});

test("a change as a page has the difference, both originals and their hashes, and fetched text stays text", async () => {
  const world = await watching();
  const hostile = version("The weir is &lt;script&gt;alert(1)&lt;/script&gt; to canoes.<script>alert(2)</script>");
  await world.visit(OPEN, sent(hostile, { server: "<img src=x onerror=alert(3)>" }));
  const [first, id] = await world.ids();
  const page = String(await world.fileOf("exportChangeEvidence", { id, format: "html" }));
  expect(page).toContain("<del>open</del>");
  expect(page).not.toMatch(/<script|<img|(src|href)="(?!data:)/);
  const inside = [...page.matchAll(/octet-stream;base64,([^"]+)/g)].map(([, text]) =>
    Buffer.from(text, "base64").toString(),
  );
  expect(inside).toEqual([OPEN, hostile]);
  for (const body of inside) expect(page).toContain(sha256(body));
  await expect(world.call("exportChangeEvidence", { id: first, format: "html" })).rejects.toThrow("No earlier version");
});

test.each([
  { type: "image/gif", bodies: ["GIF89a one", "GIF89a two"], says: "The two files differ" },
  { type: "text/csv", bodies: ["a,b\n1,2\n3,4\n", "a,b\n1,2\n"], says: "Removed 1 row: 1 row in place of 2." },
])("a change to a file of the type $type is not called the same text", async ({ type, bodies, says }) => {
  const world = await watching();
  await world.visit(...bodies.map((body) => sent(body, { "content-type": type })));
  const page = String(await world.fileOf("exportChangeEvidence", { id: (await world.ids())[1], format: "html" }));
  expect([page.includes(says), page.includes("is the same")]).toEqual([true, false]);
});

test("a snapshot's screen shows the hash, and says when the copy is of an earlier visit", async () => {
  const world = await watching();
  await world.visit(OPEN, version("The weir is open to canoes.", 1));
  const { text } = await (await world.signIn()).get(`/visits/${(await world.ids())[1]}/snapshot`);
  expect(text).toContain(sha256(OPEN));
  expect(text).toContain("its bytes may have differed");
});

const PICTURE = {
  outcome: "pictured",
  jpeg: Buffer.of(1),
  width: 1280,
  height: 800,
  isCropped: false,
  boxes: [],
  partsMissing: 0,
};

test("a version is pictured once, a failure is tried three times, and no verdict differs", async () => {
  const [plain, world] = [await watching(), await watching()];
  const picture = vi
    .spyOn(world.home.web, "picture")
    .mockResolvedValueOnce(PICTURE)
    .mockRejectedValueOnce(new Error("It crashed."));
  picture.mockResolvedValue({ outcome: "failed" });
  await world.call("setPictureKeeping", { id: world.id, enabled: true });
  for (const each of [plain, world]) await each.visit(OPEN, OPEN, SHUT, SHUT, SHUT, SHUT, SHUT, SHUT);
  expect(picture).toHaveBeenCalledTimes(5);
  expect(String(picture.mock.calls[0][1].fetched.body)).toBe(OPEN);
  const verdictsOf = async ({ history }) => (await history()).map(({ judged }) => judged);
  expect(await verdictsOf(world)).toEqual(await verdictsOf(plain));
  const ids = await world.ids();
  expect((await world.call("getPicture", { id: ids[1] })).picture.jpeg).toBe("AQ==");
  expect(await world.call("getPicture", { id: ids[7] })).toEqual({ reason: "The browser could not draw the page." });
});

test("no picture is taken of an address with a credential, or for a host that forbids copies", async () => {
  const [keyed, ruled] = [await watching(`${URL}?api_key=Zx81kPq0Lm`), await watching()];
  await ruled.call("setHostRule", { host: "agency.example", keepNoCopies: true });
  for (const world of [keyed, ruled]) {
    const picture = vi.spyOn(world.home.web, "picture");
    await world.call("setPictureKeeping", { id: world.id, enabled: true });
    await world.visit(OPEN);
    expect(picture).not.toHaveBeenCalled();
  }
});

test("pictures and error pages are thinned with their visits", async () => {
  const world = await watching(URL, { settings: { LINKDRIFT_KEEP_DAYS: "30" } });
  vi.spyOn(world.home.web, "picture").mockResolvedValue(PICTURE);
  await world.call("setPictureKeeping", { id: world.id, enabled: true });
  await world.visit(
    ...range(62).map((day) => (day === 5 ? { status: 500, body: "Oops" } : day < 12 && day % 2 ? SHUT : OPEN)),
  );
  const history = await world.history();
  expect(history.length).toBeLessThan(50);
  const needed = new Set(history.flatMap((visit) => [copyKey(visit), `${copyKey(visit)}.picture`]));
  expect(await world.blobs()).toEqual([...needed].sort());
});

test("what is only pushed down is not marked, and neighbouring changes are one region", () => {
  const pictureOf = (...digests) => ({
    ...PICTURE,
    boxes: digests.map((digest, at) => ({ digest, place: [10, 24 * at, 100, 20] })),
  });
  const [before, after] = [pictureOf("a", "b", "c"), pictureOf("x", "y", "a", "b", "a")];
  expect(changedRegions(after, before)).toEqual([
    [10, 0, 100, 44],
    [10, 96, 100, 20],
  ]);
  expect(changedRegions(before, after)).toEqual([[10, 48, 100, 20]]);
});

test("the commands save a collection, a change and an original, with the redirects of a real server", async () => {
  const site = await startSite({ "/old": redirect("/new", 301, { "set-cookie": "id=C00kie" }), "/new": reply(OPEN) });
  const [cli, url] = [testCli(), `${site.origin}/old`];
  const out = (name) => join(cli.dir, name);
  await cli.run("add", "guides", url);
  await cli.run("run");
  site.routes["/new"] = reply(SHUT);
  await cli.run("run", "--all");

  expect(await cli.run("export", "guides", out("all.wacz"))).toMatchObject({ status: 0, rows: [{ rows: 2 }] });
  const { ofType, pages, records } = await openWacz(readFileSync(out("all.wacz")));
  expect(ofType("response").map(({ status, headers }) => headers.location ?? status)).toEqual([
    "/new",
    200,
    "/new",
    200,
  ]);
  expect(pages.map((page) => page.url)).toEqual([url, url]);
  expect(JSON.stringify(records)).not.toContain("C00kie");

  await cli.run("export", "guides", out("change.html"), "--url", url);
  expect(readFileSync(out("change.html"), "utf8")).toContain("<ins>shut</ins>");
  expect((await cli.run("original", "guides", url, "--out", out("page"))).rows).toMatchObject([
    { sha256: sha256(SHUT) },
  ]);
  expect(readFileSync(out("page"), "utf8")).toBe(SHUT);
  expect((await cli.run("export", "guides", out("which.html"))).stderr).toContain("Say which change");
  expect((await cli.run("export", "guides", out("report.csv"), "--url", url)).stderr).toContain("--url is for");
  expect((await cli.run("pictures", "guides", "on")).rows).toEqual([{ pictures: "on" }]);
});
