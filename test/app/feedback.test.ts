import { describe, expect, test } from "vitest";
import { callAs } from "../../lib/app/registry.ts";
import { learnFromLabel } from "../../lib/pipeline/curation/feedback.ts";
import { opinionOn } from "../../lib/research/opinion.ts";
import { referenceModels } from "../../lib/research/record.ts";
import { parsePublicId, visits } from "../../lib/store/records/visit.ts";
import { loadPage } from "../../lib/store/snapshots.ts";
import { loadWatched } from "../../lib/store/watched.ts";
import { testHome } from "../support/home.ts";
import { newsOn, TAKEN_OVER } from "../support/news.ts";

const URL = "https://example.org/news";

/** A news page that has been watched for ten days. */
async function watching(detector = "default") {
  const world = testHome();
  const { id, ids } = await world.collect([URL]);
  await world.call("setDetector", { id, detector });
  const serve = (html: string, hours = 24) => {
    world.pages.set(URL, html);
    return world.pass(hours);
  };
  for (let day = 0; day < 10; day++) await serve(newsOn(day));
  return {
    ...world,
    id,
    resourceId: ids[0],
    serve,
    open: async () => (await world.call("listIncidents", {})).items,
    latest: async () => (await world.call("listVisits", { id: ids[0] })).items[0],
    learnt: () => world.call("getDetector", { id }),
  };
}

async function withIncident(detector?: string) {
  const world = await watching(detector);
  await world.serve(TAKEN_OVER, 48);
  const [incident] = await world.open();
  return { ...world, incident };
}

describe("labelling an incident", () => {
  test.each(["fine", "normal-change", "no-change"])("%s makes the page as it is the new normal", async (label) => {
    const { call, incident, open, serve, learnt } = await withIncident();
    expect((await call("labelIncident", { id: incident.id, label })).label).toMatchObject({
      label,
      by: "the operator",
    });
    expect(await serve(TAKEN_OVER)).toMatchObject([{ verdict: "no-change", alert: false }]);
    expect([await open(), (await learnt()).labels]).toEqual([[], 1]);
  });

  test.each(["problem", "topic-shift", "abnormal-content"])("%s confirms it", async (label) => {
    const { call, incident, open } = await withIncident();
    expect((await call("labelIncident", { id: incident.id, label })).label?.label).toBe(label);
    expect(await open()).toMatchObject([{ id: incident.id, state: "confirmed" }]);
  });

  test("undoing fine opens it again, with no second alert and nothing learnt", async () => {
    const { call, id, incident, open, serve, learnt } = await withIncident();
    await call("labelIncident", { id: incident.id, label: "fine" });
    await serve(TAKEN_OVER);
    expect((await call("unlabelIncident", { id: incident.id })).label).toBeUndefined();
    expect(await serve(TAKEN_OVER)).toMatchObject([{ verdict: "abnormal-content", alert: false }]);
    expect(await open()).toMatchObject([{ id: incident.id, state: "new" }]);
    expect(await learnt()).toEqual({ detector: "default", labels: 0, threshold: 1 });
    const { items } = await call("listActivity", { id });
    expect(items.filter(({ incidentId }) => incidentId).map(({ did }) => did)).toEqual([
      `took the label off the incident of ${URL}`,
      `labelled the incident of ${URL} fine`,
    ]);
  });

  test("a change of mind replaces the label", async () => {
    const { call, incident, open, learnt } = await withIncident();
    await call("labelIncident", { id: incident.id, label: "fine" });
    await call("labelIncident", { id: incident.id, label: "topic-shift" });
    expect([await open(), (await learnt()).labels]).toMatchObject([[{ state: "confirmed" }], 1]);
  });

  test("one that has recovered stays closed", async () => {
    const { call, incident, open, serve, learnt } = await withIncident();
    await serve(newsOn(10));
    await call("labelIncident", { id: incident.id, label: "problem" });
    expect([await open(), (await learnt()).labels]).toEqual([[], 1]);
    await call("unlabelIncident", { id: incident.id });
    expect([await open(), (await learnt()).labels]).toEqual([[], 0]);
  });

  test("a decision in the inbox teaches as a label does", async () => {
    const { call, incident, learnt } = await withIncident();
    await call("decideIncident", { id: incident.id, action: "problem" });
    expect((await learnt()).labels).toBe(1);
  });
});

