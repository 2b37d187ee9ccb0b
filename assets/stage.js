// The right-hand side: the figure, the table, the notes and the status.
"use strict";

/** In coarse steps, so that resizing the window seldom needs a new figure. */
const figureWidth = () => Math.max(280, 40 * Math.floor(byId("plot").clientWidth / 40));

function showFigure(figure) {
  // A zoom lasts while the curves sharpen or a replay steps, and ends with the experiment or view.
  const uirevision = session.address?.replace(/&(step|size|titled|title)=[^&]*/g, "");
  setProps("figure", { figure: { data: figure.data, layout: { ...figure.layout, uirevision } } });
}

function showNotes(notes) {
  const paragraphs = notes
    .filter(Boolean)
    .map((textContent) => Object.assign(document.createElement("p"), { textContent }));
  byId("notes").replaceChildren(...paragraphs);
}

function showPanel(reply) {
  for (const [key, placeholder] of Object.entries(reply.hints)) {
    if (propsOf(`option-${key}`).placeholder !== placeholder)
      setProps(`option-${key}`, { placeholder });
  }
  byId("stage").toggleAttribute("data-empty", !reply.figure);
  if (!reply.figure) return;
  document.body.toggleAttribute("data-playing", reply.levers.length > 0);
  byId("plot").ariaLabel = reply.description;
  setMarkup(byId("table"), reply.levers.length ? leverButtons(reply.levers) : reply.table);
  if (loadReplay(reply)) return;
  showFigure(reply.figure);
  showNotes(reply.notes);
}

function showPreset(preset) {
  const [value, sentence] = preset ?? ["", ""];
  byId("preset").value = value;
  setText(byId("look-at"), sentence);
}

function showEditing() {
  showStatus({ state: "running", quiet: true });
}

/** A quiet status changes only the state, so that a quick update does not make the line flicker. */
function showStatus({ state, text, progress, resumable, quiet, option }, reply) {
  const status = byId("status");
  if (!quiet) {
    setText(byId("status-text"), text);
    status.title = text;
    status.toggleAttribute("data-resumable", Boolean(resumable));
    status.toggleAttribute("data-cancellable", state === "running");
    if (progress == null) byId("progress").removeAttribute("value");
    else byId("progress").value = progress;
    const stale = state === "error" || reply?.busy || byId("stage").hasAttribute("data-empty");
    byId("stage").toggleAttribute("data-stale", Boolean(stale));
    setText(
      byId("veil"),
      !stale ? "" : state === "running" && !reply?.busy ? "Waiting for the first runs…" : text,
    );
    for (const input of document.querySelectorAll(
      "[data-option] input[type=text], [data-option] input:not([type])",
    )) {
      input.setAttribute("aria-invalid", input.closest("[data-option]").dataset.option === option);
    }
  }
  // "done" waits for Plotly, so that whoever sees it also sees the finished figure.
  const turn = (showStatus.turn = (showStatus.turn ?? 0) + 1);
  const publish = () => turn === showStatus.turn && (status.dataset.state = state);
  if (state === "running" || !reply?.figure) publish();
  else whenDrawn(isFigureDrawn, publish, 2000);
}

function isFigureDrawn() {
  const drawn = document.querySelector("#figure .js-plotly-plot");
  return (
    drawn?.data === propsOf("figure").figure.data && drawn._fullData?.length === drawn.data.length
  );
}
