// Pulling the levers yourself. The moves are an option, and the server replays them.
"use strict";

const newDeal = () => String(crypto.getRandomValues(new Uint32Array(1))[0] % 1e6);

/** The server names the levers with capital letters alone. */
function leverButtons(letters) {
  const button = (letter, position) =>
    `<button data-lever="${position + 1}">Pull ${letter}</button>`;
  return `<div class="levers">${letters.map(button).join("")}</div>`;
}

function forgetGame() {
  if (lab.options.moves) Object.assign(lab.options, { moves: "", deal: newDeal() });
}

on("click", "[data-lever]", ({ dataset }) => {
  setOptions({ moves: [lab.options.moves, dataset.lever].filter(Boolean).join(",") });
});
on("click", "#new-game", () => {
  document.body.setAttribute("data-playing", "");
  setOptions({ moves: "", deal: newDeal() });
});
