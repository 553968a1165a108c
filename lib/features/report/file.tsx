// The report as a file to print or to send on.
import { standalonePage } from "../../formats/standalone.tsx";
import fileStyles from "./file.css.text.js";
import type { Report } from "./record.ts";
import { type Parts, ReportSections } from "./sections.tsx";

const Frame: Parts["Frame"] = ({ title, hint, children }) => (
  <section>
    <h2>{title}</h2>
    {hint && <p class="hint">{hint}</p>}
    {children}
  </section>
);

const Table: Parts["Table"] = ({ caption, columns: [first, ...others], rows }) => (
  <section class="scrolls" tabindex={0} aria-label={caption}>
    <table>
      <thead>
        <tr>
          {[first, ...others].map((column) => (
            <th scope="col">{column?.head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            <th scope="row">{first?.cell(row)}</th>
            {others.map(({ cell }) => (
              <td>{cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </section>
);

export function fileOf(collectionName: string, report: Report): string {
  const day = new Date(report.madeAt).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return standalonePage(
    `Link report: ${collectionName}`,
    <>
      <p class="hint">Made by linkdrift on {day}. The last month is counted up to that day.</p>
      <ReportSections report={report} Frame={Frame} Table={Table} />
    </>,
    fileStyles,
  );
}
