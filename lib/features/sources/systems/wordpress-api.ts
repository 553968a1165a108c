// Where things are in WordPress's REST API.
import { z } from "zod";
import { jsonOf } from "../../../web/service.ts";
import type { Caller } from "../sign-in.ts";
import { getFrom, withParameters } from "./api.ts";

/** `root` ends in `/wp-json/`, or in `?rest_route=/` on a site without pretty permalinks. */
export function routeUrl(root: string, route: string, parameters: Readonly<Record<string, string>> = {}): string {
  const isPlain = new URL(root).searchParams.has("rest_route");
  return isPlain
    ? withParameters(root, { rest_route: `/${route}`, ...parameters })
    : withParameters(new URL(route, root).href, parameters);
}

/** These hold a site's design, menus, settings and uploads, and are no pages to read. */
export const isContentType = (type: string): boolean =>
  !/^(wp_.*|attachment|nav_menu_item|revision|custom_css|customize_changeset|oembed_cache|user_request)$/.test(type);

const types = z.record(z.string(), z.object({ rest_base: z.string(), rest_namespace: z.string().default("wp/v2") }));

/** The route of each kind of post that the site has, such as `wp/v2/posts` and `wp/v2/pages`. */
export async function postRoutesOf(call: Caller, root: string, signal?: AbortSignal): Promise<string[]> {
  const found = jsonOf(await getFrom(call, routeUrl(root, "wp/v2/types"), signal), "WordPress", types);
  return Object.entries(found).flatMap(([type, { rest_base, rest_namespace }]) =>
    isContentType(type) ? `${rest_namespace}/${rest_base}` : [],
  );
}

/** `site` is where WordPress is installed, which need not be the address of its front page. */
export const editUrlOf = (site: string, postId: string): string =>
  `${site.replace(/\/$/, "")}/wp-admin/post.php?post=${postId}&action=edit`;
