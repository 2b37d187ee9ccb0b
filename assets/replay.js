// Stepping through a replay. The server sent every step, so none of this asks it anything.
"use strict";

const STEP_MILLISECONDS = 450;
let replay = null;
let replayTimer = null;

/** Returns whether the reply is a replay. */
function loadReplay(reply) {
  replay = reply.steps.length ? { ...reply, step: 0 } : null;
  if (!replay) return false;
  setProps("replay-slider", { max: Math.max(2, reply.steps.length) });
  goToStep(Number(lab.options.step) || 1);
  return true;
}

function traceAt(trace, step) {
  const { states, at, grows } = replay.frames[trace.meta] ?? {};
  if (grows) {
    const count = grows.x.filter((x) => x <= step).length;
    // One empty point keeps the trace in the legend, so that the layout does not jump.
    return {
      ...trace,
      x: [...grows.x.slice(0, count), null],
      y: [...grows.y.slice(0, count), null],
    };
  }
  if (!states) return trace;
  const state = states[at[step - 1]];
  return {
    ...trace,
    ...state,
    ...(state.error_y && { error_y: { ...trace.error_y, ...state.error_y } }),
  };
}

function goToStep(wanted) {
  const step = Math.min(Math.max(1, Math.round(wanted)), replay?.steps.length);
  if (!replay || step === replay.step) return;
  replay.step = step;
  lab.options.step = step > 1 ? String(step) : "";
  showFigure({
    layout: replay.figure.layout,
    data: replay.figure.data.map((trace) => traceAt(trace, step)),
  });
  showNotes([replay.steps[step - 1], ...replay.notes]);
  if (propsOf("replay-slider").value !== step) setProps("replay-slider", { value: step });
  clearTimeout(goToStep.timer);
  goToStep.timer = setTimeout(
    () => replay && history.replaceState(history.state, "", `#${currentAddress()}`),
    300,
  );
}

/** The link of what is on screen. Only a replay's step can be newer than the server's word. */
function currentAddress() {
  const step = lab.options.step ? `&step=${lab.options.step}` : "";
  return session.address && session.address.replace(/&step=[^&]*/, "") + step;
}

function pauseReplay() {
  clearTimeout(goToStep.timer);
  if (replayTimer === null) return;
  clearInterval(replayTimer);
  replayTimer = null;
  setProps("replay-play", { children: "Play" });
}

function playReplay() {
  if (replay.step === replay.steps.length) goToStep(1);
  setProps("replay-play", { children: "Pause" });
  replayTimer = setInterval(() => {
    if (replay && replay.step < replay.steps.length) goToStep(replay.step + 1);
    else pauseReplay();
  }, STEP_MILLISECONDS);
}

callback("stepChosen", () => goToStep(propsOf("replay-slider").value));
on("click", "[data-replay]", ({ dataset }) => {
  const wasPlaying = replayTimer !== null;
  if (wasPlaying) pauseReplay();
  if (!replay) return;
  if (dataset.replay !== "play") goToStep(replay.step + (dataset.replay === "next" ? 1 : -1));
  else if (!wasPlaying) playReplay();
});
