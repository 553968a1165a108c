// Node 24 writes a few hosts in Punycode that it then refuses to read. Setting any part of such a URL ends the process.

/** `URL.parse`, for an address that is kept or passed on. It refuses one that could not be read again. */
export function parseUrl(address: string, base?: string): URL | undefined {
  const url = URL.parse(address, base);
  return url && (!url.href.includes("xn--") || URL.canParse(url.href)) ? url : undefined;
}

/** `new URL`, for a URL whose parts are to be set. The second reading throws an ordinary error for such a host. */
export const editableUrl = (address: string | URL, base?: string): URL => new URL(new URL(address, base).href);
