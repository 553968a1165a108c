// The page around a report: one HTML file, with no scripts and nothing to fetch.
import { raw } from "hono/html";
import type { Child } from "hono/jsx";

const STYLE = `
:root { color-scheme: light dark; --ink: #1c2430; --paper: #fff; --faint: #e6e9ee; --plain: #7d8a9c; --strong: #0b62c4 }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e9ee; --paper: #14181f; --faint: #2b333f; --strong: #6cb0ff } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
p { max-width: 46rem }
h2 { margin-top: 2.5rem }
svg { width: 100%; font-size: 13px; fill: var(--ink) }
svg, table { font-variant-numeric: tabular-nums }
text { dominant-baseline: central }
.end { text-anchor: end } .middle { text-anchor: middle } .heading { font-weight: 600 }
.track { fill: var(--faint) } .plain .mark { fill: var(--plain) } .strong .mark { fill: var(--strong) }
circle { opacity: 0.5 }
table { border-collapse: collapse }
th, td { padding: 0.15rem 0.8rem; text-align: right; border-bottom: 1px solid var(--faint) }
th:first-child { text-align: left; padding-left: 0 } tbody th { font-weight: normal }
`;

/** `moreStyle` is written out as it is, so it must be our own. */
export function standalonePage(title: string, content: Child, moreStyle = ""): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title} · linkdrift</title>
        <style>{raw(STYLE + moreStyle)}</style>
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
