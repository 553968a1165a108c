// Finds, without running it, the address to which a script sends every reader.

/** A redirect that everyone gets stands early in a short script, not deep in a bundle. */
const MOST_CHARS = 6000;
const MOST_TRIES = 5;

const REDIRECT =
  /(?<![\w$.])(?:(?:window|document|top|self|parent)\.){0,3}location(?:(?:\.href)?\s*=(?!=)|\.(?:replace|assign)\s*\()\s*(?:(["'`])(.*?)\1|([\w$]+)(?![\w$.([]))(\s*\+)?/g;
const COMMENT_OR_STRING = /\/\*.*?(?:\*\/|$)|(?:\/\/|<!--)[^\n]*|(["'`])(?:\\.|(?!\1)[^\\])*(?:\1|$)/gs;
const TIMER_WITH_CODE = /setTimeout\s*\(\s*(["'])((?:\\.|(?!\1)[^\\]){1,2000})\1/g;
/** What may stand before an open bracket if the code inside is sure to run: a timer, the page's loading, a call on the spot. */
const SURE_TO_RUN =
  /^(?:(?:(?:window\.)?(?:setTimeout\(|onload=)|(?:\w+\.)?addEventListener\("",|(?:\$|jQuery)(?:\(\)\.ready)?\(|[(!])(?:function\(\)\{|\(\)=>\{?|(?=$))|try\{)*$/;
const LOAD_EVENT = /(?<=addEventListener\(\s*)["'](?!load["']|DOMContentLoaded["'])/g;
const DELAY = /^[^,]{0,40},\s*(\d+)(?:\s*\*\s*(\d+))?\s*\)/;

export type ScriptRedirect = Readonly<{ address: string; afterSeconds: number; partial: boolean }>;

/** The code that is still open at the end of `before`, with finished statements and brackets left out. */
function openCode(before: string): string {
  const bare = before.replace(LOAD_EVENT, "event$&").replace(COMMENT_OR_STRING, (found, quote) => {
    if (quote) return found.length > 1 && found.endsWith(quote) ? '""' : "?";
    return before.endsWith(found) ? "?" : "";
  });
  const outer: string[] = [];
  let statement = "";
  for (const character of bare) {
    if (character === "(" || character === "{") {
      outer.push(statement + character);
      statement = "";
    } else if (character === ")") statement = `${outer.pop() ?? ""})`;
    else if (character === "}") {
      // A return inside a test may end the function around it, which a return in another function cannot.
      const ownFunction = /function|=>/.test(outer.pop() ?? "");
      statement = !ownFunction && statement.includes("return") ? "return" : "";
    } else if (character === ";") statement = statement.includes("return") ? "return" : "";
    else if (character === "\n" && /^(?!if|else|while|for|return|.*function).*[\w")\]]$/.test(statement))
      statement = "";
    else if (character > " " && statement.length < 200) statement += character;
  }
  return outer.join("") + statement;
}

/** The text of a variable that is set once, to a plain string. */
function constantIn(code: string, name: string): string | undefined {
  const settings = code.split(new RegExp(`(?<![\\w$.])${name.replaceAll("$", "\\$")}\\s*\\+?=(?!=)`)).slice(1);
  return settings.length === 1 ? /^\s*(["'])([^"'\n]*)\1\s*(?:[;,\n]|$)/.exec(settings[0] ?? "")?.[2] : undefined;
}

/** Undefined if the redirect waits for a click, depends on a test, or goes to an address that must be computed. */
export function scriptRedirectIn(script: string): ScriptRedirect | undefined {
  const start = script.slice(0, MOST_CHARS);
  if (!start.includes("location")) return undefined;
  const code = start.replace(TIMER_WITH_CODE, (_, __, inner) => `setTimeout(()=>${inner.replaceAll("\\", "")}`);
  for (const match of [...code.matchAll(REDIRECT)].slice(0, MOST_TRIES)) {
    const [found, , literal, name = "", added] = match;
    const before = code.slice(0, match.index);
    const open = openCode(before);
    const address = literal ?? constantIn(before, name);
    if (!address || !SURE_TO_RUN.test(open)) continue;
    const [, ms = 0, times = 1] =
      (open.includes("setTimeout") && DELAY.exec(code.slice(match.index + found.length))) || [];
    const [known = "", ...computed] = address.replaceAll("\\/", "/").split("${");
    const afterSeconds = Math.min((Number(ms) * Number(times)) / 1000, Number.MAX_SAFE_INTEGER);
    return { address: known, afterSeconds, partial: added !== undefined || computed.length > 0 };
  }
  return undefined;
}
