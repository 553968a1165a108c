// A form that answers with a screen, as one that shows a new secret must, is sent again when that screen is reloaded.
import { DAY_MS } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { idFrom, newId } from "../../ports/ids.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import { rowAbsent } from "../../ports/table.ts";
import type { Ctx } from "../env.ts";
import type { Posted } from "./submit.ts";

/** As long as a session lasts, since a browser may restore its tabs weeks later. */
const REMEMBERED_MS = 30 * DAY_MS;

const sentForms = recordType<{ id: string; atMs: number }, { id: string }>(
  ({ id }) => ({ pk: `form#${id}`, sk: "sent" }),
  ({ atMs }) => ({ ttl: ttlAt(atMs + REMEMBERED_MS) }),
);

/** The hidden field that tells one showing of a form from the next. */
export const onceField = (): Readonly<{ once: string }> => ({ once: newId() });

type Act = (c: Ctx, form: Posted) => Promise<Response>;

/** Does `act` the first time that a form is sent, and `repeated` when it comes again with nothing changed. */
export function once(act: Act, repeated: (c: Ctx) => Response): Act {
  return async (c, form) => {
    if (!form.optional("once")) return act(c, form);
    const { table, clock } = c.var.deps.home;
    const sent = { id: idFrom(c.req.path, JSON.stringify([...(await c.req.formData())])), atMs: clock.nowMs() };
    if (!(await guardPassed(table.put(sentForms.toRow(sent), rowAbsent)))) return repeated(c);
    try {
      return await act(c, form);
    } catch (error) {
      await table.delete(sentForms.key(sent));
      throw error;
    }
  };
}
