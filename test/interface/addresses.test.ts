// The addresses that version 0.1.0 put in its mail, or that a reader may have bookmarked, on a store that it wrote.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openHome } from "../../lib/cli/open.ts";
import { subscriptions } from "../../lib/store/records/subscription.ts";
import { testCli } from "../support/cli.ts";
import { testConsole } from "../support/console.ts";
import { testPorts } from "../support/ports.ts";

const FOLDER = join(import.meta.dirname, "../fixtures/format-1");
const OLD_TABS = "Links Import Export Alerts Preservation Topic Suggestions Dynamics Profile Activity Members Settings";

test("they lead where they did", async () => {
  const cli = testCli();
  await cli.run("restore", join(FOLDER, "linkdrift.backup"));
  const { madeAt, answers } = JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8"));
  const firstOf = (operation) => answers.find(({ name }) => name === operation).output.items[0];
  const [incident, subscribed] = [firstOf("listIncidents"), firstOf("listSubscriptions")];
  const { collectionId } = incident;
  const { clock, log, mail } = testPorts({ startMs: Date.parse(madeAt) });
  const stored = await openHome(cli.environment, {}, log, "kept");
  onTestFinished(() => stored.close());
  const world = testConsole({ ports: { ...stored, clock, mail } });
  const reader = await world.signIn("admin@example.org");

  const titles = {
    [`/incidents/${incident.id}`]: "Parish registers",
    [`/collections/${collectionId}`]: "Overview · Guides",
    ...Object.fromEntries(
      OLD_TABS.split(" ").map((tab) => [`/collections/${collectionId}/${tab.toLowerCase()}`, `${tab} · Guides`]),
    ),
  };
  for (const [path, title] of Object.entries(titles))
    expect((await reader.get(path)).text.match(/<title>(.*?)<\/title>/)?.[1], path).toContain(title);

  const { unsubscribeKey } = await subscriptions.get(stored.table, { collectionId, id: subscribed.id });
  await world.visitor().post(`/unsubscribe/${collectionId}.${subscribed.id}.${unsubscribeKey}`);
  const { items } = await world.call("listSubscriptions", { id: collectionId });
  expect(items.map(({ id }) => id)).not.toContain(subscribed.id);
});
