// The components of ../ui.
export const PART_STYLES = /* css */ `
.page-header, .card-header { display: flex; flex-wrap: wrap; align-items: flex-end; justify-content: space-between; gap: 0.75rem 1.5rem; }
.card-header { align-items: center; }
.page-header > :first-child { flex: 1 1 22rem; min-width: 0; }
.card-header > :first-child { flex: 1 1 10rem; min-width: 0; }
.lede { margin-top: 0.35rem; color: var(--soft); }
.trail { display: flex; flex-wrap: wrap; font-size: var(--small); }
.trail a { padding-block: 0.2rem; color: var(--soft); text-decoration: none; }
.trail a:hover { text-decoration: underline; }
.trail a::after { content: "/" / ""; display: inline-block; margin-inline: 0.5rem; color: var(--edge); }

.tabs { display: flex; flex-wrap: wrap; column-gap: clamp(0.8rem, 3vw, 1.4rem); box-shadow: inset 0 -1px var(--rule); }
.tabs a { padding: 0.55rem 0.1rem; border-bottom: 2px solid transparent; color: var(--soft); font-weight: 600; text-decoration: none; white-space: nowrap; outline-offset: -2px; }
.tabs a:hover { color: var(--ink); }
.tabs a[aria-current] { border-color: var(--accent); color: var(--ink); }
.count { padding: 0.05rem 0.45rem; border-radius: 1rem; background: var(--rule); color: var(--ink); font-size: 0.75rem; }

.card { padding: 1.1rem 1.25rem; border: 1px solid var(--rule); border-radius: var(--radius); background: var(--surface); box-shadow: var(--shadow); }
.columns { display: grid; grid-template-columns: minmax(0, 1fr) 21rem; gap: 1.25rem; align-items: start; }
.halves { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); gap: 1.25rem; align-items: start; }
.badge { display: inline-block; padding: 0.1rem 0.55rem; border-radius: 1rem; background: var(--wash); color: var(--tone); font: 600 var(--small) / 1.5 var(--sans); white-space: nowrap; }
.notice { display: flex; align-items: center; justify-content: space-between; gap: 0.5rem 1rem; padding: 0.65rem 1rem; border-radius: var(--radius); background: var(--wash); color: var(--tone); }
.notice p { min-width: 0; overflow-wrap: anywhere; }
.notice p a { color: inherit; }
.empty { display: grid; justify-items: center; gap: 0.6rem; padding: 3.5rem 1.25rem; border: 1px solid var(--rule); border-radius: var(--radius); background: var(--surface); text-align: center; }
.empty h2 { font: 700 1.35rem / 1.25 var(--serif); }
.empty p { max-width: 34rem; color: var(--soft); overflow-wrap: anywhere; }
.empty .row { justify-content: center; margin-top: 0.5rem; }
.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 12rem), 1fr)); gap: 0.65rem 1.25rem; }
.facts dt { color: var(--soft); font-size: var(--small); }
.facts dd { overflow-wrap: anywhere; }
.list { display: grid; gap: 0.7rem; padding: 0; list-style: none; overflow-wrap: anywhere; }
.list > li + li { padding-top: 0.7rem; border-top: 1px solid var(--rule); }
.disclosure > summary { width: fit-content; padding-block: 0.2rem; color: var(--accent); font-size: var(--small); font-weight: 600; cursor: pointer; }
.disclosure[open] > summary { margin-bottom: 0.6rem; }
.pager { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem; }
.pager .hint { flex: 1; }
.named { display: grid; justify-items: start; min-width: 0; overflow-wrap: anywhere; }
.named > a { min-height: 1.5rem; color: var(--ink); font-weight: 600; text-decoration: none; }
.named > a:hover { color: var(--accent); text-decoration: underline; }
.outside::after { content: "\\2197" / ""; display: inline-block; margin-inline-start: 0.2em; font-size: 0.85em; }

.button { display: inline-flex; align-items: center; justify-content: center; gap: 0.5rem; min-height: 2.25rem; padding: 0.3rem 0.85rem; border: 1px solid color-mix(in srgb, var(--edge) 55%, transparent); border-radius: 7px; background: var(--surface); color: var(--ink); font: 600 0.875rem / 1.2 var(--sans); text-decoration: none; white-space: nowrap; cursor: pointer; }
.button:hover { background: var(--sunk); }
.button.primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
.button.primary:hover { background: color-mix(in srgb, var(--accent) 85%, var(--ink)); }
.button.quiet { border-color: transparent; background: none; color: var(--accent); }
.button.quiet:hover { background: var(--sunk); }
.button.danger { color: var(--bad); }
form[aria-busy] .button { cursor: progress; }
kbd { min-width: 1.15rem; padding: 0 0.25rem; border: 1px solid color-mix(in srgb, currentColor 35%, transparent); border-radius: 4px; font: 400 0.6875rem / 1.5 var(--mono); text-align: center; }
kbd[data-key] { display: none; }
kbd[data-key]::before { content: attr(data-key) / ""; text-transform: uppercase; }
@media (hover: hover) and (min-width: 46rem) { .keys kbd[data-key] { display: inline-block; } }

.inline { display: inline-flex; }
.form { max-width: 38rem; }
.form > .button { align-self: flex-start; }
.field { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 0.25rem; }
.field label { font-size: 0.875rem; font-weight: 600; }
.field :is(input, select, textarea) { width: 100%; min-height: 2.25rem; padding: 0.35rem 0.6rem; border: 1px solid var(--edge); border-radius: 7px; background: var(--surface); color: inherit; font: inherit; outline-offset: 0; }
.field input[type="file"] { padding: 1.1rem; border-style: dashed; background: var(--paper); }
::file-selector-button { margin-inline-end: 0.75rem; padding: 0.35rem 0.75rem; border: 1px solid var(--edge); border-radius: 7px; background: var(--surface); color: inherit; font: 600 0.875rem var(--sans); cursor: pointer; }
.field textarea { resize: vertical; }
.field [aria-invalid] { border: 2px solid var(--bad); }
::placeholder { color: var(--soft); opacity: 1; }
.error { color: var(--bad); font-size: var(--small); font-weight: 600; }
input[type="checkbox"], input[type="radio"] { flex: none; width: 1.125rem; height: 1.125rem; accent-color: var(--accent); cursor: pointer; }
.tick { display: flex; align-items: flex-start; gap: 0.6rem; cursor: pointer; }
.tick input { margin-top: 0.15rem; }
.tick .hint { display: block; }
.filters { display: flex; flex-wrap: wrap; align-items: flex-end; gap: 0.6rem; }
.filters .field { flex: 2 1 14rem; }
.filters .field:has(select) { flex: 1 1 7rem; }
.filters .field label { color: var(--soft); font-size: var(--small); font-weight: 400; }
.filters .tick { align-items: center; min-height: 2.25rem; padding-inline: 0.3rem; }
.filters .tick input { margin: 0; }

.table { width: 100%; border-collapse: collapse; }
.table th { color: var(--soft); font-size: var(--small); font-weight: 400; white-space: nowrap; }
.table :is(th, td) { padding: 0.55rem 0.6rem; text-align: start; vertical-align: middle; }
.table tbody tr { border-top: 1px solid var(--rule); }
.table tr > :first-child { padding-inline-start: 0; }
.table tr > :last-child { padding-inline-end: 0; }
.table td { font-size: 0.875rem; }
.table .main { width: 50%; overflow-wrap: anywhere; }
.table .number, .table .actions { text-align: end; font-variant-numeric: tabular-nums; }
.table .actions .row { flex-wrap: nowrap; justify-content: flex-end; }
.table .pick { width: 1.75rem; }
.table .pick input { display: block; }
.bulk { position: sticky; bottom: 1rem; z-index: 2; display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem; padding: 0.65rem 1rem; border: 1px solid var(--rule); border-radius: var(--radius); background: var(--surface); box-shadow: var(--lifted); }
.bulk strong { margin-inline-end: auto; }
form:not(:has([name="ids"]:checked, [name="groups"]:checked)) .bulk { display: none; }

.progress { display: flex; align-items: center; gap: 0.75rem; white-space: nowrap; }
progress { flex: 1; min-width: 0; height: 1.1rem; accent-color: var(--accent); }
.chart { padding: 0.5rem 0.4rem 1.6rem 2.9rem; }
.chart > svg { display: block; width: 100%; height: 11rem; overflow: visible; }
.chart text { fill: var(--soft); font-size: 0.75rem; }
.grid { stroke: var(--rule); }
.fill { fill: var(--fill); }
.ringed { stroke: var(--surface); stroke-width: 3; paint-order: stroke; }
.rule { stroke: var(--fill); stroke-width: 1; stroke-dasharray: 3 3; }
.line { fill: none; stroke: var(--fill); stroke-width: 1.5; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.share-bar { display: block; width: 100%; min-width: 7rem; height: 0.6rem; border-radius: 1rem; background: var(--sunk); }
.legend { display: flex; flex-wrap: wrap; gap: 0.2rem 1.1rem; padding: 0; color: var(--soft); font-size: var(--small); list-style: none; }
.swatch { display: inline-block; width: 0.65rem; height: 0.65rem; margin-inline-end: 0.4rem; border-radius: 3px; background: var(--fill); forced-color-adjust: none; }

@media (max-width: 60rem) { .columns { grid-template-columns: minmax(0, 1fr); } }
@media (max-width: 46rem) {
  .card { padding: 1rem; }
  .button, .field :is(input, select, textarea) { min-height: 2.75rem; }
  /* Phones zoom in on a field whose text is smaller than this. */
  .field :is(input, select, textarea) { font-size: 1rem; }
  .table, .table tbody { display: block; }
  .table thead { display: none; }
  .table tbody tr { position: relative; display: flex; flex-wrap: wrap; align-items: center; gap: 0.3rem 1rem; padding-block: 0.7rem; }
  .table tbody tr:first-child { padding-top: 0; border-top: 0; }
  .table.picking tbody tr { padding-inline-start: 2.1rem; }
  .table td { min-width: 0; padding: 0; text-align: start; overflow-wrap: anywhere; }
  .table td:empty { display: none; }
  .table .main { order: -1; width: 100%; }
  .table .pick { position: absolute; inset-inline-start: 0; }
  .table td[data-head]:not(:has(.badge, svg))::before { content: attr(data-head) " "; color: var(--soft); font-size: var(--small); }
  .table td:has(svg) { width: 100%; }
}
`;
