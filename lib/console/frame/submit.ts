// Reads a posted form, and shows it again as it was typed if it is refused.
import { failureOf } from "../../app/failure.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Ctx } from "../env.ts";
import { editedIn, merged, refuseClash, type Saved } from "./edits.ts";

export type Posted = Readonly<{
  /** Trimmed, and empty if the field is missing. */
  text(name: string): string;
  /** Undefined where `text` is empty. */
  optional(name: string): string | undefined;
  number(name: string): number | undefined;
  ticked(name: string): boolean;
  all(name: string): string[];
  /** The lines of a text area that hold something. */
  lines(name: string): string[];
  file(name: string): File | undefined;
  /** The `ids` of the ticked rows, of which one field may hold several. Refuses when there are none. */
  picked(): string[];
  /** For a field whose values the operation checks. */
  choice<Value extends string>(name: string): Value;
  /** For a form that was drawn with `saved` values: its edits, laid over what is stored now. Refuses a clash. */
  over(saved: Saved): Edits;
}>;

export type Edits = Posted &
  Readonly<{
    /** Those of `values` whose fields were edited. */
    edited<Values extends object>(values: Values): Partial<Values>;
  }>;

function postedOf(data: FormData): Posted {
  const all = (name: string): string[] => data.getAll(name).filter((value) => typeof value === "string");
  const text = (name: string): string => (all(name)[0] ?? "").replaceAll("\r\n", "\n").trim();
  return {
    all,
    text,
    optional: (name) => text(name) || undefined,
    number: (name) => (text(name) ? Number(text(name)) : undefined),
    ticked: (name) => data.has(name),
    lines: (name) =>
      text(name)
        .split("\n")
        .flatMap((line) => line.trim() || []),
    file: (name) => data.getAll(name).find((value): value is File => typeof value !== "string" && value.name !== ""),
    picked() {
      const ids = all("ids").flatMap((some) => some.split(" "));
      if (ids.length === 0) throw new RefusalError("invalid", "Tick the rows to act on first.");
      return ids;
    },
    choice: (name) => text(name) as never,
    over(saved) {
      refuseClash(data, saved);
      const names = editedIn(data, saved);
      return {
        ...postedOf(merged(data, saved)),
        edited: (values) =>
          Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name))) as never,
      };
    },
  };
}

type Screen = (c: Ctx) => Response | Promise<Response>;

/** No change to the form could cure a refusal with one of these statuses, so it gets the error page. */
const PAST_MENDING = [401, 403, 404];

/** The handler of a form's post. `again` draws the screen that the form is on. */
export function submit(act: (c: Ctx, form: Posted) => Promise<Response>, again?: Screen): Screen {
  return async (c) => {
    const typed = c.req.header("Content-Type") ? await c.req.formData().catch(unreadable) : new FormData();
    try {
      return await act(c, postedOf(typed));
    } catch (error) {
      if (!again) throw error;
      const { status, detail } = failureOf(error, c.var.deps.home.log);
      if (PAST_MENDING.includes(status)) throw error;
      c.set("refused", { action: c.req.path, typed, message: detail });
      c.status(status);
      return again(c);
    }
  };
}

function unreadable(cause: unknown): never {
  throw new RefusalError("invalid", "That form could not be read. Go back and send it again.", { cause });
}
