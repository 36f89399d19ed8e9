"use strict";
const articles = [...document.querySelectorAll("article")];
const form = document.getElementById("filters");
const origin = document.getElementById("origin");

// Pointing at a value lights its cells. In the summary, its table comes up beside the pointer.
let lit = [];

function light(value) {
  for (const element of lit) element.classList.remove("lit");
  lit = [];
  origin.hidden = true;
  if (!value) return;
  let table = value.closest("article")?.querySelector("table");
  if (!table) {
    const article = document.getElementById(value.closest("li").dataset.of);
    origin.replaceChildren((table = article.querySelector("table").cloneNode(true)));
    origin.hidden = false;
    const box = value.getBoundingClientRect();
    origin.style.top = `${scrollY + box.bottom + 6}px`;
    origin.style.left = `${Math.max(8, Math.min(box.left, innerWidth - origin.offsetWidth - 24))}px`;
  }
  const [row, column] = value.dataset.cells.split(":");
  const rows = row ? [table.rows[Number(row) + 1]] : [...table.rows].slice(1);
  lit = [value, ...rows.flatMap((one) => (column ? [one.cells[column]] : [...one.cells]))];
  for (const element of lit) element.classList.add("lit");
  const frame = table.parentElement;
  frame.scrollTo(lit[1].offsetLeft - frame.clientWidth / 2, lit[1].offsetTop - frame.clientHeight / 2);
}

document.addEventListener("mouseover", (event) => light(event.target.closest("[data-cells]")));

// Filters.
function filter() {
  const chosen = (name) => (form.elements[name].selectedIndex ? form.elements[name].value : null);
  const [type, exercise, flag] = ["type", "exercise", "flag"].map(chosen);
  const words = form.elements.words.value.normalize("NFC").toLowerCase().split(/\s+/).filter(Boolean);
  const has = (article) => {
    article.words ??= `${article.dataset.id} ${textOf(article)}`.toLowerCase();
    return words.every((word) => article.words.includes(word));
  };
  for (const article of articles) {
    const data = article.dataset;
    article.hidden =
      (type !== null && data.type !== type) ||
      (exercise !== null && data.exercise !== exercise) ||
      (flag !== null && !data.flag.split(" ").includes(flag)) ||
      (words.length > 0 && !has(article));
  }
  for (const section of document.querySelectorAll(".reports")) {
    section.querySelector(".none").hidden = Boolean(section.querySelector("article:not([hidden])"));
  }
  form.elements.shown.value = articles.filter((article) => !article.hidden).length.toLocaleString();
}

// Corrections stay in the browser's storage until the report itself changes.
const corrections = new Map();
const textOf = (article) => article.querySelector(".text").textContent;

function stored(work) {
  try {
    return work(localStorage);
  } catch {
    return null; // a browser may deny storage to a file
  }
}

function correct(article, text) {
  const key = `sitrep:${article.dataset.key}`;
  if (text) corrections.set(article, text);
  else corrections.delete(article);
  stored((storage) => (text ? storage.setItem(key, text) : storage.removeItem(key)));
  article.classList.toggle("changed", Boolean(text));
  form.elements.corrections.value = corrections.size;
  form.elements.save.disabled = !corrections.size;
}

function field(article) {
  if (!article.querySelector("textarea")) {
    article.querySelector(".text").after(document.getElementById("correction").content.cloneNode(true));
    article.querySelector("textarea").value = corrections.get(article) ?? textOf(article);
  }
  return article.querySelector("textarea");
}

function save() {
  const lines = [...corrections].map(([{ dataset }, report]) => {
    const line = { source: dataset.source, exercise_id: dataset.exercise, report_id: dataset.id, report };
    return `${JSON.stringify(line)}\n`;
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  // A file with an old name would replace the corrections that were saved under it.
  link.download = `corrections-${document.body.dataset.date}-${Date.now().toString(36)}.jsonl`;
  link.click();
  document.getElementById("saved").hidden = false;
}

document.addEventListener("click", ({ target }) => {
  const article = target.closest("article");
  if (target.closest("#save")) save();
  else if (target.matches(".correct")) field(article).focus();
  else if (target.matches(".keep")) correct(article, field(article).value.trim());
  else if (target.matches(".discard")) {
    correct(article, "");
    article.querySelector(".correction").remove();
  } else if (target.matches("#summary a") && document.querySelector(target.hash).hidden) {
    form.reset();
    filter();
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("textarea")) correct(target.closest("article"), target.value.trim());
  else filter();
});

form?.addEventListener("submit", (event) => event.preventDefault());
const kept = stored((storage) => ({ ...storage })) ?? {};
for (const article of articles) {
  const text = kept[`sitrep:${article.dataset.key}`];
  if (text) {
    correct(article, text);
    field(article);
  }
}
