import { expect, test } from "vitest";
import { testConsole } from "../../support/console.ts";

const VIEWER = "viewer@example.org";

async function threeCollections() {
  const world = testConsole();
  const make = async (name) => (await world.collect(["https://a.example/", `https://${name}.example/`], name)).id;
  const [ours, theirs, secret] = [await make("Ours"), await make("Theirs"), await make("Secret")];
  for (const id of [ours, theirs]) await world.call("setMember", { id, email: VIEWER, role: "viewer" });
  return { ...world, ours, theirs, secret, path: `/collections/${ours}/profile` };
}

test("a curator measures, compares and downloads", async () => {
  const { signIn, runJobs, path, theirs } = await threeCollections();
  const admin = await signIn();
  expect((await admin.get(path)).text).toContain("Measure the profile");
  await admin.post(path);
  expect((await admin.get(path)).text).toContain("Measuring Ours");
  await runJobs();
  const { location } = await admin.post(`${path}/compare`, { with: theirs });
  expect((await admin.get(location)).text).toContain("Measuring Theirs");
  await runJobs();
  expect((await admin.get(location)).text).toMatch(/class="radar".*What tells them apart/s);
  const file = await admin.get(`${path}/file?with=${theirs}`);
  expect(file.headers.get("Content-Disposition")).toMatch(/^attachment/);
  expect(file.text).toContain("Ours compared with Theirs");
});

test("a service that is not set up is explained on the form", async () => {
  const { signIn, path } = await threeCollections();
  const { status, text } = await (await signIn()).post(path, { social: "on" });
  expect([status, text]).toEqual([400, expect.stringContaining("needs a network to ask")]);
});

test("a viewer measures nothing, and is offered only what they may see", async () => {
  const { signIn, call, runJobs, path, ours, theirs, secret } = await threeCollections();
  for (const id of [ours, secret]) await call("measureProfile", { id });
  await runJobs();
  const viewer = await signIn(VIEWER);
  const { text } = await viewer.get((await viewer.post(`${path}/compare`, { with: theirs })).location);
  expect(text).toContain("“Theirs” has no profile yet");
  expect(text).not.toMatch(/Secret|Measure again/);
  expect((await viewer.get(`${path}?with=${secret}`)).status).toBe(404);
  expect((await viewer.post(path)).status).toBe(403);
});
