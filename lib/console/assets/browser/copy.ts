// The button beside a text that is to be pasted elsewhere.
import { all, within } from "./dom.ts";

async function copy(event: Event): Promise<void> {
  const button = within(event, "[data-copy]");
  const [text, label] = [button?.previousElementSibling, button?.firstElementChild];
  if (!text || !label) return;
  for (const other of all("[data-copy] > :first-child")) if (other.textContent !== "Copy") other.textContent = "Copy";
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
    label.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages that are served without TLS.
    getSelection()?.selectAllChildren(text);
    label.textContent = "Selected: press Ctrl+C";
  }
}

export function watchCopying(): void {
  document.addEventListener("click", copy);
}
