// Keeps the big screen from sleeping. Plain HTTP has no wake lock, but browsers stay awake for a film, even a blank one.
function playBlankFilm() {
  if (byId("film")) return byId("film").play();
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 9 }), brush = canvas.getContext("2d");
  const film = Object.assign(document.createElement("video"), { id: "film", muted: true, playsInline: true, srcObject: canvas.captureStream() });
  film.setAttribute("aria-hidden", "true");
  document.body.prepend(film);
  setInterval(() => brush.fillRect(0, 0, 16, 9), 1000);
  return film.play();
}

async function stayAwake() {
  try {
    await navigator.wakeLock.request("screen");
  } catch (error) {
    await playBlankFilm();
  }
}

if (isSeat("table")) {
  const keep = () => document.hidden || stayAwake().catch(() => {});
  document.addEventListener("visibilitychange", keep);
  keep();
}
