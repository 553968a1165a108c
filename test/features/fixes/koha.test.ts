import { expect, test } from "vitest";
import { callAs } from "../../../lib/app/registry.ts";
import { DAY_MS, MINUTE_MS } from "../../../lib/ports/clock.ts";
import { StoreUnavailableError } from "../../../lib/ports/errors.ts";
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import { testHome } from "../../support/home.ts";
import { kohaRecord, startKoha, withoutStamp } from "../../support/koha.ts";
import { testPorts } from "../../support/ports.ts";
import { redirect, startSite } from "../../support/server.ts";
import { outcomesOf, startMovedSite } from "./support.ts";

const IDS = [1, 2, 3];

async function catalogue({ ports = testPorts(), as = "key", format = "report" } = {}) {
  const site = await startMovedSite();
  const recordsWith = (url) =>
    Object.fromEntries(IDS.map((n) => [n, kohaRecord(n, `Tides é ${n}`, url, `${site.old(0)}0`)]));
  const [old, moved] = [`${site.old(0)}?a=1&b=2`, `${site.moved(0)}?c=3&d=4`];
  const koha = await startKoha(recordsWith(old));
  const world = testHome({ loopback: true, ports });
  const { call, runJobs } = world;
  const { id } = await call("createCollection", { name: "Catalogue" });
  const text =
    format === "report"
      ? `biblionumber,title,url\n${IDS.map((n) => `${n},Tides ${n},${old}`).join("\n")}`
      : `<collection>${Object.values(koha.records)
          .join("")
          .replace(/<\?xml.*/g, "")}</collection>`;
  await call("startImport", { id, text, source: "koha export" });
  await runJobs();
  const link = (await call("listResources", { id })).items.find(({ url }) => url === old);
  await call("updateResource", { id: link.id, url: moved });
  const connect = (given = {}) =>
    call("connectSource", {
      id,
      source: "koha",
      url: `${koha.origin}/cgi-bin/koha/mainpage.pl`,
      user: koha[as].user,
      password: koha[as].secret,
      ...given,
    });
  await connect();

  async function finish(job) {
    await runJobs();
    return {
      ...(await call("getJob", { id: job.id })),
      rows: await collect(everyItem((cursor) => call("listJobRows", { id: job.id, cursor }))),
    };
  }
  const mendedIn = (...ids) => {
    const [before, after] = [recordsWith(old), recordsWith(moved)];
    expect(Object.values(koha.records).map(withoutStamp)).toEqual(
      IDS.map((n) => withoutStamp((ids.includes(n) ? after : before)[n])),
    );
  };
  const states = async () =>
    (await call("listCitations", { id })).items
      .filter(({ url }) => url === moved)
      .map(({ recordId, state }) => `${recordId} ${state}`)
      .sort();
  return {
    ...{ ...world, id, site, koha, connect, finish, mendedIn, states },
    fix: async (input = {}) => finish(await call("startFix", { id, ...input })),
    undo: async (input = {}) => finish(await call("undoFix", { id, ...input })),
  };
}

test.each([
  { as: "key", format: "report" },
  { as: "staff", format: "marc" },
])("records from a $format are mended and put back, signed in with the $as credential", async (options) => {
  const { fix, undo, mendedIn, states } = await catalogue(options);
  const preview = await fix({ dryRun: true });
  mendedIn();
  expect(outcomesOf(await fix({ preview: preview.id }))).toEqual(["1 fixed", "2 fixed", "3 fixed"]);
  mendedIn(...IDS);
  expect(await states()).toEqual(["1 current", "2 current", "3 current"]);
  await undo();
  mendedIn();
  expect(await states()).toEqual(["1 to-fix", "2 to-fix", "3 to-fix"]);
});

test("a record that is edited after the preview is skipped, and asking twice writes once", async () => {
  const { koha, fix, undo } = await catalogue();
  const { id: preview } = await fix({ dryRun: true });
  koha.records[2] = koha.records[2].replace("Tides", "Currents");
  const first = await fix({ preview });
  expect(outcomesOf(first)).toEqual(["1 fixed", "2 skipped", "3 fixed"]);
  expect((await fix({ preview })).id).toBe(first.id);
  expect(koha.calls.filter((call) => call.startsWith("update"))).toEqual(["updateBiblio 1", "updateBiblio 3"]);
  await undo({ run: 1 });
  await expect(undo({ run: 1 })).rejects.toThrow("undone already");
  await expect(fix({ preview })).rejects.toThrow("and then undone");
});

test("a refusal halfway loses nothing: the next run does the rest, and each can be undone", async () => {
  const { koha, fix, undo, mendedIn } = await catalogue();
  koha.hooks.before = (name, id) => (name === "updateBiblio" && id === "2" ? 403 : undefined);
  expect(outcomesOf(await fix())).toEqual(["1 fixed", "2 failed", "3 fixed"]);
  koha.hooks.before = () => undefined;
  expect(outcomesOf(await fix())).toEqual(["2 fixed"]);
  expect(outcomesOf(await undo())).toEqual(["2 undone"]);
  koha.permissions.delete("edit_catalogue");
  expect(outcomesOf(await undo()).sort()).toEqual(["1 failed", "3 failed"]);
  koha.permissions.add("edit_catalogue");
  await undo();
  mendedIn();
});

