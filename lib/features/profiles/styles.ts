// How the sections look. Whatever page shows them gives --ink, --soft and --rule.
export const STYLES = /* css */ `
.profile { --series-0: #0f766e; --series-1: #c2410c; --series-2: #4f46e5; --series-3: #a21caf; --series-4: #57534e; display: grid; grid-template-columns: minmax(0, 1fr); gap: 1.25rem; }
@media (prefers-color-scheme: dark) { .profile { --series-0: #5ec9bd; --series-1: #fb923c; --series-2: #a5b4fc; --series-3: #f0abfc; --series-4: #d6d3d1; } }
.profile .series-0 { --series: var(--series-0); }
.profile .series-1 { --series: var(--series-1); --dashes: 7 3; }
.profile .series-2 { --series: var(--series-2); --dashes: 2 3; }
.profile .series-3 { --series: var(--series-3); --dashes: 9 3 2 3; }
.profile .series-4 { --series: var(--series-4); --dashes: 4 6; }
.profile .pairs { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 26rem), 1fr)); gap: 1.25rem; }
.profile section .pairs { column-gap: 3rem; }
.profile h2, .profile bdi { overflow-wrap: anywhere; }
.profile h3 { margin: 0 0 0.3rem; font-size: 0.9375rem; }
.profile .hint { display: block; margin: 0; color: var(--soft); font-size: 0.8125rem; }
.profile table { width: 100%; border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
.profile tbody th { font-weight: 400; }
.radar { margin: 0; }
.radar > svg { display: block; width: 100%; max-width: 32rem; margin-inline: auto; overflow: visible; }
.radar text { fill: var(--ink); font-size: 12px; dominant-baseline: auto; }
@media (max-width: 30rem) { .radar text { font-size: 16px; } }
.radar .web { fill: none; stroke: var(--rule); }
.radar .wash { fill: var(--series); opacity: 0.1; }
.radar .outline { fill: none; stroke: var(--series); stroke-width: 2; stroke-dasharray: var(--dashes, none); }
.radar circle { fill: var(--series); opacity: 1; }
.radar figcaption { display: flex; flex-wrap: wrap; justify-content: center; gap: 0.3rem 1.25rem; font-size: 0.875rem; text-align: center; }
.radar figcaption svg { width: 1.75rem; height: 0.5rem; margin-inline-end: 0.4rem; }
.radar figcaption .hint { width: 100%; max-width: none; }
.bars :is(th, td) { padding: 0.15rem 0; border: 0; text-align: start; }
.bars th { width: 48%; padding-inline-end: 0.75rem; overflow-wrap: anywhere; }
.bars td > div { display: flex; align-items: center; gap: 0.6rem; }
.bars svg { flex: 1; width: 0; height: 0.6rem; border-radius: 2px; background: var(--rule); fill: var(--series-0); }
.bars td span { min-width: 2.75rem; text-align: end; white-space: nowrap; }
.metrics { overflow-x: auto; }
.metrics :is(th, td) { padding: 0.35rem 0 0.35rem 1rem; border-bottom: 1px solid var(--rule); text-align: end; }
.metrics td { white-space: nowrap; }
.metrics th:first-child { min-width: 9rem; padding-inline-start: 0; text-align: start; }
.metrics .missing { color: var(--soft); font-style: italic; }
`;
