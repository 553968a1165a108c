// What single screens need beyond the shared parts.

export const SCREEN_STYLES = /* css */ `
.stack.tight { align-items: flex-start; gap: 0.4rem; }
.stack.tight > :not(form) { align-self: stretch; }
.offer { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 1.5rem; }
.offer > div { flex: 1 1 20rem; min-width: 0; }
.recent { padding: 0; line-height: 1.6rem; list-style: none; }
.since .field { flex: 0 1 11rem; }
.sentence { max-width: 52rem; font: 1.25rem / 1.35 var(--serif); }
.reasons { max-width: 52rem; color: var(--soft); overflow-wrap: anywhere; }
.lines { white-space: pre-line; }
.contents { display: contents; }
.thirds { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 17rem), 1fr)); gap: 1.25rem; }
.thirds form { margin-top: auto; }
.keys-help { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem 1.1rem; }
.keys-help .tick { align-items: center; gap: 0.4rem; min-height: 1.5rem; }
.keys-help .tick input { margin: 0; }
body:not(.keys) .keys-help span { display: none; }
@media (hover: none), (max-width: 46rem) { .keys-help { display: none; } }

.welcome { align-items: center; gap: 3rem; margin-top: min(7vh, 4rem); }
.welcome h1 { font-size: clamp(2rem, 1.4rem + 2.4vw, 2.9rem); }
.steps { display: grid; gap: 1.1rem; padding: 0; list-style: none; counter-reset: step; }
.steps li { position: relative; padding-inline-start: 2.7rem; counter-increment: step; }
.steps li::before { content: counter(step); position: absolute; inset-inline-start: 0; width: 1.8rem; border-radius: 50%; background: var(--band-fill); color: var(--accent); font-weight: 700; line-height: 1.8rem; text-align: center; }
.steps p { color: var(--soft); }

.inbox { padding: 0; overflow: hidden; }
.inbox ul { padding: 0; list-style: none; }
.inbox li { border-top: 1px solid var(--rule); }
.entry { display: flex; align-items: center; gap: 0.25rem 0.9rem; padding: 0.6rem 1.1rem; }
li.entry:hover, li.entry:focus-within { background: var(--paper); }
.entry .named { flex: 1; }
.entry .aside { display: grid; flex: 0 0 10rem; justify-items: end; text-align: end; }
.group > .entry { background: var(--sunk); }
.group h2 { font-size: var(--text); }
.group li.entry { padding-inline-start: 3.1rem; }

.decide { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 0.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
.decide summary::-webkit-details-marker { display: none; }
.decide details[open] { flex-basis: 100%; }
.decide details[open] summary { background: var(--sunk); }
@media (min-width: 46rem) {
  @supports selector(::details-content) {
    .decide details[open] { display: contents; }
    .decide details[open]::details-content { flex-basis: 100%; }
  }
}
.decide details form { max-width: 46rem; margin-top: 0.6rem; }

.diff { border: 1px solid var(--rule); border-radius: 8px; overflow: hidden; }
.diff-head, .diff-body { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); }
.diff-head { background: var(--sunk); }
.diff-head > div, .diff-body > div { padding: 0.55rem 0.9rem; }
.diff-head > div + div, .diff-body > .added { border-inline-start: 1px solid var(--rule); }
.diff-body { max-height: 30rem; overflow-y: auto; overflow-wrap: anywhere; outline-offset: -2px; font-size: 0.875rem; }
.diff-head .hint > * { margin-inline-end: 0.4rem; }
.diff-body > div { position: relative; }
.diff-body p + p { margin-top: 0.5rem; }
.diff-body .same { color: var(--soft); }
.diff-body .fold { grid-column: 1 / -1; padding-block: 0.15rem; border-block: 1px solid var(--rule); background: var(--paper); color: var(--soft); font-size: 0.75rem; text-align: center; }
del, ins { border-radius: 2px; color: var(--ink); text-decoration-thickness: 1px; text-underline-offset: 0.2em; }
del { background: var(--bad-wash); text-decoration-color: color-mix(in srgb, var(--bad) 45%, transparent); }
ins { background: var(--good-wash); text-decoration-color: color-mix(in srgb, var(--good) 45%, transparent); }
/* A whole passage is easier to read with a bar beside it than with a line through it. */
.whole { padding-inline-start: 0.55rem; border-inline-start: 3px solid var(--good-fill); }
.removed .whole { border-color: var(--bad-fill); }
.whole :is(del, ins) { text-decoration: none; }
.unmarked .whole { padding: 0; border: 0; }
.unmarked :is(del, ins) { background: none; }
.snapshot { width: 100%; height: 70vh; border: 1px solid var(--edge); border-radius: var(--radius); background: #fff; color-scheme: light; }

.timeline { padding: 0; list-style: none; }
.timeline > li { position: relative; margin-inline-start: 0.35rem; padding: 0 0 1rem 1.25rem; border-inline-start: 2px solid var(--rule); overflow-wrap: anywhere; }
.timeline > li:last-child { padding-bottom: 0; border-color: transparent; }
.timeline > li::before { content: ""; position: absolute; top: 0.15rem; inset-inline-start: -10px; width: 18px; height: 18px; border: 4px solid var(--surface); border-radius: 50%; background: var(--fill); }
.timeline .row { row-gap: 0; min-height: 1.5rem; }
.timeline summary { cursor: pointer; }
.timeline .when { margin-inline-start: auto; }
.timeline .opener::after { content: " \\25be" / ""; }
.timeline ul { columns: 15rem; padding: 0.4rem 0 0; line-height: 1.55rem; list-style: none; }

.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: 0.25rem; margin-inline: -0.6rem; padding: 0; list-style: none; }
.tiles a { display: grid; padding: 0.5rem 0.6rem; border-radius: 8px; color: inherit; text-decoration: none; }
.tiles a:hover { background: var(--sunk); }
.tiles strong { font: 700 1.9rem / 1.15 var(--serif); font-variant-numeric: lining-nums; }

@media (max-width: 46rem) {
  .welcome { gap: 1.5rem; margin-top: 0; }
  .entry { position: relative; flex-wrap: wrap; padding-block: 0.7rem; }
  .entry:has(> input) { padding-inline-start: 3rem; }
  .entry > input { position: absolute; top: 0.85rem; inset-inline-start: 1.1rem; }
  .entry .named { flex-basis: 100%; }
  .entry .aside { display: flex; flex: 0 1 auto; gap: 0.3rem; }
  .heading .aside { display: none; }
  .group li.entry { padding-inline-start: 3rem; box-shadow: inset 5px 0 var(--sunk); }
  .decide > *, .decide .contents > .button { flex: 1 1 40%; padding-inline: 0; }
  .decide summary { width: 100%; }
  .bulk { bottom: 0.5rem; gap: 0.35rem; padding: 0.5rem; }
  .bulk .button { flex: 1 1 40%; min-height: 2.5rem; padding-inline: 0; }
  .bulk strong { flex-basis: 100%; }
  .diff { margin-inline: -1rem; border-inline: 0; border-radius: 0; }
  .diff-head > div, .diff-body > div { padding-inline: 0.6rem; }
  .diff-body { font-size: var(--small); }
  .diff .badge { white-space: normal; }
  .timeline .when { flex-basis: 100%; line-height: 1.5rem; }
  .entry .aside > span::after { content: " \\b7" / ""; }
  .notice:has(a.button) { flex-wrap: wrap; }
}
`;
