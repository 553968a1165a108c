import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { NOBODY } from "../../lib/alerts/channels/email.ts";
import { sweepAlerts } from "../../lib/alerts/sweep.ts";
import { DAY_MS, HOUR_MS, iso, MINUTE_MS } from "../../lib/ports/clock.ts";
import { PENDING_ALERTS_PKS } from "../../lib/store/records/alert.ts";
import { collections } from "../../lib/store/records/collection.ts";
import { OUTBOX } from "../../lib/store/records/delivery.ts";
import { shardPks } from "../../lib/store/shards.ts";
import { START_MS, testPorts } from "../support/ports.ts";
import { ADMIN, COLLECTION, CURATOR, intercepted, notifying, times } from "./setting.ts";

const final = { final: true };
const onHosts = (count, fields = {}) => times(count, (i) => ({ host: `h${i}.example.edu`, ...fields }));

describe("what makes one message", () => {
  test.each([
    { name: "a lone alert", raised: [{ title: "Sea charts" }], subjects: ["Page not found: Sea charts"] },
    { name: "no title", raised: [{}], subjects: ["Page not found: atlas.example.edu"] },
    { name: "one host", raised: times(40, () => ({})), subjects: ["Page not found: 40 links on atlas.example.edu"] },
    {
      name: "mixed problems",
      raised: [{}, { problem: "blank" }],
      subjects: ["2 links on atlas.example.edu need attention"],
    },
    { name: "a few hosts", raised: onHosts(2), subjects: times(2, (i) => `Page not found: h${i}.example.edu`) },
    { name: "many hosts", raised: onHosts(300), subjects: ["Page not found: 300 links on several sites"] },
    {
      name: "a first check",
      raised: onHosts(1200, { fromTheStart: true }),
      subjects: ["Not yet seen working: 1,200 links"],
    },
    {
      name: "links that never worked turn into something else, long after their first check",
      raised: onHosts(2, {
        fromTheStart: true,
        event: "changed",
        problem: "parked",
        since: iso(START_MS - 90 * DAY_MS),
      }),
      subjects: ["Not yet seen working: 2 links"],
    },
    { name: "a lone first check", raised: [{ fromTheStart: true }], subjects: ["Page not found: atlas.example.edu"] },
    {
      name: "a notice stays apart, and comes second",
      raised: [{ event: "recovered" }, {}],
      subjects: ["Page not found: atlas.example.edu", "Back to normal: atlas.example.edu"],
    },
    {
      name: "both kinds of notice",
      raised: [{ event: "recovered" }, { event: "settled" }],
      subjects: ["Incidents closed: 2 links on atlas.example.edu"],
    },
    { name: "a deleted collection", raised: [{ collectionId: "gone" }], subjects: [] },
  ])("$name", async ({ raised, subjects }) => {
    const given = await notifying();
    await given.raise(raised);
    const summary = await sweepAlerts(given.home, final);
    expect(given.subjects()).toEqual(subjects.map((subject) => `${subject} (Map room)`));
    expect(summary.sent.map(({ subject }) => subject)).toEqual(given.subjects());
    expect(await given.pending()).toEqual([]);
  });

  test("a collection that is being deleted hears nothing", async () => {
    const { home, raise, sent } = await notifying();
    await raise();
    await home.table.put(collections.toRow({ ...COLLECTION, deleting: true }));
    await sweepAlerts(home, final);
    expect(sent).toEqual([]);
  });

  test("thousands of long alerts make one small message, with the worst first", async () => {
    const { home, raise, sent } = await notifying();
    const long = { title: "t".repeat(900), usedToSay: "語".repeat(900), url: `https://a.example/${"&".repeat(2000)}` };
    await raise([...onHosts(2500, long), { problem: "spam", title: "The worst" }]);
    await sweepAlerts(home, final);
    expect(sent).toHaveLength(1);
    expect(sent[0].text).toMatch(/Page not found: 2,500\n\n\* Taken over by spam: The worst.*And 2,4\d\d more/s);
    expect(Math.max(...[sent[0].html, sent[0].text].map((part) => Buffer.byteLength(part)))).toBeLessThan(100_000);
  });
});

