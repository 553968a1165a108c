// Serves published scripts to anyone. It sets no cookie, logs nothing, and reads nothing but the script.
import { hash } from "node:crypto";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Hono } from "hono";
import { accepts } from "hono/accepts";
import { etag } from "hono/etag";
import type { Blobs } from "../ports/blobs.ts";
import { CANARY_PAGE } from "../store/canary.ts";
import { publishedKey } from "../store/published.ts";

/** Browsers keep a script, or the news that there is none, for five minutes. */
const HEADERS = {
  "Cache-Control": "public, max-age=300",
  // A page must ask across origins if it is to send no cookies.
  "Access-Control-Allow-Origin": "*",
  "Cross-Origin-Resource-Policy": "cross-origin",
  "X-Content-Type-Options": "nosniff",
  Vary: "Accept-Encoding",
};

const CANARY_HTML = `<!doctype html><html lang="en"><title>${CANARY_PAGE.title}</title><h1>${CANARY_PAGE.title}</h1>
<p>linkdrift watches collections of web links. To learn whether all of its stages work, it visits this page of its own,
stores a copy, judges the visit and sends a test message. It then deletes the visit and the copy again.</p></html>`;

export function servePublished(blobs: Blobs): Hono {
  return new Hono()
    .get(
      "/published/:collectionId{[0-9a-f]{20}}/:name{[a-z]{1,40}\\.js}",
      etag({
        retainedHeaders: Object.keys(HEADERS)
          .map((name) => name.toLowerCase())
          .concat("etag"),
      }),
      async (c, next) => {
        const packed = await blobs.get(publishedKey(c.req.param()));
        if (!packed) return next();
        const encoding = accepts(c, { header: "Accept-Encoding", supports: ["gzip"], default: "identity" });
        return c.body(new Uint8Array(encoding === "gzip" ? packed : await promisify(gunzip)(packed)), 200, {
          ...HEADERS,
          ...(encoding === "gzip" && { "Content-Encoding": "gzip" }),
          "Content-Type": "text/javascript; charset=utf-8",
          ETag: `W/"${hash("sha256", packed).slice(0, 24)}"`,
        });
      },
    )
    .get(CANARY_PAGE.path, (c) => c.html(CANARY_HTML, 200, { "X-Robots-Tag": "noindex" }))
    .get("/published/*", (c) => c.text("Nothing is published here.", 404, HEADERS));
}
