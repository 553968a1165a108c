// Questions to a wiki's api.php.
import { z } from "zod";
import { RefusalError } from "../../../ports/errors.ts";
import { ServiceError } from "../../../web/contract.ts";
import { jsonOf } from "../../../web/service.ts";
import type { Caller } from "../sign-in.ts";
import { getFrom, withParameters } from "./api.ts";

export type Parameters = Readonly<Record<string, string>>;
export type Ask = <T>(parameters: Parameters, shape: z.ZodType<T>) => Promise<T>;

/** A source's address may go on with a query that names the page or category to read. */
export const apiOf = (sourceUrl: string): string => sourceUrl.replace(/[?#].*/, "");

const refusal = z.object({ error: z.object({ code: z.string(), info: z.string() }) });

/** The API answers HTTP 200 even when it refuses. */
export const askerOf =
  (call: Caller, api: string, signal?: AbortSignal): Ask =>
  async (parameters, shape) => {
    const url = withParameters(api, { format: "json", formatversion: "2", ...parameters });
    const reply = await getFrom(call, url, signal);
    const { error } = refusal.safeParse(jsonOf(reply, "The wiki")).data ?? {};
    if (error?.code === "readapidenied")
      throw new RefusalError("forbidden", "The wiki is private. Connect the source with a bot password.");
    if (error) throw new ServiceError(`The wiki refused: ${error.info.slice(0, 300)}`);
    return jsonOf(reply, "The wiki", shape);
  };

const siteInfo = z.object({
  query: z.object({
    general: z.object({ sitename: z.string() }),
    namespaces: z.record(z.string(), z.object({ id: z.int() })),
  }),
});

export const siteInfoBy = async (ask: Ask): Promise<z.infer<typeof siteInfo>["query"]> =>
  (await ask({ action: "query", meta: "siteinfo", siprop: "general|namespaces" }, siteInfo)).query;
