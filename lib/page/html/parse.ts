// htmlparser2 within limits. Left alone, it takes quadratic time over deep nesting and holds the thread until done.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Handler, Parser, type ParserOptions } from "htmlparser2";
import { MAX_DEPTH, MAX_TAGS } from "../limits.ts";

const CHUNK_CHARS = 1 << 18;
/** Their content is code, which would be read as text if they were flattened. They cannot nest. */
const NEVER_FLATTENED = new Set(["script", "style"]);
const OTHER_EVENTS = [
  ...(["onparserinit", "onreset", "onend", "onerror", "onopentag", "onattribute", "ontext"] as const),
  ...(["oncomment", "oncommentend", "oncdatastart", "oncdataend", "onprocessinginstruction"] as const),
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

/**
 * The library has no limit on depth, and tells a handler nothing of stray end tags, which also cost time. So this
 * overrides two of the methods that its tokenizer calls. They are declared, but marked as internal, so it is pinned.
 */
class ShallowParser extends Parser {
  tags = 0;
  #flattening = false;
  readonly #open: Readonly<{ elements: number }>;

  constructor(handler: Partial<Handler>, options?: ParserOptions) {
    const open = { elements: 0 };
    super(countingOpen(handler, open), options);
    this.#open = open;
  }

  override onopentagname(start: number, end: number): void {
    this.tags++;
    this.#flattening = this.#open.elements >= MAX_DEPTH;
    super.onopentagname(start, end);
  }

  override onclosetag(start: number, end: number): void {
    this.tags++;
    this.#flattening = false;
    super.onclosetag(start, end);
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
