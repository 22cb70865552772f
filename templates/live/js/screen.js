// Keeps the page like the server's screen.
const drawnFrom = new WeakMap(); // each moment's element, and its HTML
const turnNow = () => all(".call[data-turn]").map((call) => call.dataset.turn).join();

function show(regions, feed) {
  const turn = turnNow(), hand = looseHand();
  for (const [id, html] of Object.entries(regions)) if (byId(id)) morph(byId(id), parse(html));
  if (byId("feed")) showFeed(byId("feed"), feed);
  if (turnNow() && turnNow() !== turn) bringIntoView(byId("stage"));
  announce("redrawn");
  noticeLostHand(hand);
}

function showFeed(list, feed) {
  const olds = new Set(list.children), last = list.lastElementChild, kept = [];
  const items = feed.map((html) => {
    let item = [...olds].find((old) => drawnFrom.get(old) === html);
    if (!item) {
      const next = parse(html).firstElementChild;
      item = [...olds].find((old) => (next.dataset.key ? old.dataset.key === next.dataset.key : old.isEqualNode(next)));
      if (item) morphElement(item, next);
      drawnFrom.set((item = item || next), html);
    }
    if (olds.delete(item)) kept.push(item);
    return item;
  });
  // What is new at the top has just happened. What is new at the bottom has only come back into view.
  for (const item of items.slice(0, kept.length ? items.indexOf(kept[0]) : 1)) item.classList.add("landed");
  arrange(list, items);
  noticeOmens(items.includes(last) ? items.slice(0, items.indexOf(last)) : items);
}

function bringIntoView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) element.scrollIntoView();
}
on("landed", "#stage [data-action=roll]", () => isSeat("player") && bringIntoView(byId("stage")));

function shrink(element, name, fits) {
  for (let percent = 100; element && percent >= 25; percent -= 5) {
    element.style.setProperty(name, percent / 100);
    if (fits()) break;
  }
}

// Nobody scrolls a TV, so a large party or a long note is drawn smaller.
function fit() {
  const party = byId("party"), story = byId("story"), [newest] = byId("feed").children;
  document.body.classList.toggle("called", Boolean(byId("stage").firstElementChild));
  document.body.classList.toggle("crowded", party.children.length > 6);
  shrink(document.body, "--fit", () => party.scrollHeight <= party.clientHeight + 1);
  shrink(byId("feed"), "--newest", () => !newest || newest.offsetHeight <= story.clientHeight * 0.84 || story.scrollHeight <= story.clientHeight);
}
if (isSeat("table")) {
  addEventListener("resize", fit);
  document.addEventListener("redrawn", fit);
}
