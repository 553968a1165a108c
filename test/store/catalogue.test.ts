import { expect, onTestFinished, test } from "vitest";
import { sweep } from "../../lib/pipeline/sweep.ts";
import { collect } from "../../lib/ports/many.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { readEdition } from "../../lib/store/catalogue/edition.ts";
import { entriesFromRows } from "../../lib/store/catalogue/from-rows.ts";
import {
  FOLD_STEP,
  noteLink,
  notePageTitle,
  noteStatus,
  notesPks,
  pendingNotes,
} from "../../lib/store/catalogue/notes.ts";
import { batchesOf, countLinks, linksOf, totalsOf } from "../../lib/store/catalogue/read.ts";
import { REBUILD_STEP, startRebuild } from "../../lib/store/catalogue/rebuild.ts";
import { linesMatching, matches, termsOf } from "../../lib/store/catalogue/search.ts";
import { readManifest } from "../../lib/store/catalogue/segments.ts";
import { updateCatalogue, updateSteps } from "../../lib/store/catalogue/update.ts";
import { healthDays, healthDaysOf } from "../../lib/store/health.ts";
import { addLinks, editLink } from "../../lib/store/links.ts";
import { linkRecords } from "../../lib/store/records/link.ts";
import { removeLink } from "../../lib/store/removal.ts";
import { markUnvisited } from "../../lib/store/unvisited.ts";
import { testHome } from "../support/home.ts";
import { GONE, guide } from "../support/pages.ts";

const urlOf = (n) => `https://site${n % 7}.example/${String(n).padStart(5, "0")}`;
const filesOf = async (home, id) => (await home.blobs.list(`collections/${id}/catalogue/`)).items;
const plain = (value) => JSON.parse(JSON.stringify(value));

/** More than 1,500 links take several segments. */
async function collectionOf(size) {
  const world = testHome();
  const { id } = await world.collect([]);
  const entries = range(size).map((n) => ({ url: urlOf(n), cited: urlOf(n), where: "" }));
  const ids = (await addLinks(world.home, id, entries)).map((link) => link.id);
  return { ...world, id, ids, all: () => collect(linksOf(world.home, id)) };
}

/** Counts the calls to one of a port's methods. */
function counting(home, port, method) {
  const calls = [];
  const counted = (...args) => calls.push(args[0]) && home[port][method](...args);
  return { calls, home: { ...home, [port]: { ...home[port], [method]: counted } } };
}

test("after any edits and folds, the lists and totals are what the rows say", async () => {
  const { home, id, ids, all, call } = await collectionOf(3200);
  const random = seededRandom(1);
  const pick = (size) => Math.floor(random() * size);
  const edit = (link, change) => editLink(home, link, (link) => ({ ...link, ...change }));
  let moves = 0;
  const EDITS = [
    (link) => edit(link, { title: `Été ${pick(3)}` }),
    (link) => edit(link, { paused: random() < 0.5 || undefined }),
    (link) => edit(link, { url: `https://site${pick(9)}.example/moved-${moves++}` }),
    (link) => markUnvisited(home, link, "disallowed"),
  ];
  for (const round of range(6)) {
    await removeLink(home, ids.shift());
    // The same few links are edited again and again, so that some move twice between folds.
    for (const _ of range(60)) await EDITS[pick(EDITS.length)](ids[pick(20)]);
    if (round % 2) await updateCatalogue(home, id);

    const expected = (await entriesFromRows(home.table, id, ids)).sort((a, b) => (a.url < b.url ? -1 : 1));
    expect(JSON.stringify(await all())).toBe(JSON.stringify(expected));
    const unchecked = expected.filter(({ paused, standing }) => !paused && standing).length;
    expect(await totalsOf(home, id)).toMatchObject({
      paused: expected.filter(({ paused }) => paused).length,
      unchecked,
    });
    expect(await countLinks(home, id, { q: "ete" })).toBe(expected.filter(({ title }) => title).length);
    const hosts = (await call("listHosts", { id, health: "unchecked" })).items;
    expect(hosts.reduce((sum, { links }) => sum + links, 0)).toBe(unchecked);
  }
});

test("two folds at once change nothing that a reader sees, and leave no notes", async () => {
  const { home, id, all } = await collectionOf(150);
  const before = await all();
  await Promise.all([updateCatalogue(home, id), updateCatalogue({ ...home, table: { ...home.table } }, id)]);
  expect((await pendingNotes(home.table, notesPks(id))).notes).toEqual([]);
  expect(plain(await all())).toEqual(plain(before));
});

