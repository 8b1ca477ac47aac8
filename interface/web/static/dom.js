// Making and finding elements. Strings given to `make` are always text, never markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label, onclick, properties = {}) =>
  make("button", { type: "button", onclick, ...properties }, label);

/** Show a message at the top of the page, with any buttons. Without a message, remove it. */
export function notify(message, ...buttons) {
  const parts = [make("span", {}, message), ...buttons, button("Dismiss", () => notify())];
  byId("notice").replaceChildren(...(message ? parts : []));
  byId("notice").classList.remove("passing");
}

/** Show a message that holds only until the work changes. */
export function notifyInPassing(message) {
  notify(message);
  byId("notice").classList.add("passing");
}

export function withdrawPassingNotice() {
  if (byId("notice").classList.contains("passing")) notify();
}
