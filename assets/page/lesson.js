// Shows one slide at a time. Its number is kept in the address, so a reload or a link comes back to it.
"use strict";

const slides = [...document.querySelectorAll("section")];
const previous = document.getElementById("previous");
const next = document.getElementById("next");
const last = slides.length - 1;
let shown = 0;

function show(number) {
  shown = Math.max(0, Math.min(last, number));
  slides.forEach((slide, index) => slide.classList.toggle("shown", index === shown));
  document.getElementById("count").textContent = `${Math.min(shown, last - 1)} / ${last - 1}`;
  previous.disabled = shown === 0;
  next.disabled = shown === last;
  history.replaceState(null, "", `#${shown}`);
}

function showAddressed() {
  show(parseInt(location.hash.slice(1), 10) || 0);
}

function commandFor(key) {
  if (["ArrowRight", "ArrowDown", "PageDown", " "].includes(key)) return () => show(shown + 1);
  if (["ArrowLeft", "ArrowUp", "PageUp", "Backspace"].includes(key)) return () => show(shown - 1);
  if (key === "Home") return () => show(0);
  if (key === "End") return () => show(last);
  if (key === "." || key === "b") return () => document.body.classList.add("blank");
  return null;
}

document.addEventListener("keydown", (event) => {
  const command = commandFor(event.key);
  if (!command || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (document.body.classList.contains("blank")) document.body.classList.remove("blank");
  else command();
});
document.addEventListener("click", () => document.body.classList.remove("blank"));
previous.addEventListener("click", () => show(shown - 1));
for (const button of [next, ...document.querySelectorAll(".reveal")])
  button.addEventListener("click", () => show(shown + 1));
window.addEventListener("hashchange", showAddressed);

document.body.classList.add("presenting");
document.querySelector("nav").hidden = false;
showAddressed();
