// Debian's MediaWiki on loopback, on SQLite.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { workplace } from "./programs.ts";

const INSTALLED = "/usr/share/mediawiki";

const ROUTER = `<?php
if (!str_starts_with($_SERVER['REQUEST_URI'], '/wiki/')) return false;
$_SERVER['SCRIPT_NAME'] = '/index.php';
require '${INSTALLED}/index.php';`;

const settingsFor = (dir: string) => `
$wgArticlePath = '/wiki/$1';
$wgCacheDirectory = '${dir}/cache';
$wgPingback = $wgEnableEmail = $wgUseInstantCommons = false;
$wgJobRunRate = 0;
$wgRateLimits = [];
// The wiki counts in whole seconds, so it would keep serving a page that it drew in the second of its template's edit.
$wgParserCacheType = CACHE_NONE;
// Tests switch this on by making the file.
if (file_exists('${dir}/private')) $wgGroupPermissions['*']['read'] = $wgGroupPermissions['*']['edit'] = false;
`;

/** A wiki with only its main page, which anyone may edit. `bot` is a bot password that may edit existing pages. */
export async function startMediaWiki() {
  const place = workplace("mediawiki", (dir) => ({ MW_CONFIG_FILE: join(dir, "LocalSettings.php") }));
  const { dir } = place;
  writeFileSync(join(dir, "router.php"), ROUTER);
  const origin = await place.serve(INSTALLED, join(dir, "router.php"));
  const maintain = (script: string, ...args: string[]) => place.php(`${INSTALLED}/maintenance/${script}.php`, ...args);
  await maintain(
    "install",
    ...["--dbtype=sqlite", `--dbpath=${dir}/db`, `--confpath=${dir}`, `--server=${origin}`, "--scriptpath="],
    ...["--skins=MonoBook", "--extensions=Cite", "--pass=only-for-these-tests", "Library wiki", "Admin"],
  );
  appendFileSync(join(dir, "LocalSettings.php"), settingsFor(dir));
  const bot = { user: "Admin@linkdrift", secret: "0123456789abcdefghijklmnopqrstuv" };
  await maintain("createBotPassword", "--appid=linkdrift", "--grants=basic,editpage", "Admin", bot.secret);

  /** Calls the API as a visitor who has not signed in. */
  async function api(parameters: Record<string, string>) {
    const body = new URLSearchParams({ format: "json", formatversion: "2", ...parameters });
    const answer = await (await fetch(`${origin}/api.php`, { method: "POST", body })).json();
    if (answer.error) throw new Error(`MediaWiki refused: ${answer.error.info}`);
    return answer;
  }

  return {
    origin,
    bot,
    api,
    maintain,
    /** Makes or replaces a page. Answers with its `pageid` and `newrevid`. */
    edit: async (title: string, text: string) => (await api({ action: "edit", title, text, token: "+\\" })).edit,
    /** The page's revisions, latest first, each with its `user`, `comment` and `content`. */
    async history(titles: string) {
      const { query } = await api({
        action: "query",
        prop: "revisions",
        titles,
        rvlimit: "50",
        rvprop: "user|comment|content",
      });
      return query.pages[0].revisions;
    },
    /** From now on only those who have signed in may read or edit. */
    makePrivate: () => writeFileSync(join(dir, "private"), ""),
    stop: place.stop,
  };
}
