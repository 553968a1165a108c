// Makes the readers' script afresh from the links as they stand.
import { defineJob } from "../../../app/jobs/job.ts";
import { SCRATCH } from "../../../ports/blobs.ts";
import { iso } from "../../../ports/clock.ts";
import { guardPassed, RefusalError } from "../../../ports/errors.ts";
import { newId } from "../../../ports/ids.ts";
import { mapLimited } from "../../../ports/many.ts";
import { rowExists } from "../../../ports/table.ts";
import type { Home } from "../../../settings/home.ts";
import { range } from "../../../stats/descriptive.ts";
import { type LinkHistory, troubledLinks } from "../../../store/citations/mending.ts";
import { packJson, unpackJson } from "../../../store/packing.ts";
import { publishedKey, publishScript } from "../../../store/published.ts";
import { archivedCopiesOf } from "../../archives/index.ts";
import { MOST_HOSTS, publications, scriptOf, scriptWith } from "../publication.ts";
import { type AddressRule, type PublicHosts, rulesOf } from "../rules.ts";

async function rulesOfAll(home: Home, histories: readonly LinkHistory[], hosts: PublicHosts): Promise<AddressRule[]> {
  const copies = await archivedCopiesOf(
    home.table,
    histories.map(({ link }) => link),
  );
  return (
    await mapLimited(histories, 8, (history) => rulesOf(home, history, hosts, copies.get(history.link.id)))
  ).flat();
}

/** Answers with whether the script is still switched on. */
async function publish(
  { table, blobs, clock }: Home,
  collectionId: string,
  keys: readonly string[],
  privateHosts: readonly string[],
): Promise<boolean> {
  const { text, counts } = await scriptWith(async function* () {
    for (const key of keys) {
      const part = await blobs.get(key);
      if (!part) throw new RefusalError("conflict", "The script could not be finished, and will be made afresh.");
      yield await unpackJson<AddressRule[]>(part);
    }
  });
  await publishScript(blobs, scriptOf(collectionId), text);
  const set = { ...counts, privateHosts, publishedAt: iso(clock.nowMs()) };
  return guardPassed(table.update(publications.key({ collectionId }), { set }, rowExists));
}

async function privateAmong(hosts: PublicHosts): Promise<string[]> {
  const found: string[] = [];
  for (const [host, isPublic] of hosts) if (!(await isPublic)) found.push(host);
  return found.slice(0, MOST_HOSTS);
}

/** The rules that have been found so far wait in so many `parts`, in a folder of this run's own. */
type Reached = Readonly<{ run: string; parts: number; after?: string; privateHosts?: readonly string[] }>;

export const readersScriptJob = defineJob<{ collectionId: string }, Reached>({
  kind: "readers-script",
  async *run(home, { id, input: { collectionId }, checkpoint }) {
    const { table, blobs } = home;
    const takeDown = (): Promise<void> => blobs.deleteMany([publishedKey(scriptOf(collectionId))]);
    const publication = await publications.get(table, { collectionId });
    if (!publication) return void (await takeDown());
    let { run, parts } = checkpoint ?? { run: newId(), parts: 0 };
    const hosts: PublicHosts = new Map();
    for (const host of checkpoint?.privateHosts ?? []) hosts.set(host, false);
    for (const host of publication.publicHosts ?? []) hosts.set(host, true);
    const keyOf = (part: number): string => `${SCRATCH}readers/${id}/${run}-${part}`;
    for await (const { some, last, progress } of troubledLinks(home, collectionId, checkpoint?.after)) {
      const rules = await rulesOfAll(home, some, hosts);
      if (rules.length > 0) await blobs.put(keyOf(parts++), await packJson(rules));
      yield { checkpoint: { run, parts, after: last, privateHosts: await privateAmong(hosts) }, ...progress };
    }
    const keys = range(parts).map(keyOf);
    if (!(await publish(home, collectionId, keys, await privateAmong(hosts)))) await takeDown();
    await blobs.deleteMany(keys);
    return undefined;
  },
});
