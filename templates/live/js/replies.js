// What the server said to the last form, and the buttons that it offers.
const reply = byId("reply");
let replyTimer, repliedTo = null, focusBefore = null, typedSince = false;

function tell({ ok, lost, asks, message, hint }, buttons, form) {
  reply.className = ok ? "done" : asks ? "asks" : "failed";
  reply.querySelector("b").textContent = ok || asks ? message : `${lost ? "Not confirmed" : "Not done"}. ${message}`;
  reply.querySelector("span").textContent = hint || "";
  for (const button of all(".again", reply)) button.remove();
  for (const [textContent, onclick] of buttons) {
    reply.querySelector(".dismiss").before(Object.assign(document.createElement("button"), { className: "again", textContent, onclick }));
  }
  reply.hidden = !message && !reply.querySelector("small").textContent;
  makeRoom();
  repliedTo = !ok && form.isConnected ? form : null;
  clearTimeout(replyTimer);
  // A failure stays until it has been seen, or until what it was about has gone.
  if (ok || (!repliedTo && isSeat("player"))) replyTimer = setTimeout(dismiss, ok && !buttons.length && !hint && !message.includes("\n") ? 4000 : 12000);
  if (asks && !typedSince) {
    if (!reply.contains(document.activeElement)) focusBefore = document.activeElement;
    reply.focus();
  }
}

// A question of the page's own.
function ask(message, buttons, about) {
  typedSince = false;
  remark("");
  tell({ asks: true, message }, buttons, about);
}

// The page can always be scrolled clear of the bar.
const makeRoom = () => document.documentElement.style.setProperty("--reply", `${reply.offsetHeight}px`);

function remark(words) {
  reply.querySelector("small").textContent = words;
  if (words && reply.hidden) tell({ ok: true, message: "" }, [], null);
}

function dismiss() {
  if (reply.contains(document.activeElement) && focusBefore) focusBefore.focus();
  reply.hidden = true;
  makeRoom();
  repliedTo = null;
}

// The second half of a double click must not land on what lay beneath.
let dismissed = false;
on("click", "*", (target, event) => {
  if (dismissed && event.detail > 1) { event.preventDefault(); event.stopImmediatePropagation(); return; }
  dismissed = reply.contains(target);
  if (dismissed && (target.closest("button") || reply.className === "done")) dismiss();
}, true);

document.addEventListener("keydown", (event) => {
  const chosen = document.activeElement === reply && all(".again", reply)[event.key - 1];
  if (chosen) { event.preventDefault(); chosen.click(); }
  // Whoever has typed on without looking must not answer with the digits of their next line.
  else if (document.activeElement === reply && event.key.length === 1 && focusBefore) focusBefore.focus();
  if (event.key === "Escape" && !reply.hidden) { event.stopImmediatePropagation(); dismiss(); }
});
document.addEventListener("redrawn", () => isSeat("player") && repliedTo && !repliedTo.isConnected && dismiss());
document.addEventListener("sent", () => (typedSince = false));
on("input", "form", (form) => {
  typedSince = true;
  if (form === repliedTo && isSeat("player")) dismiss();
});
