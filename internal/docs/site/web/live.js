// Keeps a served page up to date. It polls, because a stream for each tab
// would use up the few connections that a browser allows to one server.

import { byId } from "./dom.js";
import { savePlace } from "./place.js";

const pollInterval = 400;

/** @param {string} version The page's own. */
export async function followServer(version) {
  let problem = "";
  try {
    /** @type {StatusData} */
    const status = await (await fetch("status")).json();
    if (status.version !== version) {
      savePlace();
      location.reload();
      return;
    }
    problem = status.problem && `This page is as it was before the last save. ${status.problem}`;
  } catch {
    problem = "The server has stopped, so this page no longer follows the files.";
  }
  const banner = byId("alert");
  if (banner.textContent !== problem) banner.textContent = problem;
  banner.hidden = problem === "";
  setTimeout(followServer, pollInterval, version);
}
