import { HOUR_MS } from "../../lib/ports/clock.ts";
import { StoreUnavailableError } from "../../lib/ports/errors.ts";

/**
 * Wraps ports so that any call may be delayed, fail before or after it takes effect, or be made twice, as by a client
 * that retries after a lost reply. An index may answer as it did the time before, up to 12 hours ago.
 * `weather.chance` says how often.
 */
export function unreliable(ports, random, weather) {
  const happens = (weight = 1) => random() < weather.chance * weight;
  const lagging = new Map();

  async function call(name, act) {
    if (happens(4)) await ports.clock.sleep(Math.ceil(random() ** 4 * 2000));
    if (happens()) throw new StoreUnavailableError(`${name} was throttled.`);
    if (happens()) await act();
    const answer = await act();
    if (happens()) throw new StoreUnavailableError(`The reply to ${name} was lost.`);
    return answer;
  }

  const wrap = (port) =>
    Object.fromEntries(
      Object.entries(port).map(([name, method]) => [name, (...args) => call(name, () => method(...args))]),
    );
  const table = wrap(ports.table);
  async function queryIndex(index, query) {
    const key = `${index} ${query.pk} ${query.from} ${query.from && query.to} ${query.cursor}`;
    const isRecent = ports.clock.nowMs() - lagging.get(key)?.atMs < 12 * HOUR_MS;
    if (!isRecent || !happens(8))
      lagging.set(key, { atMs: ports.clock.nowMs(), page: await table.queryIndex(index, query) });
    return lagging.get(key).page;
  }
  return {
    ...ports,
    table: { ...table, queryIndex },
    blobs: wrap(ports.blobs),
    queue: wrap(ports.queue),
    mail: wrap({ send: ports.mail.send }),
    topic: wrap({ publish: ports.topic.publish }),
  };
}

/** Ports whose process dies at a write: that one and all later ones are lost. */
export function dyingAt(home, write) {
  let writes = 0;
  const mortal = (port, names) => ({
    ...port,
    ...Object.fromEntries(
      names.map((name) => [
        name,
        (...args) => (++writes >= write ? Promise.reject(new StoreUnavailableError("killed")) : port[name](...args)),
      ]),
    ),
  });
  const table = mortal(home.table, ["put", "update", "delete", "transact", "putMany", "deleteMany"]);
  return { ...home, table, blobs: mortal(home.blobs, ["put", "deleteMany"]) };
}
