// Every page works without this. It keeps them up to date, and makes a replay quick to step through.

import { dress, followLive } from "./page";
import { startReplay } from "./replay";

dress(document.body);
followLive();
startReplay();

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
