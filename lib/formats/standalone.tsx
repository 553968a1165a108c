// The page around a report: one HTML file, with no scripts and nothing to fetch.
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import styles from "./standalone.css.text.js";

/** `moreStyle` is written out as it is, so it must be our own. */
export function standalonePage(title: string, content: Child, moreStyle = ""): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title} · linkdrift</title>
        <style>{raw(styles + moreStyle)}</style>
      </head>
      <body>
        <main>
          <h1>{title}</h1>
          {content}
        </main>
      </body>
    </html>
  );
  return `<!doctype html>${page}`;
}
