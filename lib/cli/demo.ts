// The demonstration's home: a store in memory, a made-up web, and mail that goes nowhere.
import { systemClock } from "../adapters/clock.ts";
import { openMemory } from "../adapters/local/open.ts";
import { newDemo } from "../app/demo/demo.ts";
import { readSettings } from "../settings/settings.ts";
import { createWeb } from "../web/web.ts";
import type { LocalHome } from "./open.ts";
import type { Session } from "./session.ts";

export const DEMO_BANNER =
  "This is a demonstration. Its sites and their history are generated, and nothing is fetched, sent or kept.";

export async function openDemo({ log, progress }: Session, publicUrl: string): Promise<LocalHome> {
  const { clock, transport, services, play } = await newDemo(systemClock);
  const ports = openMemory({ clock, log, publicUrl });
  const settings = { ...readSettings({}), publicUrl, hostDelayMs: 0, services };
  const mail = { send: async () => "nowhere, since this is a demonstration" };
  const home = { ...ports, mail, settings, web: createWeb(ports, settings, { transport }) };
  await play(home, (done, total) => progress.show("days of history", done, total));
  progress.clear();
  return home;
}
