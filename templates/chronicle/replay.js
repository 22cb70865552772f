"use strict";
// Steps through reels that Python has already folded and drawn. No rule of the game is here.
const $ = (id) => document.getElementById(id);
const scrubber = $("scrubber");
const reels = new Map();
let steps = 0;
const sessions = [...$("session").options].map((option) => {
  const first = steps;
  steps += Number(option.dataset.steps);
  return { number: Number(option.value), first, end: steps };
});
let playing = false;
let timer;
let addressTimer;

function replayReel(reel) {
  reels.set(reel.session, reel);
  show();
}

function load(number) {
  if (reels.has(number)) return;
  reels.set(number, null);
  const script = document.createElement("script");
  script.src = `replay-${number}.js`;
  script.onerror = () => {
    reels.delete(number);
    play(false);
    if (Number($("session").value) !== number) return;
    $("now").textContent = `Cannot load replay-${number}.js. Keep the chronicle’s files together in one folder.`;
  };
  document.head.append(script);
}

function show() {
  clearTimeout(timer);
  const at = scrubber.valueAsNumber;
  const session = sessions.find(({ end }) => at < end);
  const reel = reels.get(session.number);
  $("session").value = session.number;
  $("sheets").setAttribute("aria-busy", !reel);
  remember(`#${session.number}-${at - session.first + 1}`);
  if (!reel) {
    $("sheets").replaceChildren();
    $("earlier").replaceChildren();
    $("place").textContent = `Session ${session.number}`;
    $("now").textContent = "Loading…";
    timer = setTimeout(load, 40, session.number); // a drag across the years loads only where it rests
    return;
  }
  const past = reel.steps.slice(0, at - session.first + 1);
  const step = past.at(-1);
  const sheets = [...reel.sheets];
  let scene = "";
  for (const earlier of past) {
    if (earlier.sheet) sheets[earlier.place] = earlier.sheet;
    scene = earlier.scene ?? scene;
  }
  $("sheets").innerHTML = sheets.join("");
  const acting = $("sheets").children[step.place];
  acting?.classList.add("acting");
  if (!step.sheet) acting?.querySelectorAll(".fresh").forEach((fact) => fact.classList.remove("fresh"));
  $("now").innerHTML = step.moment;
  $("earlier").innerHTML = past.slice(-4, -1).reverse().map(({ moment }) => moment).join("");
  $("place").textContent = `Session ${session.number} · ${past.length} of ${reel.steps.length}${scene && ` · \u2068${scene}\u2069`}`;
  scrubber.setAttribute("aria-valuetext", `Session ${session.number}, step ${past.length} of ${reel.steps.length}`);
  if (at === steps - 1) play(false);
  // Long enough to read it, and longer for an omen.
  const pause = $("now").querySelector(".omen") ? 5000 : Math.min(9000, 700 + 25 * $("now").textContent.length);
  if (playing) timer = setTimeout(go, pause, at + 1);
}

// The address holds the place: #3-12 is the twelfth step of session 3. Safari limits how often it may change.
function remember(place) {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", place), 300);
}

function arrive() {
  const [number, step] = location.hash.slice(1).split("-").map(Number);
  const session = sessions.find((each) => each.number === number) ?? sessions[0];
  go(Math.min(session.first + Math.max(step || 1, 1), session.end) - 1);
}

function go(at) {
  scrubber.value = at;
  show();
}

function play(on) {
  playing = on;
  clearTimeout(timer);
  $("play").setAttribute("aria-label", on ? "Pause" : "Play");
}

$("play").onclick = () => {
  play(!playing);
  go(playing ? (scrubber.valueAsNumber + 1) % steps : scrubber.valueAsNumber);
};
$("back").onclick = () => go(scrubber.valueAsNumber - 1);
$("forward").onclick = () => go(scrubber.valueAsNumber + 1);
$("session").onchange = () => go(sessions[$("session").selectedIndex].first);
scrubber.oninput = show;
onhashchange = arrive;
onkeydown = (event) => {
  const button = $({ " ": "play", ArrowLeft: "back", ArrowRight: "forward" }[event.key]);
  // A menu keeps its own keys, and so does a button its space.
  const theirs = event.target.matches(event.key === " " ? "select, button" : "select");
  if (!button || theirs || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  button.click();
};
document.querySelector(".replay").hidden = false;
arrive();
