// One or more profiles as a file to hand to a colleague.
import { standalonePage } from "../../formats/standalone.tsx";
import type { Comparison } from "./compare.ts";
import { type Frame, ProfileSections } from "./sections.tsx";
import { STYLES } from "./styles.ts";

const STYLE = /* css */ `
:root { --soft: color-mix(in srgb, var(--ink) 75%, var(--paper)); --rule: color-mix(in srgb, var(--ink) 16%, var(--paper)) }
h1 { line-height: 1.2; overflow-wrap: anywhere }
.part { display: flex; flex-direction: column; gap: 0.9rem; min-width: 0; margin-top: 1rem }
.part :is(h2, p) { margin: 0; max-width: none }
main .profile .pairs { column-gap: 3rem }
${STYLES}`;

const Part: Frame = ({ title, hint, children }) => (
  <section class="part">
    <div>
      <h2>{title}</h2>
      {hint && <p class="hint">{hint}</p>}
    </div>
    {children}
  </section>
);

export function reportOf(comparison: Comparison): string {
  const [first, ...others] = comparison.profiles.map(({ collection }) => collection);
  const against = others.length > 2 ? `${others.length} other collections` : others.join(" and ");
  return standalonePage(
    others.length > 0 ? `${first} compared with ${against}` : `Profile of ${first}`,
    <>
      <p>
        What each collection of web links is about, how varied it is, how old, how well known, and for whom it is
        written. The metrics are the characterizing suite of Nwala, Weigle and Nelson (2018), measured by linkdrift.
      </p>
      <ProfileSections comparison={comparison} Frame={Part} />
    </>,
    STYLE,
  );
}