describe("holding a group while it grows", () => {
  /** Sweeps every five minutes, and answers with the minute and size of each message. */
  async function sweepsOver(minutes, raisedAtMinute) {
    const { home, clock, raise } = await notifying();
    const messages = [];
    for (let minute = 0; minute <= minutes; minute += 5) {
      await raise(raisedAtMinute(minute) || []);
      for (const { subject } of (await sweepAlerts(home)).sent)
        messages.push([minute, Number(/(\d+) links/.exec(subject)?.[1] ?? 1)]);
      clock.advance(5 * MINUTE_MS);
    }
    return messages;
  }
  const first = { fromTheStart: true };

  test.each([
    { name: "a lone alert waits one sweep", minutes: 30, at: (m) => m === 0 && [{}], messages: [[5, 1]] },
    { name: "a trickle leaves when it stops", minutes: 90, at: (m) => m < 60 && [{}], messages: [[70, 12]] },
    { name: "an endless trickle is not held for ever", minutes: 130, at: () => [{}], messages: [[120, 25]] },
    { name: "a lone first check", minutes: 130, at: (m) => m === 0 && [first], messages: [[120, 1]] },
    {
      name: "a first check waits for the failures, which take a day to confirm",
      minutes: 30 * 60,
      at: (m) => (m === 0 || m === 24 * 60) && onHosts(10, first),
      messages: [[26 * 60, 20]],
    },
    {
      name: "a recovery does not overtake its alert",
      minutes: 130,
      at: (m) =>
        (m === 0 && [{ ...first, incidentId: "x" }]) || (m === 10 && [{ event: "recovered", incidentId: "x" }]),
      messages: times(2, () => [120, 1]),
    },
    {
      name: "a clock that ran ahead holds nothing",
      minutes: 5,
      at: (m) => m === 0 && [{ raisedAt: iso(START_MS + 400 * DAY_MS) }],
      messages: [[0, 1]],
    },
  ])("$name", async ({ minutes, at, messages }) => {
    expect(await sweepsOver(minutes, at)).toEqual(messages);
  });
});

describe("who hears", () => {
  const topic = () => ({ topic: testPorts().topic });
  const noAdmin = { adminEmail: undefined };

  test.each([
    { name: "the administrator, without subscribers", sent: [ADMIN] },
    { name: "only the subscriber", wishes: [{}], sent: [CURATOR] },
    { name: "a file, without anyone", settings: noAdmin, sent: [NOBODY] },
    { name: "the topic alone, without a sender", ports: { ...topic(), mail: undefined }, sent: ["topic"] },
    { name: "the topic and the administrator, with a sender", ports: topic(), sent: [ADMIN, "topic"] },
    { name: "no made-up address beside a topic", ports: topic(), settings: noAdmin, sent: ["topic"] },
    { name: "the owner, in any case", wishes: [{ owner: "maps DESK" }], sent: [CURATOR] },
    { name: "the administrator, for another owner's link", wishes: [{ owner: "Law desk" }], sent: [ADMIN] },
  ])("$name", async ({ wishes = [], ports, settings, sent }) => {
    const { home, raise, subscribe } = await notifying({ ports, settings });
    for (const wish of wishes) await subscribe(wish);
    await raise([{ owner: "Maps desk" }]);
    const summary = await sweepAlerts(home, final);
    expect(summary.sent.map(({ recipient }) => recipient).sort()).toEqual(sent);
    expect(summary.failed).toEqual([]);
  });

  test("an owner is told of their own links only", async () => {
    const { home, raise, subscribe, sent } = await notifying();
    await subscribe({ owner: "Maps desk" });
    await raise([{ owner: "Maps desk", title: "Mine" }, { owner: "Law desk", title: "Theirs" }, {}]);
    await sweepAlerts(home, final);
    expect(Object.fromEntries(sent.map(({ to, subject }) => [to, subject]))).toEqual({
      [CURATOR]: "Page not found: Mine (Map room)",
      [ADMIN]: "Page not found: 2 links on atlas.example.edu (Map room)",
    });
  });

  test("without a sender, a subscriber's mail fails with the remedy and the topic still hears", async () => {
    const { home, raise, subscribe } = await notifying({ ports: { ...topic(), mail: undefined } });
    await subscribe();
    await raise();
    const { failed } = await sweepAlerts(home, final);
    expect(failed).toMatchObject([{ recipient: CURATOR, state: "failed", error: expect.stringContaining("sender") }]);
    expect(home.topic.published).toMatchObject([{ attributes: { collection: "Map room", kind: "alert" } }]);
  });

  test.each([
    { cadence: "daily", dueAt: "2026-01-06T07:00:00.000Z" },
    { cadence: "weekly", dueAt: "2026-01-12T07:00:00.000Z" },
  ])("a $cadence digest gathers several sweeps and comes once", async ({ cadence, dueAt }) => {
    const { home, clock, raise, subscribe, subjects } = await notifying();
    await subscribe({ cadence });
    for (const raised of [onHosts(3), onHosts(150), [{ event: "recovered" }]]) {
      await raise(raised);
      await sweepAlerts(home, final);
      clock.advance(HOUR_MS);
    }
    clock.advance(Date.parse(dueAt) - clock.nowMs() - 1);
    await sweepAlerts(home, final);
    expect(subjects()).toEqual([]);
    for (const ms of [1, 8 * DAY_MS]) {
      clock.advance(ms);
      await sweepAlerts(home);
      expect(subjects()).toEqual(["Digest: 153 new problems, 1 incident closed (Map room)"]);
    }
  });
});

