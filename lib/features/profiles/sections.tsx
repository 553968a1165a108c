// The sections in which profiles are shown. The console and the report each put them in a frame of their own.
import type { Child, FC } from "hono/jsx";
import { range, sum } from "../../stats/descriptive.ts";
import type { Compared, Comparison } from "./compare.ts";
import { EVIDENCE, type Evidence, type Profile } from "./profile.ts";
import { Radar } from "./radar.tsx";
import { basisOf, figure, LABELS, MISSING, share, shownFor, valueText, whyMissing } from "./wording.ts";

type Bar = Readonly<{ name: Child; length: number; text: string }>;

/** `length` is from 0 to 1. */
const Bars: FC<{ caption: string; bars: readonly Bar[]; none: string }> = ({ caption, bars, none }) =>
  bars.length === 0 ? (
    <p class="hint">{none}</p>
  ) : (
    <table class="bars" aria-label={caption}>
      {bars.map(({ name, length, text }) => (
        <tr>
          <th scope="row">{name}</th>
          <td>
            <div>
              <svg aria-hidden="true">
                <rect width={`${(100 * length).toFixed(1)}%`} height="100%" rx={2} />
              </svg>
              <span>{text}</span>
            </div>
          </td>
        </tr>
      ))}
    </table>
  );

const Spreads: FC<Comparison> = ({ spreads }) => {
  const widest = spreads[0]?.spread || 1;
  const bars = spreads.map(({ metric, spread }) => ({
    name: LABELS[metric].name,
    length: spread / widest,
    text: share(spread),
  }));
  return <Bars caption="Spread of each metric" bars={bars} none="No metric was measured for two of them." />;
};

const Distances: FC<Comparison> = ({ profiles }) => {
  const names = profiles.map(({ collection }) => collection);
  const bars = profiles
    .flatMap(({ collection, distances }, at) =>
      distances.filter((to) => names.indexOf(to.collection) > at).map((to) => ({ from: collection, ...to })),
    )
    .sort((a, b) => (a.distance ?? 2) - (b.distance ?? 2))
    .map(({ from, collection, distance, metrics }) => ({
      name: (
        <>
          <bdi>{from}</bdi> and <bdi>{collection}</bdi> <span class="hint">By {metrics} of the 10 metrics</span>
        </>
      ),
      length: distance ?? 0,
      text: distance === null ? MISSING : share(distance),
    }));
  return <Bars caption="Distances" bars={bars} none="" />;
};