test("a write whose answer is lost is undone too", async () => {
  const { koha, fix, undo, mendedIn } = await catalogue();
  koha.hooks.after = (name, id) => (name === "updateBiblio" && id === "2" ? 500 : undefined);
  expect(outcomesOf(await fix())).toEqual(["1 fixed", "2 failed", "3 fixed"]);
  mendedIn(...IDS);
  koha.hooks.after = () => undefined;
  await undo();
  mendedIn();
});

test("a record whose address an overlay rule protects is not called mended, nor put back", async () => {
  const { koha, fix, undo, mendedIn, states } = await catalogue();
  koha.hooks.overlay = (old, sent) => (old.includes("ocm92") ? old : sent);
  expect(outcomesOf(await fix())).toEqual(["1 fixed", "2 failed", "3 fixed"]);
  expect(await states()).toEqual(["1 current", "2 to-fix", "3 current"]);
  koha.hooks.overlay = (old, sent) => (old.includes("ocm93") ? old : sent);
  expect(outcomesOf(await undo()).sort()).toEqual(["1 undone", "3 failed"]);
  mendedIn(3);
  expect(await states()).toEqual(["1 to-fix", "2 to-fix", "3 current"]);
});

test("an undo that overtakes a write still puts that record back", async () => {
  const { koha, fix, call, id, mendedIn } = await catalogue();
  koha.hooks.before = async (name, record) => {
    if (name !== "updateBiblio" || record !== "2") return;
    koha.hooks.before = () => undefined;
    await call("undoFix", { id });
  };
  await fix();
  mendedIn();
});

test("whichever write to the store fails, the job finishes, and one undo puts everything back", async () => {
  for (let failAt = 1, writes = failAt; failAt <= writes; failAt += 2) {
    const ports = testPorts();
    let isArmed = false;
    writes = 0;
    const failing =
      (port, name) =>
      async (...args) => {
        if (isArmed && ++writes === failAt) throw new StoreUnavailableError("Throttled.");
        return port[name](...args);
      };
    const table = {
      ...ports.table,
      transact: failing(ports.table, "transact"),
      update: failing(ports.table, "update"),
    };
    const world = await catalogue({
      ports: { ...ports, table, blobs: { ...ports.blobs, put: failing(ports.blobs, "put") } },
    });
    const job = await world.call("startFix", { id: world.id });
    isArmed = true;
    await world.runJobs();
    ports.clock.advance(MINUTE_MS);
    expect(outcomesOf(await world.finish(job)), `write ${failAt}`).toEqual(["1 fixed", "2 fixed", "3 fixed"]);
    isArmed = false;
    world.mendedIn(...IDS);
    expect(await world.states()).toEqual(["1 current", "2 current", "3 current"]);
    await world.undo();
    world.mendedIn();
    expect(await world.states()).toEqual(["1 to-fix", "2 to-fix", "3 to-fix"]);
  }
});

test("a credential that has been revoked is tried once", async () => {
  const { koha, fix } = await catalogue({ as: "staff" });
  koha.hooks.before = () => 401;
  koha.calls.length = 0;
  expect(outcomesOf(await fix())).toEqual(["1 failed", "2 failed", "3 failed"]);
  expect(koha.calls).toEqual(["getBiblio 1"]);
});

test("a credential is kept only if it works, and follows no redirect", async () => {
  const { koha, connect, fix } = await catalogue();
  await expect(connect({ password: "wrong" })).rejects.toThrow("did not accept");
  await expect(connect({ user: koha.staff.user, password: "wrong" })).rejects.toThrow("did not accept");
  const stranger = await startSite();
  const moved = await startSite({ "*": redirect(`${stranger.origin}/api/v1/biblios`, 307) });
  await expect(connect({ url: moved.origin })).rejects.toThrow("does not follow a redirect");
  await expect(connect({ url: moved.origin, user: koha.staff.user })).rejects.toThrow("does not follow a redirect");
  expect(stranger.requests).toEqual([]);
  expect((await fix()).result.fixed).toBe(3);
});

test("a viewer can start nothing, and a disconnected catalogue is mended by hand", async () => {
  const { home, id, call, fix } = await catalogue();
  const asViewer = callAs({ home, actor: { id: "v", name: "Vi", roles: { [id]: "viewer" } } });
  for (const name of ["startFix", "undoFix", "listConnections", "connectSource"])
    await expect(asViewer(name, { id })).rejects.toMatchObject({ kind: "forbidden" });
  await call("disconnectSource", { id, source: "koha" });
  expect(outcomesOf(await fix())).toEqual(["1 by-hand", "2 by-hand", "3 by-hand"]);
});

test("a preview expires, an old journal is forgotten, and a deleted collection leaves neither journal nor credential", async () => {
  const { home, id, koha, call, fix, undo, runJobs } = await catalogue();
  const { id: preview } = await fix({ dryRun: true });
  home.clock.advance(DAY_MS);
  await expect(fix({ preview })).rejects.toThrow("more than a day old");
  await fix();
  await undo();
  home.clock.advance(91 * DAY_MS);
  await fix();
  expect((await call("listFixes", { id })).items.map(({ number }) => number)).toEqual([2]);
  const journal = async () => (await home.blobs.list(`collections/${id}/fixes/`)).items;
  expect(await journal()).toHaveLength(3);
  await call("deleteCollection", { id });
  await runJobs();
  expect(await journal()).toEqual([]);
  expect(JSON.stringify(await collect(everyItem((cursor) => home.table.scan(cursor))))).not.toContain(koha.key.secret);
});
