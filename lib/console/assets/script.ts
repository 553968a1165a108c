// Comforts only: every screen works without this script.
export const SCRIPT = /* js */ `"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function localTimes() {
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  for (const time of all("time[datetime]")) {
    time["local" in time.dataset ? "textContent" : "title"] = format.format(new Date(time.dateTime));
  }
}

// Ticking many rows. A box that also covers rows out of sight is ticked only by hand, or by the box above it.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-pick-all], [name=ids], [name=all]")) return;
  const boxesOf = (master) => all("[name=ids], [name=groups]", master.closest("[data-picks]") ?? master.form);
  const everything = document.querySelector("[name=all]");
  if (target.name !== "ids") for (const box of boxesOf(target)) box.checked = target.checked;
  if (everything && !target.checked) everything.checked = false;
  for (const master of all("[data-pick-all]").reverse()) {
    const boxes = boxesOf(master);
    master.checked = (master.checked || !master.dataset.more) && boxes.every((box) => box.checked);
    master.indeterminate = !master.checked && boxes.some((box) => box.checked);
  }
  const ticked = all("[name=ids]:checked, [name=groups]:checked").reduce((sum, box) => sum + Number(box.dataset.more ?? 1), 0);
  const count = everything?.checked ? Number(everything.value) : ticked;
  for (const label of all("[data-picked]")) label.textContent = count.toLocaleString("en") + " selected";
});

// Keys. They can be switched off, since speech input types letters too (WCAG 2.1.4).
const keysOn = () => localStorage.getItem("keys") !== "off";
function showKeys() {
  document.body.classList.toggle("keys", keysOn());
  for (const box of all("[data-keys-switch]")) box.checked = keysOn();
}
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-keys-switch]")) return;
  localStorage.setItem("keys", target.checked ? "on" : "off");
  showKeys();
});
document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !keysOn()) return;
  const key = event.key.toLowerCase();
  const control = all("[aria-keyshortcuts]").find((it) => it.ariaKeyShortcuts === key && it.offsetParent);
  const rows = all("[data-step]");
  const at = rows.indexOf(document.activeElement);
  if (control) control.click();
  else if (key === "/") document.querySelector("[type=search]")?.focus();
  else if (key === "j" || key === "k") rows[Math.max(0, at + (key === "j" ? 1 : -1))]?.focus();
  else if (key === "x") rows[at]?.closest("li, tr").querySelector("[name=ids]")?.click();
  else return;
  event.preventDefault();
});
document.addEventListener("click", (event) => {
  const asking = event.target.closest("[data-asks]:not([open])");
  if (!asking) return;
  event.preventDefault();
  asking.open = true;
  asking.querySelector("input:not([type=hidden])").focus();
});

// A second click while a post is on its way would do the deed twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  const signer = form.querySelector("[data-upload]");
  const [file] = form.querySelector("[type=file]")?.files ?? [];
  if (signer && file) {
    event.preventDefault();
    upload(form, signer, file);
  }
});
addEventListener("pageshow", () => {
  for (const form of all("form[aria-busy]")) form.ariaBusy = null;
});

// A file goes straight to the store, because a request to the console may carry only a few megabytes.
async function upload(form, signer, file) {
  signer.textContent = "Sending " + file.name + "\\u2026";
  try {
    const body = new URLSearchParams({ sizeBytes: file.size });
    const signed = await (await fetch(signer.dataset.upload, { method: "POST", body })).json();
    if (signed.refused) {
      signer.textContent = signed.refused;
      form.ariaBusy = null;
      return;
    }
    if (!(await fetch(signed.url, { method: "PUT", body: file })).ok) throw new Error("The store refused the file.");
    for (const [name, value] of [["upload", signed.upload], ["source", file.name]]) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    form.querySelector("[type=file]").disabled = true;
  } catch {
    // The form then carries the file itself.
  }
  form.submit();
}

// Parts that keep themselves fresh, ever more slowly.
async function refresh(waitMs) {
  const parts = all("[data-live]");
  if (parts.length === 0) return;
  await new Promise((resolve) => setTimeout(resolve, waitMs));
  const reply = document.hidden ? undefined : await fetch(location.href).catch(() => undefined);
  if (reply && reply.status < 500) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of parts) {
      const next = fresh.getElementById(part.id);
      if (!next?.matches("[data-live]")) {
        if (!document.querySelector("form[data-edited]")) return location.reload();
        return part.replaceWith(next ?? "");
      }
      for (const fallback of all("noscript", next)) fallback.remove();
      if (!part.contains(document.activeElement)) part.replaceWith(next);
    }
    localTimes();
  }
  refresh(Math.min(waitMs * 1.4, 15000));
}
document.addEventListener("input", ({ target }) => target.form?.setAttribute("data-edited", ""));

localTimes();
refresh(500);
document.querySelector("[data-announce]")?.focus();
showKeys();
`;
