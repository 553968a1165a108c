// Newer passages are darker and have a wider bar, so that age does not rest on colour alone.
export const STYLES = /* css */ `
.age-0 { --depth: 100%; --bar: 12px; }
.age-1 { --depth: 70%; --bar: 9px; }
.age-2 { --depth: 45%; --bar: 6px; }
.age-3 { --depth: 22%; --bar: 3px; }
.age-4, .undated { --depth: 0%; --bar: 1px; }
.passages > li, .swatch[class*="age-"] { border-inline-start: var(--bar) solid var(--accent); background: color-mix(in srgb, var(--band-fill) var(--depth), var(--surface)); }
.swatch[class*="age-"] { width: 1.6rem; height: 0.9rem; border-radius: 0; box-shadow: 0 0 0 1px var(--rule); vertical-align: -0.15rem; }
.passages { display: grid; gap: 3px; padding: 0; list-style: none; overflow-wrap: anywhere; }
.passages > li { display: grid; grid-template-columns: 15rem minmax(0, 48rem); gap: 0.25rem 1.25rem; padding-block: 0.6rem; padding-inline: calc(1.5rem - var(--bar)) 0.75rem; }
.passages > .undated { border-inline-start-color: transparent; }
.passages > .inferred { border-inline-start-style: dashed; }
.passages > .inferred .hint { font-style: italic; }
@media (max-width: 46rem) { .passages > li { grid-template-columns: minmax(0, 1fr); } }
`;
