/** A collection holds each address once, so one of its own pages cannot take another's place. */
export const mayBeUsed = ({ source }: Readonly<{ source: string }>): boolean => source !== "collection";
