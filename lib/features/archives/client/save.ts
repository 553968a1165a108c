// Save Page Now: asking the Wayback Machine to make a copy.
import { z } from "zod";
import { ServiceError, type ServiceRequest, type WaitOptions, type Web } from "../../../web/contract.ts";
import { jsonOf, serviceSetting } from "../../../web/service.ts";
import { limitFor } from "./archive.ts";

const SERVICE = "Save Page Now";
/** One under the service's limit for an account. */
const SAVES_PER_MINUTE = 6;

export type Saving = Readonly<
  | { state: "pending"; jobId: string }
  | { state: "saved"; viewUrl: string }
  /** The account's allowance is used up, which says nothing of the page. */
  | { state: "later"; reason: string }
  | { state: "failed"; reason: string }
>;

const ANSWER = z
  .object(
    Object.fromEntries(
      ["status", "status_ext", "message", "job_id", "timestamp", "original_url"].map((name) => [
        name,
        z.string().nullish(),
      ]),
    ),
  )
  .partial();

const ALLOWANCE_USED = /^error:(user-session-limit|too-many-requests|service-unavailable|max-daily-bandwidth)/;

export const canSave = ({ settings: { services } }: Web): boolean =>
  Boolean(services.waybackUrl && services.waybackKey);

async function ask(web: Web, path: string, request: Partial<ServiceRequest>): Promise<Saving> {
  const [waybackUrl, waybackKey] = [serviceSetting(web, "waybackUrl"), serviceSetting(web, "waybackKey")];
  const reply = await web.call({
    limit: limitFor(web, waybackUrl, "replay"),
    ...request,
    url: `${waybackUrl}/${path}`,
    headers: { ...request.headers, accept: "application/json", authorization: `LOW ${waybackKey}` },
    redirect: "manual",
    trusted: true,
  });
  if (reply.status === 401) throw new ServiceError(`${SERVICE} refused the key. Check LINKDRIFT_WAYBACK_KEY.`);
  const answer = jsonOf(reply, SERVICE, ANSWER);
  if (answer.status === "success" && answer.timestamp && answer.original_url)
    return { state: "saved", viewUrl: `${waybackUrl}/web/${answer.timestamp}/${answer.original_url}` };
  if (answer.status !== "error" && answer.job_id) return { state: "pending", jobId: answer.job_id };
  const reason = (answer.message ?? answer.status_ext ?? "No reason was given.").slice(0, 300);
  return { state: ALLOWANCE_USED.test(answer.status_ext ?? "") ? "later" : "failed", reason };
}

export const startSaving = (web: Web, url: string, manner: WaitOptions = {}): Promise<Saving> =>
  ask(web, "save", {
    ...manner,
    method: "POST",
    headers: { "content-type": "application/x-www-form-urlencoded" },
    body: String(new URLSearchParams({ url })),
    limit: { name: "save-page-now", perMinute: SAVES_PER_MINUTE },
  });

export const checkSaving = (web: Web, jobId: string, manner: WaitOptions = {}): Promise<Saving> =>
  ask(web, `save/status/${encodeURIComponent(jobId)}`, manner);
