// Tells the features of what first checks have found. `serve` and AWS call this on their schedules. `run` does not,
// because whoever runs it from cron expects it to visit the links and to end.
import { messageOf } from "../ports/errors.ts";
import type { Home } from "../settings/home.ts";
import { Catalogue } from "../store/catalogue/open.ts";
import { allCollections } from "../store/collections.ts";
import { OPERATOR } from "./access.ts";
import { announce, FIRST_CHECK_FOUND_PROBLEMS } from "./events.ts";

export async function announceFirstChecks(home: Home): Promise<void> {
  for (const collection of await allCollections(home.table)) {
    try {
      if (collection.paused || !(await new Catalogue(home, collection.id).count("incidents")).unconfirmed) continue;
      await announce(FIRST_CHECK_FOUND_PROBLEMS, { home, actor: OPERATOR, collection });
    } catch (error) {
      home.log.error(`The first check of ${collection.name} could not be followed up: ${messageOf(error)}`, { error });
    }
  }
}
