// The Import dialog. The file stays in the browser, which sends it again for each preview.
"use strict";

const ROLES = ["arm", "reward", "trials", "successes"];
const importing = { source: null, choices: {}, arms: null, number: 0, timer: null };

function importFrom(source) {
  Object.assign(importing, { source, choices: {} });
  setProps("import-dialog", { opened: true });
  if (source.name) setProps("import-file", { children: source.name });
  whenDrawn(() => byId("import-preview"), preview);
}

async function preview() {
  const { source, choices } = importing;
  const number = ++importing.number;
  const query = new URLSearchParams({
    browser: lab.browser,
    ...choices,
    ...(!source.name && { pasted: 1 }),
  });
  const area = byId("import-preview");
  area.textContent = "Reading…";
  setProps("import-use", { disabled: true });
  let reply = { columns: [], chosen: {} };
  try {
    if (source.size > 20e6)
      throw new Error(
        `This file has ${(source.size / 1e6).toFixed(1)} MB, and the limit is 20 MB.`,
      );
    reply = await (await post(`import?${query}`, source)).json();
  } catch (error) {
    reply.fault = error.message;
  }
  if (number !== importing.number) return;
  if (reply.fault)
    area.replaceChildren(
      Object.assign(document.createElement("p"), { className: "fault", textContent: reply.fault }),
    );
  else area.innerHTML = reply.html;
  byId("import-layout").value = choices.layout ?? "";
  for (const role of ROLES) {
    const label =
      reply.chosen[role] && !choices[role] ? `Automatic: ${reply.chosen[role]}` : "Automatic";
    const items = [["", label], ...reply.columns.map((name) => [name, name])];
    fillSelect(byId(`import-${role}`), [["", items]], choices[role] ?? "");
  }
  importing.arms = reply.arms;
  setProps("import-use", { disabled: !reply.arms });
}

on("click", "#import", () => setProps("import-dialog", { opened: true }));
on("click", "#import-choose", () => chooseFile(".csv,.tsv,.txt,.xlsx,text/*", importFrom));
on("input", "[data-import]", (input) => {
  clearTimeout(importing.timer);
  if (input.dataset.import !== "text") {
    importing.choices[input.dataset.import] = input.value;
    if (importing.source) preview();
  } else if (input.value.trim()) {
    setProps("import-use", { disabled: true });
    importing.timer = setTimeout(importFrom, TYPING_PAUSE, input.value);
  }
});
on("click", "#import-use", () => {
  const list = topList("arms");
  setProps("import-dialog", { opened: false });
  act("import", list, null, {
    rows: { id: list.id, kind: "arms", rows: [], text: importing.arms },
  });
});

addEventListener(
  "dragover",
  (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
);
addEventListener("drop", (event) => {
  const file = event.dataTransfer.files[0];
  if (!file) return;
  event.preventDefault();
  (file.name.toLowerCase().endsWith(".json") ? openSaved : importFrom)(file);
});
addEventListener("paste", (event) => {
  const cells = event.clipboardData.getData("text/plain");
  if (!event.target.closest?.("input, textarea") && /[\t\n]/.test(cells.trim())) importFrom(cells);
});
