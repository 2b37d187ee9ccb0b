// The Export menu. The server writes each file; this only asks for it and hands it over.
"use strict";

/** The ranges of the axes that the user has zoomed, in the data's own units. */
function zoom() {
  const drawn = document.querySelector("#figure .js-plotly-plot")?._fullLayout;
  const range = (name) =>
    drawn?.[name]?.range.map((end) => (drawn[name].type === "log" ? 10 ** end : end));
  return { x: range("xaxis"), y: range("yaxis") };
}

function order(kind) {
  const finished = byId("status").dataset.state === "done";
  if (session.invalid || !session.address) throw new Error("Mend the marked field first.");
  return post(
    "export",
    JSON.stringify({ browser: lab.browser, kind, finished, link: currentAddress(), ...zoom() }),
  );
}

async function download(kind) {
  const response = await order(kind);
  const name = response.headers.get("Content-Disposition").match(/filename="(.+)"/)[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60000, href);
}

async function copyImage() {
  if (!navigator.clipboard)
    throw new Error("Browsers allow copying an image only over HTTPS. Download the PNG instead.");
  const image = order("png").then((response) => response.blob());
  await Promise.all([
    image,
    navigator.clipboard.write([new ClipboardItem({ "image/png": image })]),
  ]);
  toast("Image copied.");
}

async function copyLink() {
  const link = `${location.origin}${location.pathname}#${currentAddress() ?? location.hash.slice(1)}`;
  if (!navigator.clipboard) return prompt("Copy this link:", link); // a class on plain HTTP
  await navigator.clipboard.writeText(link);
  toast("Link copied.");
}

async function openSaved(file) {
  try {
    navigate((await (await post("open", file)).json()).link);
  } catch (error) {
    toast(`${file.name}: ${error.message}`, true);
  }
}

on("click", "[data-export]", async ({ dataset }) => {
  const special = {
    "copy-image": copyImage,
    "copy-link": copyLink,
    open: () => chooseFile(".json", openSaved),
  };
  try {
    await (special[dataset.export] ?? download)(dataset.export);
  } catch (error) {
    toast(error.message, true);
  }
});
