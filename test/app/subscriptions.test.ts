import { expect, test } from "vitest";
import { tellOperator } from "../../lib/alerts/send.ts";
import { callAs } from "../../lib/app/registry.ts";
import { testHome } from "../support/home.ts";

const HOOK = "https://hooks.example.org/secret-path?key=secret-key";

async function withCollection() {
  const given = testHome();
  return { ...given, id: (await given.call("createCollection", { name: "Guides" })).id };
}

test.each([
  [" mailto:curator@example.org ", "email"],
  ["https://hooks.slack.com/services/T0/B0/x", "slack"],
  [HOOK, "webhook"],
])("%s is taken for %s", async (target, channel) => {
  const { call, id } = await withCollection();
  expect(await call("createSubscription", { id, target })).toMatchObject({ channel, cadence: "at-once" });
});

test("a webhook's secret is shown once, and its address never", async () => {
  const { call, id } = await withCollection();
  const { secret, id: subscriptionId } = await call("createSubscription", { id, target: HOOK });
  expect(secret).toMatch(/^whsec_/);
  const later = [
    await call("createSubscription", { id, target: HOOK, cadence: "daily" }),
    await call("testSubscription", { id, subscriptionId }),
    ...(await Promise.all(["listSubscriptions", "listDeliveries", "listActivity"].map((name) => call(name, { id })))),
  ];
  expect(later[2].items).toMatchObject([{ target: "https://hooks.example.org/…", cadence: "daily" }]);
  expect(JSON.stringify(later)).not.toMatch(/whsec_|secret-|unsubscribeKey/);
});

test("a viewer manages their own mail, and no one else's", async () => {
  const { home, call, id } = await withCollection();
  const other = await call("createSubscription", { id, target: "curator@example.org" });
  const viewer = callAs({
    home,
    actor: { id: "v", name: "v", email: "viewer@example.org", roles: { [id]: "viewer" } },
  });
  const own = await viewer("createSubscription", { id, target: "Viewer@example.org" });
  expect((await viewer("listSubscriptions", { id })).items).toMatchObject([{ id: own.id }]);
  for (const target of ["other@example.org", HOOK])
    await expect(viewer("createSubscription", { id, target })).rejects.toMatchObject({ kind: "forbidden" });
  await expect(viewer("deleteSubscription", { id, subscriptionId: other.id })).rejects.toMatchObject({
    kind: "not-found",
  });
  await viewer("deleteSubscription", { id, subscriptionId: own.id });
  expect((await call("listSubscriptions", { id })).items).toMatchObject([{ id: other.id }]);
});

test("deliveries come latest first, a page at a time, and without their text", async () => {
  const { home, call } = testHome({ settings: { LINKDRIFT_ADMIN_EMAIL: "" } });
  for (const subject of ["One", "Two", "Three"]) {
    home.clock.advance(1);
    await tellOperator(home, { id: subject, subject, text: "Private" });
  }
  const first = await call("listInstallationDeliveries", { limit: 2 });
  const items = [...first.items, ...(await call("listInstallationDeliveries", { cursor: first.cursor })).items];
  expect(items.map(({ subject }) => subject)).toEqual(["Three", "Two", "One"]);
  expect(JSON.stringify(items)).not.toContain("Private");
});

test("a page that dies and comes back makes one alert and one notice", async () => {
  const { home, pages, call, collect, run, pass } = testHome();
  const url = "https://museum.example.edu/models";
  const page = `<title>Ship models</title><p>${"A catalogue of the ship models that the museum keeps. ".repeat(8)}</p>`;
  pages.set(url, page);
  const { id } = await collect([url]);
  await call("createSubscription", { id, target: "curator@example.org" });
  await run();
  pages.delete(url);
  await pass(5 * 24);
  pages.set(url, page);
  await pass(10 * 24);
  expect(home.mail.sent.map(({ subject }) => subject.split(":")[0])).toEqual(["Page not found", "Back to normal"]);
  expect(home.mail.sent[0].text).toMatch(/It used to say: .*A catalogue of the ship models/);
});
