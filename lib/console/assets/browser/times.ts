/** Tells the server the reader's time zone. A screen that was drawn in another is loaded again, where that loses nothing. */
export function tellZone(): void {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const pair = `linkdrift-zone=${encodeURIComponent(zone)}`;
  const isTold = (): boolean => document.cookie.split("; ").includes(pair);
  if (isTold()) return;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store is missing from pages that are served over plain HTTP
  document.cookie = `${pair}; path=/; max-age=31536000; samesite=lax`;
  const drawnIn = document.body.dataset.zone;
  if (drawnIn && drawnIn !== zone && isTold()) location.reload();
}
