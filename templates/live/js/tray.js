// Real dice. The hand is a field of its form, so it lasts as long as the form does: for one turn.
function hold(pad, dice, wary = false) {
  const button = pad.querySelector("[data-full]"), { full, empty } = button.dataset;
  pad.querySelector("[name=dice]").value = dice;
  pad.querySelector(".dice").setAttribute("aria-label", `Dice so far: ${[...dice].join(" ") || "none"}`);
  all(".dice use", pad).forEach((die, place) => die.setAttribute("href", `#die-${dice[place] || 0}`));
  pad.querySelector(".hand span").hidden = Boolean(dice) || wary;
  Object.assign(pad.querySelector(".hand button"), { hidden: !dice && !wary, textContent: wary ? "Roll for me" : "Take one back" });
  button.textContent = dice || !empty || wary ? full : empty;
  button.disabled = dice ? dice.length < 5 : !empty || wary;
}

// Dice that are tapped in and not sent.
function looseHand() {
  const [box] = all("[data-action=roll]:not([aria-busy]) .pad [name=dice]");
  return box && box.value && !unconfirmed.has(box.form) ? box : null;
}

// A tap that was meant for Send must not roll, so the next tray waits to be told. A call may be closed before the next is made.
let waryUntil = 0;
function noticeLostHand(hand) {
  if (hand && !hand.isConnected) {
    waryUntil = Date.now() + 10000;
    const message = `Your dice (${[...hand.value].join(" ")}) were not sent.`;
    tell({ ok: true, message, hint: "The call has changed, or a roll was logged for you. Tap them in again if they still count." }, [], null);
  }
  const [form] = Date.now() < waryUntil ? all("[data-action=roll].roller") : [];
  if (!form) return;
  waryUntil = 0;
  const pad = form.querySelector(".pad"), button = form.querySelector(".big");
  if (pad) return hold(pad, "", true);
  button.disabled = true;
  pause(2000).then(() => (button.disabled = false));
}

on("click", "[data-face]", (button) => {
  const pad = button.closest(".pad"), dice = pad.querySelector("[name=dice]").value, { face } = button.dataset;
  hold(pad, face ? (dice + face).slice(0, 5) : dice.slice(0, -1));
  announce("input", pad);
});
on("landed", ".roller", (form) => all(".pad", form).forEach((pad) => hold(pad, "")));
