// An omen takes over the screen: each once, each for its full time, and only while it is in the story.
const OMEN = 8000;
const omensSeen = new Set(all("[data-omen]").map((item) => item.dataset.omen));
const omensDue = [];
let omenShown = null, omenTimer;
const omenCard = (name) => all("[data-omen]").filter((item) => item.dataset.omen === name).map((item) => item.querySelector(".omen"))[0];

function noticeOmens(recent) {
  for (const { dataset: { omen } } of recent.reverse()) if (omen && !omensSeen.has(omen)) omensDue.push(omen);
  for (const item of all("[data-omen]")) omensSeen.add(item.dataset.omen);
  if (!omenShown || !omenCard(omenShown)) nextOmen();
}

function nextOmen() {
  clearTimeout(omenTimer);
  do omenShown = omensDue.shift(); while (omenShown && !omenCard(omenShown));
  byId("omen").hidden = !omenShown;
  arrange(byId("omen"), omenShown ? [omenCard(omenShown).cloneNode(true)] : []);
  if (omenShown) omenTimer = setTimeout(nextOmen, OMEN);
  fitOmen();
}

function fitOmen() {
  const screen = byId("omen"), card = screen.firstElementChild;
  shrink(card, "--fit", () => screen.scrollHeight <= screen.clientHeight + 1);
}
on("click", "#omen", nextOmen);
addEventListener("resize", fitOmen);
