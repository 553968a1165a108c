// The console: screens drawn on the server, which perform the same operations as the API and the command line.

import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { loadParts } from "../features/list.ts";
import { RefusalError } from "../ports/errors.ts";
import { sameOriginOnly, signedIn } from "./accounts/gate.ts";
import { memberRoutes } from "./accounts/members.tsx";
import { peopleRoutes } from "./accounts/people.tsx";
import { signInRoutes } from "./accounts/sign-in.tsx";
import { tokenRoutes } from "./accounts/tokens.tsx";
import { doctorRoutes } from "./admin/doctor.tsx";
import { ADMIN_TABS } from "./admin/frame.tsx";
import { hostRoutes } from "./admin/hosts.tsx";
import { alertRoutes } from "./alerts/subscriptions.tsx";
import { unsubscribeRoutes } from "./alerts/unsubscribe.tsx";
import { assetRoutes } from "./assets/assets.ts";
import { activityRoutes } from "./collections/activity.tsx";
import { linkRoutes } from "./collections/links.tsx";
import { collectionListRoutes } from "./collections/list.tsx";
import { moveRoutes } from "./collections/moves.tsx";
import { overviewRoutes } from "./collections/overview.tsx";
import { collectionSettingsRoutes } from "./collections/settings.tsx";
import type { ConsoleDeps, ConsoleEnv } from "./env.ts";
import { showError } from "./frame/errors.tsx";
import { safeHeaders } from "./frame/headers.ts";
import { inReadersZone } from "./frame/zone.ts";
import { batchRoutes } from "./incidents/batches.tsx";
import { inboxRoutes } from "./incidents/inbox.tsx";
import { incidentRoutes } from "./incidents/incident.tsx";
import { linkOverviewRoutes } from "./link/overview.tsx";
import { partRoutes } from "./link/parts.tsx";
import { linkSettingsRoutes } from "./link/settings.tsx";
import { visitRoutes } from "./link/visit.tsx";
import { exportRoutes } from "./transfer/export.tsx";
import { importRoutes } from "./transfer/import.tsx";
import { importedRoutes } from "./transfer/imported.tsx";
import { rewriteRoutes } from "./transfer/rewrite.tsx";

const features = (await loadParts("screens")).map(({ screens }) => screens);

const SCREENS = [
  inboxRoutes,
  incidentRoutes,
  batchRoutes,
  collectionListRoutes,
  overviewRoutes,
  linkRoutes,
  moveRoutes,
  importRoutes,
  importedRoutes,
  exportRoutes,
  rewriteRoutes,
  alertRoutes,
  activityRoutes,
  collectionSettingsRoutes,
  linkOverviewRoutes,
  visitRoutes,
  partRoutes,
  linkSettingsRoutes,
  ...features.flatMap(({ routes }) => routes),
  hostRoutes,
  doctorRoutes,
  memberRoutes,
  peopleRoutes,
  tokenRoutes,
];

/** With base64's third on top, this still fits Lambda's 6 MB. The script sends files by a signed address instead. */
const MOST_FORM_BYTES = 4 * 1024 * 1024;

function refuseLargeForm(): never {
  throw new RefusalError(
    "too-large",
    "A form may carry 4 MB at most. Upload a longer list as a file, with scripts switched on in your browser.",
  );
}

/** It answers every path, so mount it after the API and the blobs. */
export function createConsole(deps: ConsoleDeps): Hono<ConsoleEnv> {
  const app = new Hono<ConsoleEnv>();
  app.onError(showError);
  app.use(safeHeaders, inReadersZone, (c, next) => {
    c.set("deps", deps);
    c.set("features", features);
    return next();
  });
  app.use(bodyLimit({ maxSize: MOST_FORM_BYTES, onError: refuseLargeForm }));
  app.route("/", assetRoutes);
  for (const routes of [unsubscribeRoutes, ...features.flatMap((feature) => feature.tokenRoutes ?? [])])
    app.route("/", routes);

  // From here on, a post must come from one of our own pages.
  app.use(sameOriginOnly(deps));
  app.route("/", signInRoutes);

  // From here on, the visitor is signed in.
  app.use(signedIn(deps));
  for (const routes of SCREENS) app.route("/", routes);
  app.get("/admin", (c) => c.redirect(ADMIN_TABS[0].href));

  app.all("*", () => {
    throw new RefusalError("not-found", "There is no page at this address.");
  });
  return app;
}
