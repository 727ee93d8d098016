// Every page works without this. It keeps them up to date, and makes a replay quick to step through.

import { dress, followLive } from "./page";
import { startReplay } from "./replay";

dress(document.body);
followLive();
startReplay();

/** How long a form that has been sent ignores another click. */
const DOUBLE_CLICK_MS = 3000;
const sentAt = new WeakMap<HTMLFormElement, number>();

document.addEventListener("submit", (event) => {
  const form = event.target as HTMLFormElement;
  const question = event.submitter?.dataset.confirm;
  // The second request would do nothing, but the browser would drop the first one's answer, which may have a new token.
  const isRepeat = form.method === "post" && event.timeStamp - (sentAt.get(form) ?? -Infinity) < DOUBLE_CLICK_MS;
  if (isRepeat || (question && !confirm(question))) return event.preventDefault();
  sentAt.set(form, event.timeStamp);
  if (question) form.addEventListener("formdata", ({ formData }) => formData.set("confirmed", "yes"), { once: true });
});
