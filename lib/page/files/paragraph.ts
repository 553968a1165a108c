/** A link, and the stretch of its paragraph's text that it covers. */
export type Span = Readonly<{ href: string; start: number; end: number }>;

/** A paragraph, heading, list item or cell. Its white space is as written, since the stretches count on it. */
export type Paragraph = Readonly<{
  text: string;
  links: readonly Span[];
  /** The stretches that are code samples. */
  code?: readonly Pick<Span, "start" | "end">[];
  isHeading?: boolean;
}>;
