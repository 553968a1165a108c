// Whether a relative link in a folder's page leads to a file. The folder may be the source of a site that a program builds.
import { stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import type { HashedSet } from "../../../ports/hashed.ts";

/** Only the site knows where its root is, and what a template's variable holds. */
const UNKNOWABLE = /^[/\\]|[{}<>$]|%7[bd]|%3[ce]/i;
/** Site builders put what is in such a folder at another address, or into other pages. */
const PUBLISHED_ELSEWHERE = /(?:^|\/)(?:_(?!site\/|build\/)[^/]*|layouts|templates|themes)\//;
const BUILT_PAGE = /(?:\.html?|\/)$/i;

export const withoutExtension = (key: string): string => key.replace(/\.[^./]*$/, "");

/** `stems` has the key of each of the folder's files, without its extension. A link that cannot be judged is not broken. */
export async function leadsToNoFile(root: string, stems: HashedSet, key: string, cited: string): Promise<boolean> {
  const path = percentDecoded(cited.replace(/[?#].*/s, ""));
  if (!path || UNKNOWABLE.test(cited) || PUBLISHED_ELSEWHERE.test(key)) return false;
  const target = posix.join(posix.dirname(key), path);
  if (/^\.\.(?:\/|$)/.test(target)) return false;
  // Many builders publish guide.md as guide/index.html, and its links are then written from there.
  const targets = /\.[sx]?html?$/i.test(key) ? [target] : [target, posix.join(withoutExtension(key), path)];
  for (const one of targets)
    if (stems.has(one.replace(BUILT_PAGE, "")) || (await stat(join(root, one)).catch(() => false))) return false;
  return true;
}