describe("labelling a visit", () => {
  test("fine closes the incident that it shows, and taking that back opens it again", async () => {
    const { call, incident, open, latest } = await withIncident();
    const { id } = await latest();
    await call("labelVisit", { id, label: "fine" });
    expect(await open()).toEqual([]);
    await call("unlabelVisit", { id });
    expect(await open()).toMatchObject([{ id: incident.id, since: incident.since, state: "new" }]);
  });

  test("a near miss lowers the threshold that the judge is given, and taking the label off restores it", async () => {
    const { home, resourceId, latest } = await watching();
    const visit = await visits.get(home.table, parsePublicId((await latest()).id));
    const missed = { ...visit, judged: { ...visit.judged, score: 0.93 } };
    const threshold = async () => (await loadWatched(home.table, resourceId))?.rules.threshold;
    await learnFromLabel(home.table, { ...missed, label: { label: "problem", by: "a curator", at: visit.time } });
    expect(await threshold()).toBe(0.9);
    await learnFromLabel(home.table, missed);
    expect(await threshold()).toBe(1);
  });

  test.each([
    { name: "a change", page: newsOn(10), label: "problem", labels: 1 },
    { name: "the pace", page: newsOn(10), label: "too-fast", labels: 0 },
    { name: "a failure", page: { status: 500, body: "" }, label: "fine", labels: 0 },
  ])("a label on $name leaves $labels in the training set", async ({ page, label, labels }) => {
    const { call, serve, latest, learnt } = await watching();
    await serve(page);
    await call("labelVisit", { id: (await latest()).id, label });
    expect([(await latest()).label?.label, (await learnt()).labels]).toEqual([label, labels]);
  });

  test("is refused to a viewer, for an unknown label, and when there is nothing to undo", async () => {
    const { home, call, latest } = await watching();
    const { id } = await latest();
    const asViewer = callAs({ home, actor: { id: "v", name: "a viewer", role: "viewer" } });
    await expect(asViewer("labelVisit", { id, label: "fine" })).rejects.toMatchObject({ kind: "forbidden" });
    await expect(call("labelVisit", { id, label: "odd" })).rejects.toMatchObject({ kind: "invalid" });
    await expect(call("unlabelVisit", { id })).rejects.toThrow("nothing to undo");
  });
});

describe("a reference detector", () => {
  test("judges changes in the default's place, and is trained by a label on the confirming visit", async () => {
    const { call, incident, learnt } = await withIncident("constant-step");
    expect(incident.reasons.join()).toContain("The page strayed from its prediction");
    await call("labelIncident", { id: incident.id, label: "problem" });
    expect(await learnt()).toEqual({ detector: "constant-step", labels: 1 });
  });

  test("gives a visit that is analyzed twice the same opinion, and takes it in once", async () => {
    const { home, resourceId, latest } = await watching("particle");
    const visit = await visits.get(home.table, parsePublicId((await latest()).id));
    const { collection } = await loadWatched(home.table, resourceId);
    const model = await referenceModels.get(home.table, visit);
    const again = await opinionOn(home.table, collection, visit, await loadPage(home.blobs, visit));
    expect(again).toMatchObject({ score: visit.judged.advice.opinion.score });
    expect(await referenceModels.get(home.table, visit)).toEqual(model);
    expect(model?.versions).toHaveLength(10);
  });

  test("stores nothing unless it is chosen", async () => {
    const { home, resourceId } = await watching();
    expect(await referenceModels.get(home.table, { resourceId })).toBeUndefined();
  });
});
