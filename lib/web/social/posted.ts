// Whether anyone has posted an address, on the networks that can be searched by address.
import { ServiceError, type WaitOptions, type Web } from "../contract.ts";
import { isClearedFor } from "../public.ts";
import { wasPostedOnBluesky } from "./bluesky.ts";
import { hasRedditApp, wasPostedOnReddit } from "./reddit.ts";
import { wasPostedOnX } from "./x.ts";

export type PostSearch = Readonly<{
  names: readonly string[];
  /**
   * False only when every network that was asked said no: if one could not say and none said yes, its error is
   * thrown. Undefined for an address that may not be named to any of them.
   */
  wasPosted(url: string, manner?: WaitOptions): Promise<boolean | undefined>;
}>;

/** Undefined when the installation has a key for none of them. */
export function openPostSearch(web: Web): PostSearch | undefined {
  const { blueskyUrl, blueskyKey, xUrl, xKey } = web.settings.services;
  // X comes last, since it bills for each post that it finds.
  const networks = (
    [
      { name: "Bluesky", service: "blueskyUrl", isSetUp: blueskyUrl && blueskyKey, ask: wasPostedOnBluesky },
      { name: "Reddit", service: "redditUrl", isSetUp: hasRedditApp(web), ask: wasPostedOnReddit },
      { name: "X", service: "xUrl", isSetUp: xUrl && xKey, ask: wasPostedOnX },
    ] as const
  ).filter(({ isSetUp }) => isSetUp);

  async function wasPosted(url: string, manner: WaitOptions = {}): Promise<boolean | undefined> {
    const cleared = await Promise.all(
      networks.map(({ service }) => isClearedFor(web, url, web.settings.services[service])),
    );
    const asked = networks.filter((_, at) => cleared[at]);
    let failure: ServiceError | undefined;
    for (const { ask } of asked) {
      try {
        if (await ask(web, url, manner)) return true;
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        failure ??= error;
      }
    }
    if (failure) throw failure;
    return asked.length > 0 ? false : undefined;
  }

  return networks.length > 0 ? { names: networks.map(({ name }) => name), wasPosted } : undefined;
}
