import { OPERATOR } from "../../lib/app/access.ts";
import { runJobs } from "../../lib/app/jobs/run.ts";
import { callAs } from "../../lib/app/registry.ts";
import { runOnce } from "../../lib/pipeline/embedded/run.ts";
import { visitRowOf } from "../../lib/pipeline/rows.ts";
import { HOUR_MS } from "../../lib/ports/clock.ts";
import { readSettings } from "../../lib/settings/settings.ts";
import { createWeb } from "../../lib/web/web.ts";
import { resolverOf, simulatedNetwork } from "../web/support.ts";
import { OFFLINE } from "./cli.ts";
import { testPorts } from "./ports.ts";

/**
 * The whole product on memory ports and a virtual clock. Its web has no sockets: it serves `pages`, where an address
 * maps to HTML, to `{ status, headers, body }`, or to an error to throw. With `loopback`, it reaches the test's own servers.
 */
export function testHome({ settings = {}, loopback = false, ports = testPorts() } = {}) {
  const pages = new Map();
  const network = simulatedNetwork(ports.clock, (url) => {
    const page = pages.get(url) ?? pages.get(`${new URL(url).origin}/*`) ?? { status: 404, body: "Not found" };
    if (page instanceof Error) throw page;
    return typeof page === "string" ? { body: page } : page;
  });
  const environment = {
    ...OFFLINE,
    LINKDRIFT_ALLOW_PRIVATE: "loopback",
    LINKDRIFT_HOST_DELAY: loopback ? "0" : "1",
    LINKDRIFT_ADMIN_EMAIL: "admin@example.org",
    ...settings,
  };
  const all = readSettings(environment);
  const web = createWeb(ports, all, { resolve: resolverOf({}), transport: loopback ? undefined : network.transport });
  const home = { ...ports, settings: all, web };
  const call = callAs({ home, actor: OPERATOR });

  /** One `run`. Answers with its rows. */
  async function run(options = {}) {
    const rows = [];
    await runOnce(home, { ...options, onDone: ({ visit }) => visit && rows.push(visitRowOf(visit)) });
    return rows;
  }

  return {
    home,
    environment,
    pages,
    network,
    call,
    run,
    runJobs: () => runJobs(home),
    /** Lets time pass, with a `run` after every `everyHours`. */
    async pass(hours, everyHours = Math.min(hours, 24)) {
      const rows = [];
      for (let left = hours; left > 0; left -= everyHours) {
        ports.clock.advance(everyHours * HOUR_MS);
        rows.push(...(await run()));
      }
      return rows;
    },
    /** Makes a collection of these addresses. Answers with its id and those of its links. */
    async collect(urls, name = "Guides") {
      const { id } = await call("createCollection", { name });
      const { items } = await call("addResources", { id, urls });
      return { id, ids: items.map((item) => item.id) };
    },
  };
}
