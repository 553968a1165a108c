import { expect, test } from "vitest";
import { expand, tidyAddress } from "../../../lib/features/bootstrap/addresses.ts";
import { testPorts } from "../../support/ports.ts";
import { openWeb, simulatedNetwork } from "../../web/support.ts";

const PAGE = "https://news.example/a?id=7";

test.each([
  { name: "campaigns", posted: `${PAGE}&utm_source=x&fbclid=1&mibextid=Z&smid=tw-share` },
  { name: "a tracker that comes first", posted: "https://news.example/a?igshid=1&id=7" },
  { name: "a password and a fragment", posted: "https://me:secret@news.example/a?id=7#top" },
  {
    name: "Facebook's forwarder",
    posted: `https://l.facebook.com/l.php?u=${encodeURIComponent(`${PAGE}&fbclid=1`)}&h=AT0`,
  },
  { name: "Google's forwarder", posted: `https://www.google.com/url?sa=t&q=&url=${encodeURIComponent(PAGE)}` },
  { name: "an archived copy", posted: `https://web.archive.org/web/20140101000000id_/${PAGE}` },
  {
    name: "YouTube's short form",
    posted: "https://youtu.be/abc?si=1&t=5",
    tidied: "https://www.youtube.com/watch?v=abc&t=5",
  },
  { name: "nothing but trackers", posted: "https://news.example/?xtor=RSS-1", tidied: "https://news.example/" },
  {
    name: "another site's trackers",
    posted: "https://a.example/?s=ebola&si=2",
    tidied: "https://a.example/?s=ebola&si=2",
  },
  { name: "a route", posted: "https://a.example/?utm_id=1#/find?q=a%20b", tidied: "https://a.example/#/find?q=a%20b" },
])("tidies $name", ({ posted, tidied = PAGE }) => {
  expect(tidyAddress(posted)).toBe(tidied);
});

test("only a web address is tidied", () => {
  expect(tidyAddress("mailto:curator@example.org")).toBeUndefined();
});

const REDIRECTS = {
  "https://t.co/a1": "https://bit.ly/report",
  "https://bit.ly/report": `${PAGE}&utm_medium=social`,
  "https://nyti.ms/2kQx7Ab": PAGE,
  "https://who.int/Ebola": "https://www.who.int/sign-in?next=ebola",
  "https://bit.ly/circle": "https://bit.ly/circle",
  "https://bit.ly/mail": "mailto:curator@example.org",
};

test.each([
  { name: "a chain of shorteners", short: "https://t.co/a1", url: PAGE, requests: 2 },
  { name: "a publisher's own shortener", short: "https://nyti.ms/2kQx7Ab", url: PAGE },
  { name: "a page that only looks short", short: "https://who.int/Ebola" },
  { name: "an ordinary address", short: "https://who.int/ebola", requests: 0 },
  { name: "a shortener's front page", short: "https://bit.ly/", requests: 0 },
  {
    name: "a link that has been withdrawn",
    short: "https://goo.gl/gone",
    problem: "goo.gl did not say where it leads.",
  },
  { name: "a link to no page", short: "https://bit.ly/mail", problem: "bit.ly did not say where it leads." },
  { name: "a circle", short: "https://bit.ly/circle", problem: "It leads from one shortener to another.", requests: 5 },
])("expands $name, without fetching the page", async ({ short, url = short, problem, requests = 1 }) => {
  const ports = testPorts();
  const network = simulatedNetwork(ports.clock, (asked) =>
    REDIRECTS[asked] ? { status: 301, headers: { location: REDIRECTS[asked] } } : { status: 404 },
  );
  const { web } = openWeb({ ports, transport: network.transport });
  expect(await expand(web, short)).toEqual({ url, problem });
  expect(network.requests).toHaveLength(requests);
});
