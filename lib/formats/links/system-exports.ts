// Exports that hold a system's pages. What matters is what those pages cite, so they are scanned, and are no lists.
import { rootOf } from "../../page/files/xml.ts";

export function systemExportIn(head: string): "WordPress" | "LibGuides" | undefined {
  const root = rootOf(head);
  if (root === "libguides") return "LibGuides";
  return root === "rss" && /<wp:wxr_version[\s>]/.test(head) ? "WordPress" : undefined;
}
