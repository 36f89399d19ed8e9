// What the other scripts share: the page's facts, its words, and its reports by key.
const one = (selector, within = document) => within.querySelector(selector);
const every = (selector, within = document) => [...within.querySelectorAll(selector)];
const facts = JSON.parse(one("#facts").textContent);
const form = one("#filters");
const isServed = one("#policy").content.includes("connect-src 'self'");

const fill = (label, about) => label.replace(/\{(\d)\}/g, (_, at) => about[at].toLocaleString());
const say = (name, ...about) => fill(facts.words.script[name], about);
const tell = (text) => (one("#told").textContent = text);

const keyOf = ({ dataset }) => [dataset.source, dataset.exercise, dataset.id];
const nameOf = ([source, ...ids]) => [source === "default" ? "" : source, ...ids].filter(Boolean).join("/");
const addressOf = (key) => `#${new URLSearchParams({ report: nameOf(key) })}`;
const textOf = (article) => one(".text", article).textContent;

const articles = new Map(every("article").map((article) => [JSON.stringify(keyOf(article)), article]));
const articleOf = (key) => articles.get(JSON.stringify(key));

function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Calls the handler of the first selector that the clicked element lies in.
function onClick(handlers) {
  document.addEventListener("click", (event) => {
    for (const [selector, handle] of Object.entries(handlers)) {
      const element = event.target.closest(selector);
      if (element) return handle(element, event);
    }
  });
}
