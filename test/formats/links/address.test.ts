import { expect, test } from "vitest";
import { readAddress } from "../../../lib/formats/links/address.ts";
import { addressesIn } from "../../../lib/formats/links/prose.ts";
import { isPermalink, readdress } from "../../../lib/formats/links/readdress.ts";
import { rewriterFor } from "../../../lib/formats/links/rewrite.ts";

const JSTOR = "https://www.jstor.org/a?b=1&c=2";

test.each([
  ["example.org/a", "https://example.org/a"],
  ["Example.org:8080", "https://example.org:8080/"],
  ["127.0.0.1:8080/a", "http://127.0.0.1:8080/a"],
  ["bücher.de", "https://xn--bcher-kva.de/"],
  ["\u00a0<https://example.org/a#top>\u200b ", "https://example.org/a"],
  ["“example.org”", "https://example.org/"],
  ["http:// example.org", "http://example.org/"],
  ["http//example.org", "http://example.org/"],
  ["http://https://example.org", "https://example.org/"],
  ["https://example.org/a b.pdf", "https://example.org/a%20b.pdf"],
  ["10.1000/a#b", "https://doi.org/10.1000/a%23b"],
  ["DOI: 10.1000/182", "https://doi.org/10.1000/182"],
  ["hdl:1765/315", "https://hdl.handle.net/1765/315"],
  [`https://ezproxy.example.edu/login?url=${JSTOR}`, JSTOR],
  [`https://gate.example.edu:2443/login?auth=x&qurl=${encodeURIComponent(JSTOR)}`, JSTOR],
  [`https://go.openathens.net/redirector/example.edu?url=${encodeURIComponent(JSTOR)}`, JSTOR],
  ["https://www-jstor-org.ezproxy.example.edu/a?b=1&c=2", JSTOR],
  ["https://www-jstor-org.campus.idm.oclc.org/a?b=1&c=2", JSTOR],
  ["https://www-jstor-org.eu1.proxy.openathens.net/a?b=1&c=2", JSTOR],
  ["https://www-jstor-org.gate.example.ac.uk/a?b=1&c=2", JSTOR],
  ["https://www.jstor.org.libproxy.example.edu:2048/a?b=1&c=2", JSTOR],
  ["https://www-wiso--net-de.proxy.example.de/", "https://www.wiso-net.de/"],
  ["https://my-app.proxy.example.com/", "https://my-app.proxy.example.com/"],
  ["https://login.ezproxy.example.edu/menu", "https://login.ezproxy.example.edu/menu"],
  ["https://example.org/login?url=https://example.org/a", "https://example.org/login?url=https://example.org/a"],
])("%s is read as %s", (text, url) => {
  expect(readAddress(text)).toEqual({ cited: text.trim(), url });
});

test.each([
  ["notes.txt", /not a web address/],
  ["3.5", /not a web address/],
  ["curator@example.org", /mail address/],
  ["ftp://example.org/", /not ftp/],
  ["javascript:alert(1)", /not javascript/],
  ["http://www,example.org", /host name/],
  ["http://", /host name/],
  [`https://example.org/${"a".repeat(9000)}`, /longer than/],
])("%# is left out with a reason", (text, problem) => {
  expect(readAddress(text)).toEqual({ cited: expect.any(String), problem: expect.stringMatching(problem) });
});

test("addresses in prose leave the sentence's punctuation behind", () => {
  const prose = "See (https://a.org/x_(y)), www.b.org. Also doi:10.1000/1; https://c.org/1,2;https://d.org!";
  expect([...addressesIn(prose)]).toEqual([
    "https://a.org/x_(y)",
    "www.b.org",
    "doi:10.1000/1",
    "https://c.org/1,2",
    "https://d.org",
  ]);
});

test.each([
  ["old.org/a#part", "https://new-site.org/b#part"],
  ["https://old.org/#/route", "https://new-site.org/b"],
  [
    "https://proxy.example.edu/login?url=http://old.org/a#p",
    "https://proxy.example.edu/login?url=https://new-site.org/b#p",
  ],
  [
    "https://go.openathens.net/redirector/x.edu?url=http%3A%2F%2Fold.org%23p",
    "https://go.openathens.net/redirector/x.edu?url=https%3A%2F%2Fnew-site.org%2Fb%23p",
  ],
  ["https://www-old-org.proxy.example.edu/a#p", "https://new--site-org.proxy.example.edu/b#p"],
  ["http://www.old.org.proxy.example.edu:2048/a", "http://new-site.org.proxy.example.edu:2048/b"],
])("a new address for %s keeps its proxy and fragment", (cited, expected) => {
  expect(readdress(cited, "https://new-site.org/b")).toBe(expected);
});

test.each([
  ["http://dx.doi.org/10.1000/1", true],
  ["https://hdl.loc.gov/loc.pnp/1", true],
  ["https://purl.fdlp.gov/GPO/1", true],
  ["https://library.example.org/ark:/12148/b1", true],
  ["https://nbn-resolving.org/urn:nbn:de:1", true],
  ["https://w3id.org/x", true],
  ["https://catalog.example.edu/permalink/f/1", true],
  ["https://www.doi.gov/news", false],
  ["https://example.org/park/handles", false],
])("%s is a permalink: %s", (url, expected) => {
  expect(isPermalink(url)).toBe(expected);
});

test.each([
  { name: "plain text", find: "old.org/j", replace: "new.org/journal", expected: "http://new.org/journal/12?v=3" },
  { name: "a dot is only a dot", find: "old.org.j", replace: "x", expected: undefined },
  { name: "stars", find: "http://old.org/j/*?v=*", replace: "https://new.org/*/*", expected: "https://new.org/12/3" },
  { name: "groups", find: "j/(\\d+)\\?v=(\\d)", replace: "$2/$1", regex: true, expected: "http://old.org/3/12" },
])("a rewrite by $name", ({ expected, ...rule }) => {
  expect(rewriterFor(rule)("http://old.org/j/12?v=3")).toBe(expected);
});

test("a pattern that would backtrack for ever just fails to match", () => {
  expect(
    rewriterFor({ find: "(a+)+$", replace: "", regex: true })(`http://x.org/${"a".repeat(5000)}!`),
  ).toBeUndefined();
});

test.each([
  { find: "(", replace: "", regex: true, message: /cannot be used/ },
  { find: "[a-z]{1000}[a-z]{1000}[a-z]{1000}", replace: "", regex: true, message: /repeats too much/ },
  { find: "a", replace: "*", message: /too few stars/ },
  { find: "", replace: "a", message: /Give a pattern/ },
])("the pattern $find is refused", ({ message, ...rule }) => {
  expect(() => rewriterFor(rule)).toThrow(message);
});