test("each step of a long fold rewrites only the segments of its own addresses", async () => {
  const { home: plainHome, id, ids, all } = await collectionOf(4600);
  await updateCatalogue(plainHome, id);
  const { manifests } = await readEdition(plainHome, id);
  expect(await readManifest(plainHome.blobs, manifests.links)).toHaveLength(4);
  const links = await linkRecords.getMany(
    plainHome.table,
    ids.map((id) => ({ id })),
  );
  await plainHome.table.putMany(links.map((link) => notePageTitle(link, "Seen").put));
  const usual = { ...FOLD_STEP };
  onTestFinished(() => void Object.assign(FOLD_STEP, usual));
  FOLD_STEP.notesOfAShard = 100;

  const { home, calls } = counting(plainHome, "blobs", "put");
  const steps = await collect(updateSteps(home, id));
  // A step writes a manifest, and one segment or two neighbours.
  expect(calls.length).toBeLessThanOrEqual(3 * steps.length);
  expect((await all()).filter(({ pageTitle }) => pageTitle === "Seen")).toHaveLength(4600);
});

test("an edit made during a fold is kept", async () => {
  const { home, call, id, ids, all } = await collectionOf(150);
  const put = async (...args) => {
    await call("updateResource", { id: ids[0], title: "Edited meanwhile" });
    return home.blobs.put(...args);
  };
  await updateCatalogue({ ...home, blobs: { ...home.blobs, put } }, id);
  expect((await all())[0].title).toBe("Edited meanwhile");
});

test("totals read no segment, a page reads one, and a reader leaves no pile of notes for the next", async () => {
  const { home: plainHome, id } = await collectionOf(3200);
  await countLinks(plainHome, id);
  expect((await pendingNotes(plainHome.table, notesPks(id))).notes).toEqual([]);
  const { home, calls } = counting(plainHome, "blobs", "get");
  expect((await totalsOf(home, id)).waiting).toBe(3200);
  expect(calls).toHaveLength(0);
  await linksOf(home, id).next();
  expect(calls).toHaveLength(1);
});

test("a long read goes on when its files are replaced, and a job goes on from its checkpoint", async () => {
  const { home, id, ids, all } = await collectionOf(3200);
  const urls = (await all()).map(({ url }) => url);
  const reading = linksOf(home, id);
  const first = (await reading.next()).value;
  for (const link of ids.slice(0, 7)) await editLink(home, link, (link) => ({ ...link, title: "New" }));
  await updateCatalogue(home, id);
  expect([first, ...(await collect(reading))].map(({ url }) => url)).toEqual(urls);

  const [{ last }] = await collect(batchesOf(home, id, 2000));
  // Format 1 kept a bare address in a checkpoint.
  for (const after of [last, urls[1999]]) {
    const [rest] = await collect(batchesOf(home, id, 2000, { after }));
    expect(rest.some.map(({ url }) => url)).toEqual(urls.slice(2000));
    expect(rest.progress).toEqual({ done: 3200, total: 3200 });
  }
});

const DAMAGES = {
  "cut short": async ({ blobs }, file) => blobs.put(file, (await blobs.get(file)).slice(0, 20)),
  "changed in one bit": async ({ blobs }, file) =>
    blobs.put(
      file,
      (await blobs.get(file)).map((byte, at) => byte ^ Number(at === 30)),
    ),
  missing: ({ blobs }, file) => blobs.deleteMany([file]),
};

test.each(Object.keys(DAMAGES))("files that are %s are rebuilt, and every answer is the same", async (kind) => {
  const { home, id, call, pages, pass } = await collectionOf(110);
  for (const n of range(110)) pages.set(urlOf(n), n % 20 ? guide(1) : GONE);
  await pass(96);
  const answers = async () => [
    (await call("listIncidents", {})).items,
    await call("listResources", { id, limit: 200 }),
    await call("listResources", { id, q: "site3" }),
  ];
  const before = await answers();
  expect(before[0]).toHaveLength(6);
  const files = await filesOf(home, id);
  for (const file of files) await DAMAGES[kind](home, file);
  expect(await answers()).toEqual(before);
  expect((await filesOf(home, id)).filter((file) => files.includes(file))).toEqual([]);
});

test("a catalogue whose row is lost is rebuilt", async () => {
  const { home, id, all } = await collectionOf(150);
  await updateCatalogue(home, id);
  const before = await all();
  await home.table.delete({ pk: `c#${id}`, sk: "catalogue" });
  expect(await all()).toEqual(before);
});

