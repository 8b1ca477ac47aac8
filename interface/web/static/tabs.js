// The views. Work begins only for the one that is shown, and each keeps what it has found.

import { hideDetail } from "./detail.js";
import { byId } from "./dom.js";
import { showStatus } from "./job.js";
import { state, update } from "./state.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const nameOf = (tab) => tab.id.replace("tab-", "");

function show() {
  for (const tab of tabs) {
    const isChosen = nameOf(tab) === state.tab;
    Object.assign(tab, { ariaSelected: isChosen, tabIndex: isChosen ? 0 : -1 });
    byId(tab.getAttribute("aria-controls")).hidden = !isChosen;
  }
}

/** `views` has each view's `job`, and any `showSelection` that opens its reason again. */
export function setUpTabs(views) {
  const choose = (tab) => {
    tab.focus();
    if (nameOf(tab) === state.tab) return;
    update({ tab: nameOf(tab) });
    show();
    hideDetail();
    const { job, showSelection } = views[state.tab] ?? {};
    if (job?.phase === "unneeded") job.restart();
    else if (job?.region.dataset.state === "current") showSelection?.();
    showStatus();
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => choose(tab);
    tab.onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      choose(tabs.at(next % tabs.length));
    };
  });
  show();
}
