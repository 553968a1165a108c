import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeUrl, resolverFor } from "../../lib/page/address.ts";

test.each([
  ["/a#b", "https://example.org/a"],
  ["/a?#", "https://example.org/a?"],
  ["/a#/route#b", "https://example.org/a#/route#b"],
  ["/a#!route", "https://example.org/a#!route"],
  ["mailto:a@example.org", undefined],
])("%s is normalized", (address, normal) => expect(normalizeUrl(address, "https://example.org/")).toBe(normal));

test.each(["http://bücher.example/", "http://éxn--a.example/#top"])(
  "%s can be parsed again, or is refused",
  (address) => {
    const { href } = new URL(address);
    expect(normalizeUrl(address)).toBe(URL.canParse(href) ? href.replace("#top", "") : undefined);
  },
);

test("an address that is not parsed comes out as if it were", () => {
  const start = fc.constantFrom("", "/", "//", "https://", "http://a.", "https://example.org", "https://example.org/");
  const piece = fc.oneof(
    fc.constantFrom("/", "/", "a", "org", ".", "..", "%2E", "?", "xn--", "0x1", "1", ":443", "é"),
    fc.string({ minLength: 1, maxLength: 1 }),
  );
  const base = fc.constantFrom("https://example.org/a/b?c#/d", "http://me:pw@[::1]:81", "ftp://example.org/", "none");
  fc.assert(
    fc.property(start, fc.array(piece, { maxLength: 6 }), base, (first, rest, from) => {
      const address = first + rest.join("");
      expect(resolverFor(from)(address)).toBe(normalizeUrl(address, from));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