const Metrics: FC<Comparison> = ({ profiles }) => (
  <section class="metrics" tabindex={0} aria-label="Table of metrics">
    <table>
      <thead>
        <tr>
          <th scope="col">Metric</th>
          {profiles.map(({ collection }) => (
            <th scope="col">{collection}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {shownFor(profiles).map((metric) => (
          <tr>
            <th scope="row">
              {LABELS[metric].name} <span class="hint">{LABELS[metric].meaning}</span>
            </th>
            {profiles
              .map((profile) => valueText(profile, metric))
              .map((text) => (
                <td class={text === MISSING ? "missing" : undefined}>{text}</td>
              ))}
          </tr>
        ))}
      </tbody>
    </table>
  </section>
);

const MOST_PERIODS = 10;

/** The last years one by one, up to the latest that is not in the future, and the rest lumped at either end. */
function periodsOf(years: Profile["contentYears"], measuredAt: string): Bar[] {
  const countIn = (from: number, to: number): number =>
    sum(years.filter(({ year }) => year >= from && year <= to).map(({ count }) => count));
  const [total, thisYear] = [countIn(0, Infinity), new Date(measuredAt).getUTCFullYear()];
  // A few stray dates should not push the bulk into "earlier".
  const last = Math.min(thisYear, years.find(({ year }) => countIn(0, year) >= 0.98 * total)?.year ?? 0);
  const first = Math.max(years[0]?.year ?? 1, last - MOST_PERIODS + 3);
  const single = range(Math.max(0, last - first + 1)).map((at) => first + at);
  const periods = [
    { name: "Earlier", count: countIn(0, Math.min(first - 1, last)) },
    ...single.map((year) => ({ name: String(year), count: countIn(year, year) })),
    { name: "Later", count: countIn(last + 1, Infinity) },
  ].filter(({ name, count }) => count > 0 || Number(name) > 0);
  const most = Math.max(...periods.map(({ count }) => count));
  return periods.map(({ name, count }) => ({ name, length: count / most, text: figure(count) }));
}

const DATED_BY: Readonly<Record<Evidence, string>> = {
  markup: "markup",
  url: "address",
  header: "headers",
  archive: "an archive",
};

function evidenceOf({ publicationEvidence }: Profile): string {
  const used = EVIDENCE.filter((kind) => publicationEvidence[kind] > 0);
  const parts = used.map((kind) => `${figure(publicationEvidence[kind])} by ${DATED_BY[kind]}`);
  return parts.length > 0 ? `Dated: ${parts.join(", ")}.` : "";
}

const Details: FC<{ profile: Compared }> = ({ profile }) => {
  const { collection, measuredAt, grades } = profile;
  const topics = profile.topics.map(({ topic, rate, margin }) => ({
    name: topic,
    length: rate,
    text: share(rate, margin),
  }));
  const hosts = profile.hosts.map(({ host, links, share }) => ({ name: host, length: share, text: figure(links) }));
  const lists = [
    ["Topics, by share of pages", topics, ""],
    ["Top hosts, by links", hosts, ""],
    ["Pages by year of publication", periodsOf(profile.publicationYears, measuredAt), evidenceOf(profile)],
    ["Dates mentioned, by year", periodsOf(profile.contentYears, measuredAt), ""],
  ] as const;
  return (
    <>
      {grades && (
        <p>
          It is written at school grade {grades.median}. Half of its English pages lie between grades {grades.lower} and{" "}
          {grades.upper}.
        </p>
      )}
      <div class="pairs">
        {lists.map(([title, bars, note]) => (
          <div>
            <h3>{title}</h3>
            <Bars caption={`${title}: ${collection}`} bars={bars} none="None could be found." />
            {note && <p class="hint">{note}</p>}
          </div>
        ))}
      </div>
      {whyMissing(profile).length > 0 && (
        <div>
          <h3>What is missing, and why</h3>
          {whyMissing(profile).map((why) => (
            <p class="hint">{why}</p>
          ))}
        </div>
      )}
    </>
  );
};

export type Frame = (props: { title: Child; hint?: Child; children?: Child }) => Child;

/** `dayOf` writes a day as the reader should see it. */
type Props = { comparison: Comparison; Frame: Frame; dayOf?: (time: string) => string };

export const ProfileSections: FC<Props> = ({ comparison, Frame, dayOf = (time) => time.slice(0, 10) }) => {
  const { profiles } = comparison;
  const chart = (
    <Frame title="At a glance">
      <Radar profiles={profiles} />
    </Frame>
  );
  const metrics = (
    <Frame title="Metrics" hint="A figure with ± comes from a random sample, and its error is at 95% confidence.">
      <Metrics {...comparison} />
    </Frame>
  );
  return (
    <div class="profile">
      <div class="pairs">
        {chart}
        {profiles.length === 1 ? (
          metrics
        ) : (
          <div class="profile">
            <Frame title="Distance" hint="From 0 for the same profile to 1. A metric that either lacks is left out.">
              <Distances {...comparison} />
            </Frame>
            <Frame title="What tells them apart" hint="Each metric's standard deviation over the collections.">
              <Spreads {...comparison} />
            </Frame>
          </div>
        )}
      </div>
      {profiles.length > 1 && metrics}
      {profiles.map((profile) => (
        <Frame title={profile.collection} hint={`${basisOf(profile)} Measured on ${dayOf(profile.measuredAt)}.`}>
          <Details profile={profile} />
        </Frame>
      ))}
    </div>
  );
};