describe("whatever happens to a sweep", () => {
  /** Two groups for two subscribers, and a digest that is due. */
  async function busy() {
    const given = await notifying();
    await given.subscribe({ target: "digest@example.org", cadence: "daily" });
    await given.raise();
    await sweepAlerts(given.home, final);
    given.clock.advance(DAY_MS);
    await given.subscribe();
    await given.subscribe({ target: ADMIN });
    await given.raise([...onHosts(2), ...onHosts(2)]);
    return given;
  }
  const MESSAGES = 5;

  async function expectNextDigestWhole({ home, clock, subjects, pending }) {
    clock.advance(DAY_MS);
    await sweepAlerts(home);
    expect(subjects().at(-1)).toBe("Digest: 4 new problems (Map room)");
    expect(await pending()).toEqual([]);
  }

  test("killed before any one of its calls, the next sends everything, and a repeat keeps its id", async () => {
    let killed = true;
    for (let fatal = 1; killed; fatal++) {
      const given = await busy();
      let calls = 0;
      killed = await new Promise((resolve) => {
        const freeze = () => new Promise(() => resolve(true));
        const doomed = intercepted(given.home, () => (++calls >= fatal ? freeze() : undefined));
        sweepAlerts(doomed, final).then(() => resolve(false));
      });
      await sweepAlerts(given.home, final);
      expect(new Set(given.sent.map(({ id }) => id)).size).toBe(MESSAGES);
      expect(new Set(given.sent.map(({ to, subject }) => to + subject)).size).toBe(MESSAGES);
      await expectNextDigestWhole(given);
    }
  });

  test("three at once, in any interleaving, send each message exactly once", async () => {
    const property = fc.asyncProperty(fc.infiniteStream(fc.nat(3)), async (delays) => {
      const given = await busy();
      given.clock.advance(HOUR_MS);
      const racing = intercepted(given.home, async () => {
        for (let turns = delays.next().value ** 2; turns > 0; turns--) await new Promise(setImmediate);
      });
      await Promise.all(times(3, () => sweepAlerts(racing)));
      expect(given.sent).toHaveLength(MESSAGES);
      await expectNextDigestWhole(given);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("sweeps that run out of time carry on where the last one stopped", async () => {
    const given = await busy();
    const slow = intercepted(given.home, () => given.clock.advance(1));
    let sweeps = 0;
    for (; given.sent.length < MESSAGES && sweeps < 50; sweeps++)
      await sweepAlerts(slow, { final: true, deadlineMs: given.clock.nowMs() + PENDING_ALERTS_PKS.length + 9 });
    expect(sweeps).toBeGreaterThan(2);
    expect(given.sent).toHaveLength(MESSAGES);
  });

  test("an index that lags delays nothing", async () => {
    const { home, sent } = await busy();
    await sweepAlerts({ ...home, table: { ...home.table, queryIndex: async () => ({ items: [] }) } }, final);
    expect(sent).toHaveLength(MESSAGES);
  });

  test("an idle sweep reads each shard of the alerts and of the outbox once, makes two other reads, and writes nothing", async () => {
    const { home } = await busy();
    await sweepAlerts(home, final);
    const calls = [];
    await sweepAlerts(intercepted(home, (name) => calls.push(name)));
    expect(calls).toEqual([
      "get",
      ...PENDING_ALERTS_PKS.map(() => "query"),
      "query",
      ...shardPks(OUTBOX).map(() => "queryIndex"),
    ]);
    expect((await home.blobs.list("")).items).toEqual([]);
  });
});
