// A row as HTML for mail programs and feed readers, which take only inline styles and link whatever looks like an address.
import { html } from "hono/html";
import { inert } from "../../alerts/wording/inert.ts";
import type { ChangeRow, ShownEdit } from "./row-shape.ts";
import { amountsOf, subjectOf } from "./wording.ts";

export type Html = ReturnType<typeof html>;

export const MUTED = "color:#52606d;font-size:14px";
const MOST_CHARS = 2000;

export const harmless = (text: string): string => inert(text, MOST_CHARS);

function spanHtml({ text, change }: ShownEdit["spans"][number]): Html {
  const spaced = text.replace(/\S(.*\S)?/s, harmless);
  if (change === "removed") return html`<del style="background:#fbe7e3;color:#1f2933">${spaced}</del>`;
  return change === "added" ? html`<ins style="background:#e2f2e8;color:#1f2933">${spaced}</ins>` : html`${spaced}`;
}

function editHtml(edit: ShownEdit): Html {
  const heading = [subjectOf(edit), edit.label && harmless(edit.label)].filter(Boolean).join(": ");
  return html`<p dir="auto" style="margin:8px 0">${heading && html`<span style="${MUTED}">${heading}</span><br>`}${edit.spans.map(spanHtml)}</p>`;
}

/** The page's two versions side by side, or for many pages the list of them. */
export function consolePathOf(
  collectionId: string,
  row: ChangeRow,
  span: Readonly<{ since: string; until?: string }>,
): string {
  if (row.pages === 1) return `/visits/${row.visitId}?before=${row.beforeVisitId}`;
  const query = new URLSearchParams({ group: row.group, since: span.since, ...(span.until && { until: span.until }) });
  return `/collections/${collectionId}/changes?${query}`;
}

export function rowHtml(row: ChangeRow): Html {
  const terms = [
    ...row.termsLost.map((term) => `Lost “${term}”`),
    ...row.termsGained.map((term) => `Gained “${term}”`),
  ];
  return html`${terms.length > 0 && html`<p style="margin:8px 0"><b>${terms.join(" · ")}</b></p>`}${row.edits.map(editHtml)}${row.hasMoreEdits && html`<p style="margin:8px 0;${MUTED}">And more. In all, ${amountsOf(row) || "several links changed"}.</p>`}`;
}
