// The attributes that matter to reading a page. The scanner passes over all others.

/** They are written out, because objects that all have the same keys are much quicker to make and to read. */
const blank = () => ({
  alt: undefined,
  class: undefined,
  cols: undefined,
  content: undefined,
  height: undefined,
  hidden: undefined,
  href: undefined,
  "http-equiv": undefined,
  id: undefined,
  itemprop: undefined,
  lang: undefined,
  name: undefined,
  onload: undefined,
  property: undefined,
  rel: undefined,
  role: undefined,
  rows: undefined,
  src: undefined,
  style: undefined,
  type: undefined,
  width: undefined,
  "xml:lang": undefined,
});

type Name = keyof ReturnType<typeof blank>;
export type KnownAttributes = Readonly<Partial<Record<Name, string>>>;

export const blankAttributes: () => Partial<Record<Name, string>> = blank;
export const NO_ATTRIBUTES: KnownAttributes = blank();
/** Gives each name as the very string that is a key, which is stored under faster than a slice of the page. */
export const KNOWN_NAMES: ReadonlyMap<string, Name> = new Map(
  Object.keys(NO_ATTRIBUTES).map((name) => [name, name as Name]),
);
