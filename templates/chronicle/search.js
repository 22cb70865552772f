"use strict";
// Finds passages with a word that starts with each word typed, as `wot search` does.
const MOST = 100;
const [words, count, found] = ["words", "count", "found"].map((id) => document.getElementById(id));
const SAME = { ø: "o", ł: "l", đ: "d", ı: "i", "’": "'", "‘": "'" };
// Each letter keeps its place, so that a match can be marked in the text itself.
const fold = (text) => text.replace(/[^\0-\x7f]/g, (c) => c.normalize("NFD").replace(/[\u0300-\u036f]/g, "").padEnd(1, c).slice(0, 1))
  .toLowerCase().replace(/[øłđı’‘]/g, (c) => SAME[c]);
const UNSPACED = /^[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]/;
const LETTER = /[\p{L}\p{N}]/u;

function placeOf(word, text) {
  let at = text.indexOf(word);
  while (at > 0 && LETTER.test(text[at - 1]) && !UNSPACED.test(word)) at = text.indexOf(word, at + 1);
  return at;
}

const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

function result({ href, where, text, folded }, wanted) {
  const spans = wanted.map((word) => [placeOf(word, folded), word.length]).sort((a, b) => a[0] - b[0]);
  let done = spans[0][0] > 160 ? text.indexOf(" ", spans[0][0] - 80) + 1 || spans[0][0] : 0;
  done = Math.min(done, spans[0][0]);
  const line = element("p", { dir: "auto" }, done ? "… " : "");
  for (const [at, length] of spans) {
    if (at >= done) line.append(text.slice(done, at), element("mark", {}, text.slice(at, (done = at + length))));
  }
  line.append(text.length - done > 240 ? `${text.slice(done, done + 200)}…` : text.slice(done));
  return element("li", {}, element("a", { href, className: "label", dir: "auto" }, where), line);
}

// "trollocs" finds Trolloc, and "queens" finds Queen's.
const singular = (word) => (word.length > 3 ? word.replace(/'?s$/, "") : word);

function show(passages) {
  const wanted = fold(words.value.normalize()).split(/[^\p{L}\p{N}\p{M}']+/u).filter((word) => LETTER.test(word)).map(singular);
  const hits = wanted.length ? passages.filter(({ folded }) => wanted.every((word) => placeOf(word, folded) >= 0)) : [];
  found.textContent = "";
  found.append(...hits.slice(0, MOST).map((hit) => result(hit, wanted)));
  const many = hits.length > MOST ? `The latest ${MOST} of ${hits.length.toLocaleString("en")}.` : `${hits.length} found, the latest first.`;
  count.textContent = !wanted.length ? "" : hits.length > 1 ? many : hits.length ? "One found." : "Nothing found.";
}

if (typeof PAGES === "undefined") {
  count.textContent = "Cannot load search-index.js. Keep the chronicle’s files together in one folder.";
} else {
  const passages = PAGES.flatMap(([page, heading, list]) => list.map(([anchor, scene, text]) => (
    { href: anchor ? `${page}#${anchor}` : page, where: scene ? `${heading} · ${scene}` : heading, text: text.normalize(), folded: fold(text.normalize()) }
  ))).reverse();
  // The address holds the words, so that Back finds the list again.
  words.value = new URLSearchParams(location.hash.slice(1)).get("q") || "";
  words.oninput = () => show(passages);
  found.onclick = () => history.replaceState(null, "", `#${new URLSearchParams({ q: words.value })}`);
  words.form.onsubmit = (event) => {
    event.preventDefault();
    found.onclick();
    words.blur();
  };
  words.form.hidden = false;
  words.focus();
  show(passages);
}
