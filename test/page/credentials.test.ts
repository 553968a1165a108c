import { expect, test } from "vitest";
import {
  echoMaskOf,
  hasCredential,
  isMasked,
  masked,
  mayBeShareLink,
  withCredentialsOf,
  withoutSecrets,
} from "../../lib/page/credentials.ts";

test.each([
  ["http://staff:hunter2@h.org/guide?api_key=X&p=2", "http://REDACTED@h.org/guide?api_key=REDACTED&p=2"],
  ["https://ghp4token@h.org:8443/", "https://REDACTED@h.org:8443/"],
  ["https://ann@uni.edu:p@ss@h.org/", "https://REDACTED@h.org/"],
  [
    "https://h.org/?apiKey=a&access_token=b&wskey=c",
    "https://h.org/?apiKey=REDACTED&access_token=REDACTED&wskey=REDACTED",
  ],
  [
    "https://h.org/f?X-Amz-Credential=a%2Fb&X-Amz-Signature=c",
    "https://h.org/f?X-Amz-Credential=REDACTED&X-Amz-Signature=REDACTED",
  ],
  ["https://h.org/feed?key=AIzaSyD4x&sig=a1b2c3d4%3D", "https://h.org/feed?key=REDACTED&sig=REDACTED"],
  ["https://h.org/f?code=a1b2c3d4e5f6a1b2c3d4e5f6a1b2", "https://h.org/f?code=REDACTED"],
  ["https://h.org/#access_token=abc", "https://h.org/#access_token=REDACTED"],
  ["https://h.org/#/view?token=abc.", "https://h.org/#/view?token=REDACTED"],
  [
    "https://p.edu/login?url=https://u:pw@h.org/?token=t",
    "https://p.edu/login?url=https://REDACTED@h.org/?token=REDACTED",
  ],
  [
    "https://h.org/in?next=%2Fg%3Fapi_key%3DX%26p%3D2&l=en",
    "https://h.org/in?next=%2Fg%3Fapi_key%3DREDACTED%26p%3D2&l=en",
  ],
  ["https://p.edu/?qurl=https%3A%2F%2Fu%3Apw%40h.org%2F", "https://p.edu/?qurl=https%3A%2F%2FREDACTED%40h.org%2F"],
  ["It leads to https://h.org/?token=abc, then fails.", "It leads to https://h.org/?token=REDACTED, then fails."],
  ['<a href="/g?p=1&amp;password=abc">', '<a href="/g?p=1&amp;password=REDACTED">'],
  ['rewrote "api_key=old" to "api_key=new"', 'rewrote "api_key=REDACTED" to "api_key=REDACTED"'],
  ["http://staff:hun/ter#2@h.org/", "http://REDACTED@h.org/"],
  ["staff:hunter2@h.org/guide", "REDACTED@h.org/guide"],
])("%s is masked", (text, shown) => {
  expect(masked(text)).toBe(shown);
  expect(masked(shown)).toBe(shown);
  expect([hasCredential(text), isMasked(text)]).toEqual([true, false]);
});

test.each([
  "https://h.org/?id=9f86d081884c7d659a2feaa0c55ad015&page=2&q=token",
  "https://h.org/?keyword=mills&monkey=rhesus1&author=Smith2004&sortkey=year_2&design=a1b2c3d4",
  "https://h.org/?key=history-of-mills&auth=Smith&code=HIST101&key=1234567",
  "https://h.org/oai?resumptionToken=a1b2c3&pageToken=d4e5f6&next_token=a7",
  "https://h.org/?token=&tokens=12",
  "https://mastodon.example:8443/@ann/1?by=ann@h.org",
  "https://h.org/Report_REDACTED.pdf",
  "mailto:ann@h.org",
  "See http://h.org:8080, or write to ann@h.org.",
])("%s is left alone", (text) => {
  expect(masked(text)).toBe(text);
  expect([hasCredential(text), isMasked(text)]).toEqual([false, false]);
});

test.each(["%3A%2F%2F", "%26token%3D", "?key="])("a page with megabytes after %s can be masked", (start) => {
  expect(() => masked(start + "ab-".repeat(3e6))).not.toThrow();
});

test("data is masked at any depth, and bytes are left alone", () => {
  const bytes = Buffer.from("?token=a");
  expect(masked({ rows: [{ url: "http://h.org/?token=a", n: 1, none: null }], bytes })).toEqual({
    rows: [{ url: "http://h.org/?token=REDACTED", n: 1, none: null }],
    bytes,
  });
});

const KNOWN = "http://staff:hunter2@h.org/guide?api_key=k3y-9f86&p=2";

test.each([
  ["http://REDACTED@h.org/guide?api_key=REDACTED&p=2", KNOWN],
  ["https://REDACTED@h.org/new?p=3&api_key=REDACTED", "https://staff:hunter2@h.org/new?p=3&api_key=k3y-9f86"],
  ["http://REDACTED@h.org/guide?api_key=fresh", "http://staff:hunter2@h.org/guide?api_key=fresh"],
  ["http://other.org/guide", "http://other.org/guide"],
  ["http://REDACTED@other.org/guide", undefined],
  ["http://h.org:8080/guide?api_key=REDACTED", undefined],
  ["http://h.org/guide?token=REDACTED", undefined],
  ["http://REDACTED@h.org/guide?plain=REDACTED", undefined],
  ["http://REDACTED:new@h.org/guide", undefined],
])("an edit to %s means %s", (edited, meant) => {
  expect(withCredentialsOf(KNOWN, edited)).toBe(meant);
});

test("a credential is never moved from https to http", () => {
  expect(withCredentialsOf("https://h.org/?token=a", "http://h.org/?token=REDACTED")).toBeUndefined();
});

test("an address without its secrets keeps what identifies the page", () => {
  expect(withoutSecrets(KNOWN)).toBe("http://h.org/guide?p=2");
});

test("a page's echo of a credential is masked, unless the credential is an ordinary word", () => {
  const said = `Key k3y-9f86 and hunter2 of the staff, sent as ${btoa("staff:hunter2")}`;
  expect(echoMaskOf(KNOWN).data(said)).toBe("Key REDACTED and REDACTED of the staff, sent as REDACTED");
  expect(String(echoMaskOf(KNOWN).bytes(Buffer.from("é hunter2 é")))).toBe("é REDACTE é");
  expect(echoMaskOf("http://a:library@h.org/").data("The library")).toBe("The library");
  expect(echoMaskOf("http://h.org/")).toBeUndefined();
});

test.each([
  ["https://docs.example.org/document/d/1BxiMVs0XRA5nFMd-KvBdBZjgmUU_qptlbs74OgvE2upms/edit", true],
  ["https://h.org/share/123e4567-e89b-12d3-a456-426614174000", true],
  ["https://h.org/2019/05/the-water-mills-of-the-upper-valley-in-1850.html", false],
  ["https://doi.org/10.1371/journal.pone.0115253", false],
])("%s may be a share link: %s", (url, expected) => {
  expect(mayBeShareLink(url)).toBe(expected);
});
