// What socket.test.ts and the canary test send to each operation. An operation needs no entry if it succeeds with nothing but the `id` of
// the collection, link, visit, incident or job that its path starts with.
//
// A sample is given the world that the test has made, and answers with the operation's input. It may first
// prepare what it needs with `call`, which performs another operation, and `finished`, which waits for a job.

import { startKoha } from "../support/koha.ts";

const EMAIL = "ann@example.org";

async function subscribed({ call, collection, site }, path) {
  const { id } = await call("createSubscription", { id: collection, target: `${site.origin}/hook/${path}` });
  return { subscriptionId: id };
}

async function measured({ call, finished, collection }) {
  await finished(await call("measureProfile", { id: collection, archives: false, social: false }));
}

async function scanned({ call, finished, collection, site }) {
  await finished(await call("startScan", { id: collection, url: `${site.origin}/list.txt?scanned`, name: "Scanned" }));
  return { source: "Scanned" };
}

export const SAMPLES = {
  createCollection: () => ({ name: "Another" }),
  updateCollection: () => ({ description: "Guides for students" }),
  addResources: ({ site }) => ({ urls: [`${site.origin}/added`] }),
  changeResources: ({ link }) => ({ action: "check", ids: [link] }),
  updateResource: () => ({ notes: "Cited in week 2" }),
  async findParts({ call, link }) {
    const { passages } = await call("previewWatching", { id: link });
    return { passage: passages[0].text.slice(0, 20), near: 0 };
  },
  decideIncident: () => ({ action: "problem" }),
  decideIncidents: ({ incident }) => ({ ids: [incident], action: "problem" }),
  startIncidentBatch: ({ incident }) => ({ ids: [incident], action: "problem" }),
  startResourceBatch: ({ link }) => ({ action: "check", ids: [link] }),
  async undoBatch({ call, incident }) {
    return { id: (await call("decideIncidents", { ids: [incident], action: "snooze" })).batchId };
  },
  listBatchElsewhere: (world) => SAMPLES.undoBatch(world),
  repeatBatchElsewhere: (world) => SAMPLES.undoBatch(world),
  labelIncident: () => ({ label: "problem" }),
  async unlabelIncident({ call, incident }) {
    await call("labelIncident", { id: incident, label: "problem" });
  },
  async unlabelVisit({ call, visit }) {
    await call("labelVisit", { id: visit, label: "problem" });
  },
  labelVisit: () => ({ label: "problem" }),
  setDetector: async ({ call, collection }) => ({ detector: (await call("getDetector", { id: collection })).detector }),
  createSubscription: () => ({ target: EMAIL }),
  deleteSubscription: (world) => subscribed(world, "deleted"),
  testSubscription: (world) => subscribed(world, "tested"),
  async markChanges({ call, collection }) {
    const { items } = await call("listChanges", { id: collection });
    return { ids: [items[0].id], important: true, note: "Asked its author" };
  },
  revokeChangeFeed: async ({ call, collection }) => ({
    feedId: (await call("createChangeFeed", { id: collection })).id,
  }),
  createUpload: () => ({ sizeBytes: 10 }),
  followList: ({ site }) => ({ url: `${site.origin}/list.txt` }),
  unfollowList: ({ site }) => ({ url: `${site.origin}/list.txt` }),
  recognizeSource: ({ site }) => ({ url: `${site.origin}/list.txt` }),
  startScan: ({ site }) => ({ url: `${site.origin}/list.txt`, dryRun: true }),
  setLinkedFiles: () => ({ enabled: false }),
  getSource: scanned,
  rescanSource: scanned,
  updateSource: async (world) => ({ ...(await scanned(world)), everyHours: 24 }),
  deleteSource: scanned,
  startFix: () => ({ dryRun: true }),
  async connectSource() {
    const { origin, key } = await startKoha({}, "Can4ryKoha7q2x");
    return { source: "koha", url: origin, user: key.user, password: key.secret };
  },
  disconnectSource: () => ({ source: "koha" }),
  replaceList: () => ({ earlier: "list.csv", later: "list (1).csv", dryRun: true }),
  keepMarcRecords: () => ({ upload: "none", source: "records.mrc" }),
  startImport: ({ site }) => ({ text: `${site.origin}/imported` }),
  acceptMoves: ({ link }) => ({ ids: [link] }),
  rewriteResources: () => ({ find: "/added", replace: "/moved", dryRun: true }),
  setPictureKeeping: () => ({ enabled: true }),
  setPageSaving: () => ({ enabled: false }),
  decideSuggestions: ({ site }) => ({ action: "reject", urls: [`${site.origin}/suggested`] }),
  scorePages: ({ site }) => ({ urls: [`${site.origin}/guide`] }),
  setSchedule: () => ({ adaptive: true }),
  startBootstrap: () => ({ source: "wikipedia", query: "Tide" }),
  getProfile: measured,
  compareProfiles: measured,
  getProfileReport: measured,
  setOwnerAddresses: () => ({ owners: [{ name: "Ann", email: EMAIL }] }),
  importOwnerAddresses: () => ({ text: `Ann <${EMAIL}>` }),
  setOwnerDigests: () => ({ digest: "weekly" }),
  async renewWorklistLink({ call, collection }) {
    await call("setOwnerAddresses", { id: collection, owners: [{ name: "Ann", email: EMAIL }] });
    return { owner: "Ann" };
  },
  setReadersScript: () => ({ enabled: true }),
  async getReadersScriptFile({ call, finished, collection }) {
    await finished((await call("setReadersScript", { id: collection, enabled: true })).job);
  },
  async getReportFile({ call, finished, collection }) {
    await finished(await call("makeReport", { id: collection }));
  },
  setMember: () => ({ email: EMAIL, role: "viewer" }),
  removeMember: () => ({ email: EMAIL }),
  setPerson: () => ({ email: "bo@example.org", role: "viewer" }),
  removePerson: () => ({ email: "bo@example.org" }),
  createToken: () => ({ role: "viewer" }),
  revokeToken: async ({ call }) => ({ id: (await call("createToken", { role: "viewer" })).id }),
  setHostRule: () => ({ host: "example.org", statusOnly: true }),
};

/** The operations that need more than this world has, such as a trained topic, with the status of their refusal. */
export const REFUSED = {
  discardCollection: 409,
  startDiscovery: 409,
  undoFix: 409,
  startCanary: 409,
  scorePages: 409,
  decideSuggestions: 404,
  replaceElsewhere: 409,
  repeatBatchElsewhere: 409,
};

const NAMED_BY_PATH = {
  collections: "collection",
  resources: "link",
  visits: "visit",
  incidents: "incident",
  jobs: "job",
};

/** The id that the path of an operation or a screen starts with. */
export const idFor = (world, path) => world[NAMED_BY_PATH[path.match(/^\/(\w+)\/(\{id\}|:id)/)?.[1]]];

/** Reading comes first and deleting last, parts before their wholes, so that each operation finds what it is about. */
const turnOf = ({ method, path }) =>
  method === "GET" ? 0 : method !== "DELETE" ? 1 : path === "/collections/{id}" ? 4 : path.endsWith("{id}") ? 3 : 2;

export const inOrder = (operations) =>
  Object.keys(operations).sort((a, b) => turnOf(operations[a]) - turnOf(operations[b]));