test("sweeps that each have time for one collection reach them all", async () => {
  const { home, collect: make } = testHome();
  const ids = [];
  for (const name of ["Atlases", "Maps", "Zines"]) ids.push((await make([urlOf(1)], name)).id);
  const put = async (row, guard) => {
    if (row.sk.startsWith("health#")) home.clock.advance(1000);
    return home.table.put(row, guard);
  };
  for (const _ of ids)
    await sweep({ ...home, table: { ...home.table, put } }, { final: true, deadlineMs: home.clock.nowMs() + 500 });
  for (const id of ids) expect((await healthDays.query(home.table, healthDaysOf(id))).items).toHaveLength(1);
});

test("no partition takes more than a third of an import's writes", async () => {
  const world = testHome();
  const { id } = await world.collect([]);
  const { home, calls } = counting(world.home, "table", "transact");
  await addLinks(
    home,
    id,
    range(1000).map((n) => ({ url: urlOf(n), cited: urlOf(n), where: "" })),
  );
  const writes = new Map();
  for (const { put } of calls.flat()) if (put) writes.set(put.pk, (writes.get(put.pk) ?? 0) + 1);
  expect(Math.max(...writes.values())).toBeLessThan(340);
});

test("a request that can neither read nor fold all the notes gets the last totals, unless links would be missing", async () => {
  const { home, id, ids } = await collectionOf(2100);
  await updateCatalogue(home, id);
  // No note is folded in during a rebuild.
  await startRebuild(home, await readEdition(home, id));
  await updateCatalogue(home, id, 0);
  const link = { id: ids[0], collectionId: id, url: urlOf(0) };
  const [status, added] = [noteStatus(link, { condition: "ok" }).put, noteLink(undefined, link).put];
  await home.table.putMany(range(5000).map((n) => ({ ...status, sk: `z${n}#standing` })));
  const request = { ...home, isInRequest: true };
  expect(await totalsOf(request, id)).toMatchObject({ waiting: 2100 });
  await home.table.put(added);
  await expect(totalsOf(request, id)).rejects.toThrow(/being rebuilt: 2,000 links/);
});

test("a rebuild in many steps gives the same lists, with edits made meanwhile, and leaves only its own files", async () => {
  const { home, id, ids, all } = await collectionOf(3700);
  const usual = { ...REBUILD_STEP };
  onTestFinished(() => void Object.assign(REBUILD_STEP, usual));
  Object.assign(REBUILD_STEP, { firstLinks: 50, links: 230, segments: 1 });
  for (const link of ids.slice(0, 40)) await markUnvisited(home, link, "disallowed");
  await updateCatalogue(home, id);
  await startRebuild(home, await readEdition(home, id));

  const [stacks, moved] = [[], ids.slice(20)];
  for await (const _ of updateSteps(home, id)) {
    const { rebuild } = await readEdition(home, id);
    if (!rebuild) continue;
    stacks.push(rebuild.runs.map(({ level }) => level).join(""));
    await editLink(home, moved.shift(), (link) => ({ ...link, url: `https://moved.example/${stacks.length}` }));
  }
  // Only runs of one size are merged, which is what keeps the work from growing with the square of the links.
  expect(stacks.slice(0, 8)).toEqual(["0", "0", "00", "1", "10", "100", "11", "2"]);
  const expected = (await entriesFromRows(home.table, id, ids)).sort((a, b) => (a.url < b.url ? -1 : 1));
  expect(JSON.stringify(await all())).toBe(JSON.stringify(expected));
  expect((await totalsOf(home, id)).unchecked).toBe(40);
  const { manifests } = await readEdition(home, id);
  const named = Object.values(manifests);
  const segments = await Promise.all(named.map((manifest) => readManifest(home.blobs, manifest)));
  expect(await filesOf(home, id)).toEqual([...named, ...segments.flat().map(({ blob }) => blob)].sort());
});

test.each(["a", "b a", "ab", "c a b", "t", "z"])("leaping through a text finds the lines that have %j", (q) => {
  const random = seededRandom(2);
  const lines = range(200).map(
    () =>
      `${range(4)
        .map(() => "abc "[Math.floor(random() * 4)])
        .join("")}\tt"a"\tok`,
  );
  for (const terms of [termsOf({ q }), termsOf({ q, tag: "a" })])
    expect(linesMatching(terms, lines.join("\n"))).toEqual(lines.filter((line) => matches(terms, line)));
});
