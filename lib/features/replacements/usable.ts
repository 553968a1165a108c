/** Taking one of the collection's own pages merges the two links, so it is offered only if it is the lost page itself. */
export const mayBeUsed = ({ source, kind }: Readonly<{ source: string; kind: string }>): boolean =>
  source !== "collection" || kind === "same";
