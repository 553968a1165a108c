// One or more profiles as a file to hand to a colleague.
import { standalonePage } from "../../formats/standalone.tsx";
import type { Comparison } from "./compare.ts";
import reportStyles from "./report.css.text.js";
import sectionStyles from "./sections.css.text.js";
import { type Frame, ProfileSections } from "./sections.tsx";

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
    reportStyles + sectionStyles,
  );
}
