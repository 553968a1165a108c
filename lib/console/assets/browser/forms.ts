// Opening a form at its first field, sending it once, and sending its file.
import { all, within } from "./dom.ts";

/** The console's answer when it is asked where to put a file. */
type Signed = Readonly<{ refused: string } | { url: string; upload: string }>;

function openAtFirstField(event: Event): void {
  const asking = within<HTMLDetailsElement>(event, "[data-asks]:not([open])");
  if (!asking) return;
  event.preventDefault();
  asking.open = true;
  asking.querySelector<HTMLElement>("input:not([type=hidden])")?.focus();
}

function closeOnEscape({ key }: KeyboardEvent): void {
  for (const asking of key === "Escape" ? all<HTMLDetailsElement>("[data-asks][open]") : []) {
    asking.open = false;
    asking.querySelector("summary")?.focus();
  }
}

/** A file goes straight to the store, because a request to the console may carry only a few megabytes. */
async function upload(form: HTMLFormElement, signer: HTMLElement, picker: HTMLInputElement, file: File): Promise<void> {
  signer.textContent = `Sending ${file.name}…`;
  try {
    const body = new URLSearchParams({ sizeBytes: String(file.size) });
    const signed: Signed = await (await fetch(signer.dataset.upload ?? "", { method: "POST", body })).json();
    if ("refused" in signed) {
      signer.textContent = signed.refused;
      form.ariaBusy = null;
      return;
    }
    if (!(await fetch(signed.url, { method: "PUT", body: file })).ok) throw new Error("The store refused the file.");
    for (const [name, value] of Object.entries({ upload: signed.upload, source: file.name })) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    picker.disabled = true;
  } catch {
    // The form then carries the file itself.
  }
  form.submit();
}

/** A second click while a post is on its way would do the same thing twice. */
function submitOnce(event: Event): void {
  const form = within<HTMLFormElement>(event, "form[method=post]");
  if (!form) return;
  if (form.ariaBusy) {
    event.preventDefault();
    return;
  }
  form.ariaBusy = "true";
  const signer = form.querySelector<HTMLElement>("[data-upload]");
  const picker = form.querySelector<HTMLInputElement>("[type=file]");
  const file = picker?.files?.[0];
  if (!signer || !file) return;
  event.preventDefault();
  void upload(form, signer, picker, file);
}

export function watchForms(): void {
  document.addEventListener("click", openAtFirstField);
  document.addEventListener("keydown", closeOnEscape);
  document.addEventListener("submit", submitOnce);
  // Back may restore a page whose form was being sent.
  addEventListener("pageshow", () => {
    for (const form of all("form[aria-busy]")) form.ariaBusy = null;
  });
}
