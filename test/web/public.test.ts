import { expect, test } from "vitest";
import { openArchive } from "../../lib/features/archives/client/open.ts";
import { testPorts } from "../support/ports.ts";
import { openWeb, resolverOf, simulatedNetwork } from "./support.ts";

// The network is simulated, so none of these names is looked up or contacted.
const resolve = resolverOf({ "www.uni.edu": ["93.184.216.34"], "intranet.uni.edu": ["10.1.2.3"] });
const [OUTSIDE, INSIDE] = ["https://archive.other.org", "http://10.0.0.9:8080"];

function simulatedWeb(services) {
  const ports = testPorts();
  const { transport, requests } = simulatedNetwork(ports.clock, () => ({ body: "[]" }));
  return { ...openWeb({ ports, settings: { services }, resolve, transport }), requests };
}

test.each([
  ["https://www.uni.edu/guide?id=7", OUTSIDE, true],
  ["https://long-gone.org/", OUTSIDE, true],
  ["https://intranet.uni.edu/", OUTSIDE, false],
  ["http://10.1.2.3/", OUTSIDE, false],
  ["http://wiki/", OUTSIDE, false],
  ["http://wiki/", "http://93.184.216.34", false],
  ["http://wiki/", INSIDE, true],
  ["https://staff:hunter2@www.uni.edu/", OUTSIDE, false],
  ["https://www.uni.edu/?api_key=X", INSIDE, false],
])("%s is named to the archive at %s: %s", async (url, archive, isNamed) => {
  const { web, requests } = simulatedWeb({ waybackUrl: archive });
  for (const choice of [{}, { archive }]) await openArchive({ web }, choice).list(url);
  expect(requests).toHaveLength(isNamed ? 2 : 0);
});

test.each([
  ["https://vimeo.com/123", 1],
  ["https://vimeo.com/123?access_token=X", 0],
])("a visit to %s asks its registry %i times", async (url, times) => {
  const { visit, requests } = simulatedWeb({ vimeoUrl: "https://registry.test" });
  await visit(url);
  expect(requests.filter((request) => request.url.includes("registry.test"))).toHaveLength(times);
});
