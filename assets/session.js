// The conversation with the server, and the page's address. See refresh.py for the other side.
"use strict";

const RETRY = 5000;
const session = {
  number: 0, // of the latest request; an older one's reply is dropped
  navigation: 0,
  form: null, // until the server has read it
  edited: false,
  invalid: false,
  stopped: false,
  seen: "",
  address: null, // the whole link, options too
  replaces: true, // whether the next address replaces the history's entry
  timer: null,
};

function ask() {
  clearTimeout(session.timer);
  if (!session.form && lab.link === null) return;
  const { form: typed, edited, stopped, seen } = session;
  const request = {
    number: ++session.number,
    browser: lab.browser,
    link: lab.link,
    options: { ...lab.options },
  };
  setProps("request", {
    data: { ...request, form: typed, edited, stopped, seen, width: figureWidth() },
  });
  session.timer = setTimeout(() => {
    showStatus({ state: "running", text: "Waiting for the server…" });
    ask();
  }, RETRY);
}

function submit(typed, edited) {
  Object.assign(session, { form: typed, edited, stopped: false });
  if (edited) forgetGame();
  ask();
}

callback("replied", (reply) => {
  if (reply.number !== session.number) return;
  clearTimeout(session.timer);
  if (reply.faults) {
    form.faults = reply.faults;
    session.invalid = reply.faults.length > 0;
    if (session.invalid && session.edited) keepDraft(session.form);
    if (session.invalid && form.summary) {
      const policies = form.summary.policies.map((policy) => ({ ...policy, message: "" }));
      form.summary = { arms: [], policies, portrait: "", about: "" };
    }
  }
  if (reply.link || session.invalid) session.form = null;
  if (reply.link) {
    writeAddress(reply);
    showOptions(reply);
    showPreset(reply.preset);
  }
  if (reply.version) {
    session.seen = reply.version;
    if (!session.invalid) form.summary = reply.summary;
    showPanel(reply);
  } else if (reply.status.state === "error" || reply.busy) session.seen = "";
  annotate();
  const mend = { state: "error", text: "Mend the marked field to run again." };
  showStatus(session.invalid ? mend : reply.status, reply);
  if (form.timer || form.actions.size) showEditing();
  if (reply.next) session.timer = setTimeout(ask, reply.next);
});

/** An invalid form has no link. One entry of the history holds it, so that it outlives a reload. */
function keepDraft(draft) {
  history[history.state?.draft ? "replaceState" : "pushState"]({ draft }, "");
}

/** A new experiment is a new entry in the history. A new option only amends the entry. */
function writeAddress(reply) {
  const wasDraft = Boolean(history.state?.draft);
  const isNew = reply.link !== lab.link && !session.replaces && !wasDraft;
  if (!session.invalid && (wasDraft || reply.address !== location.hash.slice(1))) {
    history[isNew ? "pushState" : "replaceState"](null, "", `#${reply.address}`);
  }
  lab.link = reply.link;
  Object.assign(session, { address: reply.address, replaces: false });
}

function openAddress() {
  clearTimeout(session.timer);
  clearTimeout(form.timer);
  form.timer = null;
  form.actions.clear();
  session.number++;
  showEditing();
  const [link, draft] = [`#${location.hash.slice(1)}`, history.state?.draft];
  setProps("nav", { data: { number: ++session.navigation, link, draft } });
  session.timer = setTimeout(openAddress, RETRY);
}

function navigate(link) {
  history.pushState(null, "", `#${link}`);
  openAddress();
}

callback("opened", (opened) => {
  if (opened.number !== session.navigation) return;
  clearTimeout(session.timer);
  Object.assign(form, { faults: [], summary: null, notice: null });
  Object.assign(session, { form: null, invalid: false, seen: "", address: null, replaces: true });
  lab.link = null;
  loadOptions(opened.options, opened.controls);
  whenDrawn(() => byId(opened.form.settings.id), annotate);
  if (opened.error) showStatus({ state: "error", text: opened.error }, {});
  else submit(opened.form, false);
});

function setStopped(stopped) {
  session.stopped = stopped;
  ask();
}

callback("start", () => {
  openAddress();
  let width = figureWidth();
  new ResizeObserver(() => {
    if (width !== (width = figureWidth())) ask();
  }).observe(byId("plot"));
});
addEventListener("popstate", openAddress);
addEventListener("pagehide", () =>
  navigator.sendBeacon(`${location.pathname}leave/${lab.browser}`),
);
on("click", "#cancel", () => setStopped(true));
on("click", "#resume", () => setStopped(false));
on("change", "#preset", (select) => select.value && navigate(select.value));
