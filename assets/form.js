// The side panel: reading what is typed, changing its rows, and showing what the server says of it.
"use strict";

const TYPING_PAUSE = 300;
const form = { faults: [], summary: null, actions: new Map(), count: 0, timer: null, notice: null };

/** The matches that belong to this row or list, and not to one nested in it. */
function own(owner, selector) {
  const isOwn = (element) => element.parentElement.closest("[data-row], [data-list]") === owner;
  return [...owner.querySelectorAll(selector)].filter(isOwn);
}

function readRow(row) {
  const fields = own(row, "[data-field]").map((input) => [input.dataset.field, input.value]);
  const lists = own(row, "[data-list]").map((list) => [
    list.parentElement.dataset.name,
    readList(list),
  ]);
  return {
    id: row.id,
    family: row.dataset.row,
    fields: Object.fromEntries(fields),
    lists: Object.fromEntries(lists),
  };
}

function readList(list) {
  const text = own(list, "textarea")[0]?.value ?? null;
  return { id: list.id, kind: list.dataset.list, rows: own(list, "[data-row]").map(readRow), text };
}

const topList = (kind) => document.querySelector(`#form section.${kind} > .list`);

function readForm() {
  const settings = readRow(document.querySelector("#form .settings"));
  return { arms: readList(topList("arms")), policies: readList(topList("policies")), settings };
}

function edited(pause) {
  clearTimeout(form.timer);
  form.notice = null;
  showEditing();
  form.timer = setTimeout(() => {
    form.timer = null;
    submit(readForm(), true);
  }, pause);
}

/** Call once React has drawn a change, so that the form reads back with it. */
function whenDrawn(isDrawn, then, tries = 300) {
  if (isDrawn()) then();
  else if (tries) setTimeout(whenDrawn, 10, isDrawn, then, tries - 1);
}

function act(kind, list, row, more = {}) {
  const action = {
    number: ++form.count,
    kind,
    rows: readList(list),
    row: row && readRow(row),
    ...more,
  };
  form.actions.set(action.number, action);
  showEditing();
  setProps("actions", { data: [...form.actions.values()] });
}

function changeRows(listId, change) {
  const children = [...propsOf(`${listId}-rows`).children];
  change(children, (id) => children.findIndex((child) => child.props.id === id));
  setProps(`${listId}-rows`, { children });
}

function applyChange(change, action) {
  const list = byId(action.rows.id);
  if (!list) return;
  const finish = (focus) => {
    const active = document.activeElement; // whoever has moved on to type elsewhere stays there
    if (active === document.body || active.matches("[data-action]")) focus?.focus();
    edited(0);
    if (change.message) form.notice = { at: list.id, message: change.message };
  };
  if (change.list) {
    const before = byId(`${list.id}-rows`).firstElementChild;
    setProps(list.id, { children: change.list });
    const isNew = () => byId(`${list.id}-rows`).firstElementChild !== before || !before;
    whenDrawn(isNew, () => finish(list.querySelector("textarea, select, button")));
  } else if (change.row) {
    const id = change.row.props.id;
    changeRows(list.id, (rows, find) => {
      const at = action.row ? find(action.row.id) : -1;
      if (action.kind === "family") rows.splice(at, at < 0 ? 0 : 1, change.row);
      else rows.splice(at < 0 ? rows.length : at + 1, 0, change.row);
    });
    whenDrawn(
      () => byId(id),
      () => {
        byId(id).querySelector("details")?.setAttribute("open", "");
        finish(byId(id).querySelector("select"));
      },
    );
  } else finish();
}

callback("changed", (changes) => {
  for (const change of changes) {
    const action = form.actions.get(change.number);
    if (form.actions.delete(change.number)) applyChange(change, action);
  }
});

on("input", "#form [data-field]", () => edited(TYPING_PAUSE));
on("keydown", "#form input", (_, event) => event.key === "Enter" && edited(0));
on("change", "#form [data-family]", (select) => {
  act("family", select.closest("[data-list]"), select.closest("[data-row]"), {
    family: select.value,
  });
});
on("click", "#form [data-action]", (button) => {
  const kind = button.dataset.action;
  const [list, row] = [button.closest("[data-list]"), button.closest("[data-row]")];
  if (kind === "more") button.ariaExpanded = String(row.toggleAttribute("data-open"));
  else if (kind !== "remove" && kind !== "clear")
    act(kind, list, kind === "duplicate" ? row : null);
  else {
    const going = kind === "clear" ? own(list, "[data-row]") : [row];
    showEditing();
    changeRows(list.id, (rows, find) => going.forEach(({ id }) => rows.splice(find(id), 1)));
    whenDrawn(
      () => going.every(({ id }) => !byId(id)),
      () => {
        own(list, '[data-action="add"]')[0]?.focus({ preventScroll: true });
        edited(0);
      },
    );
  }
});

/** Write the server's remarks into the places that the rows leave empty for them. */
function annotate() {
  if (!topList("arms")) return;
  const { summary } = form;
  const faults = [...form.faults, ...(form.notice ? [form.notice] : [])];
  const policies = own(topList("policies"), "[data-row]");
  summary?.policies.forEach(({ label, field, message }, position) => {
    const row = policies[position];
    if (message)
      faults.push(
        row
          ? { at: row.id, field, message }
          : { at: topList("policies").id, message: `${label}: ${message}` },
      );
  });
  for (const owner of document.querySelectorAll("#form [data-row], #form [data-list]")) {
    const mine = faults.filter((fault) => fault.at === owner.id);
    setText(byId(`${owner.id}-message`), mine.map((fault) => fault.message).join("\n"));
    for (const input of own(owner, "[data-field]")) {
      const isFaulty = mine.some((fault) => fault.field === input.dataset.field);
      input.setAttribute("aria-invalid", isFaulty);
      input.setAttribute("aria-describedby", `${owner.id}-message`);
      if (isFaulty && input.closest(".more")) owner.setAttribute("data-open", "");
    }
    for (let at = owner; mine.length && (at = at.parentElement.closest("details"));) at.open = true;
  }
  policies.forEach((row, position) => {
    own(row, ".mark")[0].style.background = summary?.policies[position]?.colour ?? "";
    setText(own(row, ".aside")[0], summary?.policies[position]?.aside ?? "");
  });
  own(topList("arms"), "[data-row]").forEach((row, position) => {
    const arm = summary?.arms[position];
    setText(own(row, ".mark")[0], String(arm?.number ?? position + 1));
    setText(own(row, ".mean")[0], arm?.mean ? `${arm.best ? "★" : ""}${arm.mean}` : "");
    setText(own(row, ".aside")[0], arm?.aside ?? "");
    row.toggleAttribute("data-best", Boolean(arm?.best));
    own(row, ".mean")[0].title = arm?.best ? "Its mean: this is a best arm" : "Its mean";
  });
  if (summary) setMarkup(document.querySelector("#form .portrait"), summary.portrait);
  setText(document.querySelector("#form .about-arms"), summary?.about ?? "");
}

on("click", "#to-form", () => byId("side").scrollIntoView());
