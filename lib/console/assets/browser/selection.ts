// Ticking many rows. A box that also covers rows out of sight is ticked only by hand, or by the box above it.
import { all, within } from "./dom.ts";

const boxesUnder = (master: HTMLInputElement): HTMLInputElement[] =>
  all("[name=ids], [name=groups]", master.closest("[data-picks]") ?? master.form ?? document);

function follow(changed: HTMLInputElement): void {
  const everything = document.querySelector<HTMLInputElement>("[name=all]");
  if (changed.name !== "ids") for (const box of boxesUnder(changed)) box.checked = changed.checked;
  if (everything && !changed.checked) everything.checked = false;
  for (const master of all<HTMLInputElement>("[data-pick-all]").reverse()) {
    const boxes = boxesUnder(master);
    master.checked = (master.checked || !master.dataset.more) && boxes.every((box) => box.checked);
    master.indeterminate = !master.checked && boxes.some((box) => box.checked);
  }
  const ticked = all("[name=ids]:checked, [name=groups]:checked").map((box) => Number(box.dataset.more ?? 1));
  const count = everything?.checked ? Number(everything.value) : ticked.reduce((sum, rows) => sum + rows, 0);
  for (const label of all("[data-picked]")) label.textContent = `${count.toLocaleString("en")} selected`;
}

export function watchSelection(): void {
  document.addEventListener("change", (event) => {
    const changed = within<HTMLInputElement>(event, "[data-pick-all], [name=ids], [name=all]");
    if (changed) follow(changed);
  });
}
