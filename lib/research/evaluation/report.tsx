// An evaluation as one HTML file, with no scripts and nothing to fetch.
import type { FC } from "hono/jsx";
import { standalonePage } from "../../formats/standalone.tsx";
import { grouped } from "../../stats/figures.ts";
import { GroupStrips, ScoreBars } from "./charts.tsx";
import type { Evaluation } from "./evaluate.ts";
import { findingOf, titleOf } from "./extractors.ts";
import type { Result } from "./trial.ts";

const COUNTS = [
  ["truePositives", "Caught"],
  ["falseNegatives", "Missed"],
  ["falsePositives", "Wrongly flagged"],
  ["trueNegatives", "Rightly passed"],
] as const;

const Counts: FC<{ results: readonly Result[] }> = ({ results }) => (
  <table>
    <thead>
      <tr>
        <th scope="col">Detector</th>
        {COUNTS.map(([, name]) => (
          <th scope="col">{name}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {results.map((result) => (
        <tr>
          <th scope="row">{result.detector}</th>
          {COUNTS.map(([count]) => (
            <td>{grouped(result[count])}</td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

const Report: FC<Evaluation> = ({ pages, visits, abnormalVisits, results, comparisons }) => {
  const ranked = results.toSorted((a, b) => b.f1 - a.f1);
  return (
    <>
      <p>
        Pages: {grouped(pages)}. Visits: {grouped(visits)}, of which {grouped(abnormalVisits)} are labelled abnormal. A
        detector that never spoke would have an accuracy of {(1 - abnormalVisits / visits).toFixed(3)}, so go by F1.
      </p>
      <h2>Scores</h2>
      <p>
        F1, precision and recall are those of the abnormal class. Each reference detector was tested on a visit and then
        trained on its label. The default judge, in blue, was given no labels.
      </p>
      <ScoreBars results={ranked} />
      <h2>Visits</h2>
      <Counts results={ranked} />
      {comparisons.map((comparison) => (
        <section>
          <h2>{titleOf(comparison)}</h2>
          <p>{findingOf(comparison)}</p>
          <p>A dot is one detector on one set, and a bar is the mean. Blue rows cannot be told from the best.</p>
          <GroupStrips comparison={comparison} />
        </section>
      ))}
    </>
  );
};

export const reportOf = (evaluation: Evaluation): string =>
  standalonePage("Detectors compared", <Report {...evaluation} />);
