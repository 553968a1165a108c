import { all } from "./dom.ts";

/** Shows each time in the reader's own zone: as its text if it is marked `data-local`, and otherwise as its tooltip. */
export function showLocalTimes(): void {
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  for (const time of all<HTMLTimeElement>("time[datetime]")) {
    time["local" in time.dataset ? "textContent" : "title"] = format.format(new Date(time.dateTime));
  }
}
