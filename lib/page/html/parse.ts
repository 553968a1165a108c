// htmlparser2 within limits. Left alone, it takes quadratic time over deep nesting and holds the thread until done.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Handler, Parser, type ParserOptions, Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { MAX_DEPTH, MAX_TAGS } from "../limits.ts";

const CHUNK_CHARS = 1 << 18;
/** Their content is code, which would be read as text if they were flattened. They cannot nest. */
const NEVER_FLATTENED = new Set(["script", "style"]);
const OTHER_EVENTS = [
  ...(["onparserinit", "onreset", "onend", "onerror", "onopentag", "onattribute", "ontext"] as const),
  ...(["oncomment", "oncommentend", "oncdatastart", "oncdataend", "onprocessinginstruction"] as const),
];

const TOKENS = [
  ...([
    "onattribdata",
    "onattribentity",
    "onattribend",
    "onattribname",
    "oncdata",
    "oncomment",
    "ondeclaration",
  ] as const),
  ...(["onend", "onopentagend", "onprocessinginstruction", "onselfclosingtag", "ontext", "ontextentity"] as const),
  "isInForeignContext" as const,
];

/** A handler with the same events as `handler`, which also counts the elements that are open. */
function countingOpen(handler: Partial<Handler>, open: { elements: number }): Partial<Handler> {
  return {
    ...Object.fromEntries(OTHER_EVENTS.map((event) => [event, handler[event]?.bind(handler)])),
    onopentagname(name) {
      open.elements++;
      handler.onopentagname?.(name);
    },
    onclosetag(name, isImplied) {
      // A form inside a form is never opened. Where it would be flattened, it is still closed, with no name.
      if (name) open.elements--;
      handler.onclosetag?.(name, isImplied);
    },
  };
}

/** Passes the tokenizer's events on to the parser, and tells `onTag` of each tag first. */
function tellingOfTags(parser: TokenizerCallbacks, onTag: (isStart: boolean) => void): TokenizerCallbacks {
  return {
    ...(Object.fromEntries(
      TOKENS.map((token) => [token, parser[token]?.bind(parser)]),
    ) as unknown as TokenizerCallbacks),
    onopentagname(start, end) {
      onTag(true);
      parser.onopentagname(start, end);
    },
    onclosetag(start, end) {
      onTag(false);
      parser.onclosetag(start, end);
    },
  };
}

type Watching = ParserOptions & Readonly<{ onTag?: (isStart: boolean) => void }>;

/** The parser makes its tokenizer, and hands it its own options. */
class WatchedTokenizer extends Tokenizer {
  constructor(options: Watching, parser: TokenizerCallbacks) {
    super(options, options.onTag ? tellingOfTags(parser, options.onTag) : parser);
  }
}

/**
 * The library has no limit on depth, and tells a handler nothing of stray end tags, which also cost time. So tags are
 * counted as they leave the tokenizer, and an element that is too deep is declared void.
 */
class ShallowParser extends Parser {
  tags = 0;
  #flattening = false;

  constructor(handler: Partial<Handler>, options?: ParserOptions) {
    const open = { elements: 0 };
    const onTag = (isStart: boolean): void => {
      this.tags++;
      this.#flattening = isStart && open.elements >= MAX_DEPTH;
    };
    super(countingOpen(handler, open), { ...options, Tokenizer: WatchedTokenizer, onTag } as Watching);
  }

  protected override isVoidElement(name: string): boolean {
    return (this.#flattening && !NEVER_FLATTENED.has(name)) || super.isVoidElement(name);
  }
}

/** Feeds `source` to `handler`, letting other work in between chunks. False if it stopped before the end. */
export async function parseMarkup(
  source: string,
  handler: Partial<Handler> & { readonly full?: boolean },
  options?: ParserOptions,
): Promise<boolean> {
  const parser = new ShallowParser(handler, options);
  let at = 0;
  for (; at < source.length && parser.tags < MAX_TAGS && !handler.full; at += CHUNK_CHARS) {
    if (at > 0) await nextTurn();
    parser.write(source.slice(at, at + CHUNK_CHARS));
  }
  parser.end();
  return at >= source.length;
}
