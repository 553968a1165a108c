// Keyboard shortcuts. They can be switched off, since speech input types letters too (WCAG 2.1.4).
import { all, within } from "./dom.ts";

const areKeysOn = (): boolean => localStorage.getItem("keys") !== "off";

function showKeys(): void {
  document.body.classList.toggle("keys", areKeysOn());
  for (const box of all<HTMLInputElement>("[data-keys-switch]")) box.checked = areKeysOn();
}

function switchKeys(event: Event): void {
  const box = within<HTMLInputElement>(event, "[data-keys-switch]");
  if (!box) return;
  localStorage.setItem("keys", box.checked ? "on" : "off");
  showKeys();
}

function pressKey(event: KeyboardEvent): void {
  const typing = within(event, "textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !areKeysOn()) return;
  const key = event.key.toLowerCase();
  const control = all("[aria-keyshortcuts]").find((it) => it.ariaKeyShortcuts === key && it.offsetParent);
  const rows = all("[data-step]");
  // The focus may be on any of a row's controls, such as its tick box. A group's own box leads to its first row.
  const row = within(event, "li, tr, .entry");
  const at = rows.findIndex((link) => row?.contains(link));
  const following = at < 0 && row ? rows.find((link) => row.parentElement?.contains(link)) : undefined;
  if (control) control.click();
  else if (key === "/") document.querySelector<HTMLElement>("[type=search]")?.focus();
  else if (key === "j" || key === "k") (following ?? rows[Math.max(0, at + (key === "j" ? 1 : -1))])?.focus();
  else if (key === "x") row?.querySelector<HTMLElement>("[type=checkbox]")?.click();
  else return;
  event.preventDefault();
}

export function watchKeys(): void {
  document.addEventListener("change", switchKeys);
  document.addEventListener("keydown", pressKey);
  showKeys();
}
