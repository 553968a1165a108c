// What a page's relevance means. It is the chance that the page is on its collection's topic.

export const isRelevant = (relevance: number): boolean => relevance >= 0.5;

/** A member is flagged only when it is well off the topic, since every collection has its fringe. */
export const isStray = (relevance: number): boolean => relevance < 0.2;
