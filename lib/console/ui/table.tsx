import type { Child } from "hono/jsx";
import { grouped } from "../../stats/figures.ts";

export type Column<Row> = Readonly<{
  head: string;
  cell(row: Row): Child;
  /** `main` takes the spare width and heads the row on a phone. `actions` has a heading for screen readers only. */
  kind?: "main" | "number" | "actions";
}>;

type TableProps<Row> = Readonly<{
  /** For screen readers. */
  caption: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** Gives each row a tick box that posts its value as `ids`. */
  pick?(row: Row): Readonly<{ value: string; label: string }>;
  /** Said in place of a table with no rows. */
  empty?: string;
}>;

/** Without `autocomplete`, Back would put the old ticks on whichever rows stand in those places by then. */
export function Pick({ value, label }: { value: string; label: string }): Child {
  return <input type="checkbox" name="ids" value={value} autocomplete="off" aria-label={`Select ${label}`} />;
}

/** Ticks every box within the nearest `data-picks`. It needs the script. */
export function PickAll({ label }: { label: string }): Child {
  return <input type="checkbox" class="scripted" autocomplete="off" data-pick-all aria-label={label} />;
}

/** Like `PickAll`, for a group of which `more` rows are not shown. It posts its value as `groups`, which covers them all. */
export function PickGroup({ value, label, more }: { value: string; label: string; more: number }): Child {
  return (
    <input
      type="checkbox"
      name="groups"
      value={value}
      autocomplete="off"
      data-pick-all
      data-more={more}
      aria-label={label}
    />
  );
}

/** On a phone each row becomes a short list of names and values. */
export function Table<Row>({ caption, columns, rows, pick, empty }: TableProps<Row>): Child {
  if (rows.length === 0) return empty && <p class="hint">{empty}</p>;
  return (
    <table class={pick ? "table picking" : "table"} data-picks={pick && ""}>
      <caption class="unseen">{caption}</caption>
      <thead>
        <tr>
          {pick && (
            <td class="pick">
              <PickAll label="Select all on this page" />
            </td>
          )}
          {columns.map(({ head, kind }) => (
            <th scope="col" class={kind}>
              {kind === "actions" ? <span class="unseen">{head}</span> : head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {pick && (
              <td class="pick">
                <Pick {...pick(row)} />
              </td>
            )}
            {columns.map(({ head, cell, kind }) => (
              <td class={kind} data-head={kind === "main" || kind === "actions" ? undefined : head}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/**
 * The buttons that act on ticked rows. It stays in view, and with the script it appears once something is ticked.
 * With `matching`, it offers to act on all that match the list's filters, on whatever page they are.
 */
export function BulkBar({ matching, children }: { matching?: number; children: Child }): Child {
  return (
    <div class="bulk">
      {/* Enter on a tick box presses a form's first button, which should do nothing. */}
      <button type="submit" disabled hidden />
      <strong data-picked aria-live="polite">
        With the selected:
      </strong>
      {matching !== undefined && (
        <label class="tick">
          <input type="checkbox" name="all" value={matching} autocomplete="off" />
          <span>All {grouped(matching)} that match</span>
        </label>
      )}
      {children}
    </div>
  );
}
