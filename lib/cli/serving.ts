// What `serve` and `demo` have in common: the server and the scheduler around a home, until Ctrl-C.
import { newSignInLink } from "../app/accounts/links.ts";
import { ensureAdmin } from "../app/accounts/people.ts";
import { type VisitRow, visitRowOf } from "../pipeline/rows.ts";
import type { LocalHome } from "./open.ts";
import { VISIT_COLUMNS } from "./output/columns.ts";
import { reportDeliveries } from "./output/deliveries.ts";
import { startScheduler } from "./scheduler.ts";
import { answerRequests, listen, stopListening } from "./server.ts";
import type { Session } from "./session.ts";

export type Serving = Readonly<{
  host: string;
  port: number;
  /** Opens the home, once its address is known. */
  open(origin: string): Promise<LocalHome>;
  /** Ends the sentence that says where linkdrift is. */
  about: string;
  banner?: string;
}>;

/** A link is printed only until an admin has signed in, because a server's output often ends up in a log. */
async function sayHowToSignIn({ say }: Session, home: LocalHome): Promise<void> {
  const admins = await ensureAdmin(home);
  if (home.settings.oidc?.only) return;
  const first = admins.some(({ signedInAt }) => signedInAt) ? undefined : admins[0];
  say(
    first
      ? `Open this link to sign in: ${(await newSignInLink(home, first)).url}`
      : '"linkdrift member link" prints a link to sign in.',
  );
}

export async function serve(session: Session, { host, port, open, about, banner }: Serving): Promise<void> {
  const listening = await listen(host, port);
  try {
    const home = await open(listening.origin);
    // A table is drawn at its end, which a server does not reach.
    const rows = session.options.format === "table" ? undefined : await session.rows<VisitRow>(VISIT_COLUMNS);
    const scheduler = startScheduler(home, {
      signal: session.interruption(),
      onDone: ({ visit }) => visit && rows?.write(visitRowOf(visit)),
      onSwept: (swept) => reportDeliveries(session, swept),
    });
    answerRequests(listening, { home, wakeJobs: scheduler.wakeJobs, banner });
    session.say(`linkdrift is at ${listening.origin}, ${about}. Ctrl-C stops it.`);
    await sayHowToSignIn(session, home);
    await scheduler.stopped;
  } finally {
    stopListening(listening);
  }
}
