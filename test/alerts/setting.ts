// A home with one collection, and ways to raise its alerts and to see what became of them.
import { onTestFinished } from "vitest";
import { subscribe } from "../../lib/alerts/subscribers.ts";
import { HOUR_MS, iso } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { readSettings } from "../../lib/settings/settings.ts";
import { alerts } from "../../lib/store/records/alert.ts";
import { collections } from "../../lib/store/records/collection.ts";
import { deliveries } from "../../lib/store/records/delivery.ts";
import { createWeb } from "../../lib/web/web.ts";
import { testPorts } from "../support/ports.ts";

export const ADMIN = "admin@example.org";
export const CURATOR = "curator@example.org";
export const CONSOLE = "https://links.example.org";
export const COLLECTION = { id: "maps", name: "Map room", createdAt: iso(0), revision: 1, watching: {} };

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** `ports` and `settings` override those of an embedded home that has an administrator and a console. */
export async function notifying({ ports = {}, settings: overrides = {} } = {}) {
  const base = testPorts();
  const settings = {
    ...readSettings({}),
    adminEmail: ADMIN,
    publicUrl: CONSOLE,
    allowPrivate: ["loopback"],
    ...overrides,
  };
  const web = createWeb(base, settings);
  onTestFinished(() => web.release());
  const home = { ...base, topic: undefined, web, settings, ...ports };
  await home.table.put(collections.toRow(COLLECTION));
  let serial = 0;

  function alertOf({ host = "atlas.example.edu", ...fields }) {
    const nowMs = home.clock.nowMs();
    serial++;
    return {
      ...{ id: `a${serial}`, incidentId: `i${serial}`, resourceId: `r${serial}`, collectionId: COLLECTION.id },
      ...{ event: "opened", problem: "not-found", host, url: `https://${host}/${serial}`, reasons: ["HTTP 404."] },
      ...{ since: iso(nowMs - HOUR_MS), raisedAt: iso(nowMs), ...fields },
    };
  }

  return {
    home,
    clock: base.clock,
    sent: base.mail.sent,
    subjects: () => base.mail.sent.map(({ subject }) => subject),
    raise: (list = [{}]) => home.table.putMany(list.map(alertOf).map(alerts.toRow)),
    subscribe: async (wish = {}) => {
      const usual = { collectionId: COLLECTION.id, channel: "email", target: CURATOR, cadence: "at-once" };
      return (await subscribe(home, { ...usual, ...wish })).subscription;
    },
    pending: () => collect(alerts.all(home.table, { pk: "alerts" })),
    deliveries: () => collect(deliveries.all(home.table, { pk: `c#${COLLECTION.id}`, prefix: "delivery#" })),
  };
}

/** The home, with `before(name)` awaited ahead of each call to its table, blobs or mail. */
export function intercepted(home, before) {
  const wrap = (port) =>
    new Proxy(port, {
      get:
        (target, name) =>
        async (...args) => {
          await before(name);
          return target[name](...args);
        },
    });
  return { ...home, table: wrap(home.table), blobs: wrap(home.blobs), mail: wrap(home.mail) };
}
