// What the page's scripts share. Dash loads them in the order of their names, so this is first.
"use strict";

const lab = {
  // Only this tab knows its id, so nobody else can see or cancel its work.
  browser: [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join(""),
  link: null, // of the last valid experiment
  options: {}, // the display options that have been set
};

const byId = (id) => document.getElementById(id);
const setProps = (id, props) => window.dash_clientside.set_props(id, props);
const propsOf = (id) => window.dash_component_api.getLayout(id)?.props ?? {};

/** Make a function the target of one of the clientside callbacks in dashboard.py. */
function callback(name, handle) {
  const clientside = (window.dash_clientside ??= {});
  (clientside.lab ??= {})[name] = (value) => {
    setTimeout(handle, 0, value); // after Dash has finished its own update
    return clientside.no_update;
  };
}

/** Handle an event on any element that matches, now or later. */
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

/** Only for markup that the server built, where users' text is already escaped. */
function setMarkup(element, markup) {
  if (element && element.markup !== markup) element.innerHTML = element.markup = markup;
}

/** `groups` is [[group, [[value, label], ...]], ...], where "" is no group. */
function fillSelect(select, groups, value) {
  const signature = JSON.stringify(groups);
  // Refilled at each reply, an open list would close.
  if (select.signature !== signature) {
    select.signature = signature;
    select.replaceChildren();
    for (const [label, items] of groups) {
      const parent = label
        ? select.appendChild(Object.assign(document.createElement("optgroup"), { label }))
        : select;
      parent.append(...items.map(([value, text]) => new Option(text, value)));
    }
  }
  if (select.value !== value) select.value = value;
}

new MutationObserver(() => {
  for (const select of document.querySelectorAll("select[data-choices]")) {
    if (!select.signature) fillSelect(select, ...JSON.parse(select.dataset.choices));
  }
}).observe(document.body, { childList: true, subtree: true });

function toast(text, isFault = false) {
  const element = byId("toast");
  element.textContent = text;
  element.className = isFault ? "fault" : "";
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (element.textContent = ""), isFault ? 12000 : 2500);
}

/** POST to one of the server's own routes. A refusal becomes an Error with its message. */
async function post(route, body, tries = 200) {
  const url = new URL(route, location.origin + location.pathname);
  const response = await fetch(url, { method: "POST", body }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  if (isOurs && response.status === 503 && tries) {
    // such as when a whole class exports at once
    toast(`${await response.text()} Please wait…`);
    await new Promise((resume) => setTimeout(resume, 1000 + 1400 * Math.random()));
    return post(route, body, tries - 1);
  }
  throw new Error(isOurs ? await response.text() : `The server answered ${response.status}.`);
}

function chooseFile(accept, use) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.onchange = () => input.files[0] && use(input.files[0]);
  input.click();
}
