// The steps of the batches that give links new addresses, or their citations a new proxy.
import { lookAtReplacement, warningOrRefusal } from "../../pipeline/curation/replacement.ts";
import { replaceUrl, restoreUrl } from "../../pipeline/curation/triage.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import { asReplaced } from "../../store/citations/state.ts";
import { requireLinkState } from "../../store/link-state.ts";
import { editLink } from "../../store/links.ts";
import type { Batch, Target } from "./record.ts";

/** The links of one step may all wait for the same host. */
const MOST_LOOKING_MS = 90 * SECOND_MS;

export async function vetTarget(
  home: Home,
  { force }: Pick<Batch, "force">,
  { id, newUrl, anchor, proxies }: Target,
): Promise<string | undefined> {
  // A proxy shows us only its sign-in page, and the page behind it stays the same.
  if (force || proxies || newUrl === undefined) return undefined;
  const linkState = await requireLinkState(home.table, id);
  if (linkState.link.url === newUrl) return undefined;
  return warningOrRefusal(await lookAtReplacement(home, linkState, { url: newUrl, anchor }, MOST_LOOKING_MS));
}

export async function readdress(home: Home, batch: Batch, target: Target): Promise<void> {
  const { url, anchor } = asReplaced((await requireLinkState(home.table, target.id)).link);
  const address = { url: target.newUrl ?? url, anchor: target.anchor ?? anchor };
  if (url === target.url) await replaceUrl(home, target.id, address, batch);
  else if (url !== target.newUrl) throw new RefusalError("conflict", "The link was changed meanwhile.");
}

export const restoreAddress = (home: Home, _: Batch, { id, url = "", newUrl }: Target, by: string): Promise<void> =>
  restoreUrl(home, id, { url, newUrl }, { by });

export async function changeProxies(home: Home, { id }: Batch, target: Target): Promise<void> {
  await editLink(home, target.id, (link) => {
    const earlier = (link.proxyChanges ?? []).filter((change) => change.id !== id);
    return { ...link, proxyChanges: [...earlier, ...(target.proxies ?? []).map((change) => ({ id, ...change }))] };
  });
}

export async function restoreProxies(home: Home, { id }: Batch, target: Target): Promise<void> {
  await editLink(home, target.id, ({ proxyChanges = [], ...link }) => {
    if (proxyChanges.at(-1)?.id !== id)
      throw new RefusalError("conflict", "That change of proxy has been undone, or followed by another.");
    const earlier = proxyChanges.filter((change) => change.id !== id);
    return { ...link, proxyChanges: earlier.length > 0 ? earlier : undefined };
  });
}
