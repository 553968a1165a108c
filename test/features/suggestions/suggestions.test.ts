import { expect, test } from "vitest";
import { MOST_MENTIONS, offerLinks } from "../../../lib/features/suggestions/queue.ts";
import { testHome } from "../../support/home.ts";

const A = "https://a.example/one";
const B = "https://b.example/two";
const POST = { source: "reddit", url: "https://posts.example/1", title: "A post", date: "2020-03-01T00:00:00.000Z" };

async function queue(members = ["https://member.example/"]) {
  const app = testHome();
  const { id } = await app.collect(members);
  return {
    ...app,
    id,
    offer: (...candidates) => offerLinks(app.home, id, candidates),
    decide: (action, ...urls) => app.call("decideSuggestions", { id, action, urls }),
    listed: async (state?) => (await app.call("listSuggestions", { id, state })).items,
    members: async () => (await app.call("listResources", { id })).items.map(({ url }) => url),
  };
}

test("the best score comes first, and links without one last", async () => {
  const { offer, listed, members } = await queue();
  await offer({ url: "https://c.example/" }, { url: A, score: 0.6 }, { url: B, score: 1 });
  expect((await listed()).map(({ url }) => url)).toEqual([B, A, "https://c.example/"]);
  expect(await members()).toEqual(["https://member.example/"]);
});

test.each([
  { name: "a member", url: "https://member.example/", outcome: "member" },
  { name: "a member under another scheme, with www", url: "http://www.member.example", outcome: "member" },
  { name: "a rejected link", url: A, outcome: "rejected" },
  { name: "a rejected link with a tracker", url: `${A}/?utm_source=x#top`, outcome: "rejected" },
  { name: "what is no web address", url: "javascript:alert(1)", outcome: "invalid" },
  { name: "an address that is too long", url: `${B}${"x".repeat(5000)}`, outcome: "invalid" },
])("$name is not offered", async ({ url, outcome }) => {
  const { offer, decide, listed } = await queue();
  await offer({ url: A });
  await decide("reject", A);
  expect(await offer({ url })).toEqual([outcome]);
  expect(await listed()).toEqual([]);
});

test("a link that is offered again gains its mentions, up to a limit", async () => {
  const { offer, listed } = await queue();
  expect(await offer({ url: A, mention: POST }, { url: A, mention: POST })).toEqual(["offered", "merged"]);
  expect((await listed())[0].mentions).toEqual([POST]);
  await offer(...Array.from({ length: 30 }, (_, i) => ({ url: A, mention: { source: "x", url: `${B}/${i}` } })));
  expect((await listed())[0].mentions).toHaveLength(MOST_MENTIONS);
});

test("accepting adds the link with its source and date, and undoing takes it out again", async () => {
  const { offer, decide, listed, members, call } = await queue([]);
  await offer({ url: A, title: "As cited", pageTitle: "Its own", mention: POST });
  const [{ resourceId }] = (await decide("accept", A, A)).items;
  expect(await call("getResource", { id: resourceId })).toMatchObject({
    title: "As cited",
    citations: [{ source: "reddit", url: POST.url, citedAt: POST.date }],
  });
  expect([await listed(), await listed("accepted")]).toMatchObject([[], [{ url: A, title: "Its own" }]]);
  await decide("undo", A);
  expect([await members(), await listed()]).toMatchObject([[], [{ url: A, state: "waiting" }]]);
});

test("undoing an acceptance leaves a link that was added some other way", async () => {
  const { offer, decide, members, call, id } = await queue([]);
  await offer({ url: A });
  await call("addResources", { id, urls: [A] });
  await decide("accept", A);
  await decide("undo", A);
  expect(await members()).toEqual([A]);
});

test("a list with a link that was never suggested is refused whole", async () => {
  const { offer, decide, listed } = await queue();
  await offer({ url: A });
  await expect(decide("accept", A, B)).rejects.toThrow(`${B} has not been suggested`);
  expect(await listed()).toHaveLength(1);
});

test("deleting the collection leaves none of its suggestions", async () => {
  const { offer, call, id, runJobs, home } = await queue();
  await offer({ url: A });
  await call("deleteCollection", { id });
  await runJobs();
  expect(JSON.stringify((await home.table.scan()).items)).not.toContain(A);
});
