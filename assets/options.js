// The display options. Their controls and the link both mirror `lab.options`.
"use strict";

let controls = {};
const isKnownOption = (key) => Object.hasOwn(controls, key);
const optionValue = (key) => lab.options[key] ?? controls[key]?.default;

function showOption(key, value) {
  const { control } = controls[key];
  if (control === "hidden" && key !== "tab") return;
  if (control === "select")
    return whenDrawn(
      () => byId(`option-${key}`),
      () => (byId(`option-${key}`).value = value),
    );
  const props = control === "switch" ? { checked: value === "on" } : { value };
  const [[name, wanted]] = Object.entries(props);
  if (propsOf(`option-${key}`)[name] !== wanted) setProps(`option-${key}`, props);
}

function loadOptions(options, known) {
  [lab.options, controls] = [options, known];
  for (const key of Object.keys(controls)) showOption(key, optionValue(key));
  enterTab();
}

/** After a reply: which options apply, and the choices that depend on the experiment. */
function showOptions({ values, hidden, choices }) {
  for (const element of document.querySelectorAll("[data-option]")) {
    element.hidden = hidden.includes(element.dataset.option);
  }
  for (const [key, pairs] of Object.entries(choices)) {
    fillSelect(byId(`option-${key}`), [["", pairs]], values[key]);
  }
  for (const [key, value] of Object.entries(lab.options)) {
    // the server may have dropped some
    if (!isKnownOption(key)) delete lab.options[key];
    else if (value !== values[key] && key !== "step")
      showOption(key, (lab.options[key] = values[key]));
  }
}

function setOptions(changes, pause = 0) {
  Object.assign(lab.options, changes);
  session.number++; // a reply on its way is now out of date
  showStatus({ state: "running", quiet: true });
  clearTimeout(session.timer);
  if (pause) session.timer = setTimeout(ask, pause);
  else ask();
}

function enterTab() {
  pauseReplay();
  if (optionValue("tab") !== "play") document.body.removeAttribute("data-playing");
  else {
    lab.options.deal ??= newDeal();
    document.body.setAttribute("data-playing", "");
  }
}

// The arrow keys click too. Unlike a Dash callback, this changes the status at once.
on("click", "[role=tab]", ({ dataset: { tab } }) => {
  if (!isKnownOption("tab") || tab === optionValue("tab")) return;
  lab.options.tab = tab;
  enterTab();
  setOptions({});
});

on("input", "[data-option] input, [data-option] select", (input) => {
  const key = input.closest("[data-option]").dataset.option;
  const { control } = controls[key];
  if (key === "vary") {
    // a range is for one parameter
    for (const other of ["from", "to", "values"]) showOption(other, (lab.options[other] = ""));
  }
  if (key === "length") forgetGame();
  const value = control === "switch" ? (input.checked ? "on" : "off") : input.value;
  setOptions({ [key]: value }, control === "text" ? TYPING_PAUSE : 0);
});
