// The console's script. It adds comforts only: every screen works without it.
import { watchForms } from "./forms.ts";
import { watchKeys } from "./keys.ts";
import { keepLivePartsFresh } from "./live.ts";
import { watchSelection } from "./selection.ts";
import { showLocalTimes } from "./times.ts";

watchSelection();
watchForms();
showLocalTimes();
keepLivePartsFresh();
document.querySelector<HTMLElement>("[data-announce]")?.focus();
watchKeys();
