// Real dice. The hand is a field of its form, so it lasts as long as the form does: for one turn.
function hold(pad, dice) {
  const button = pad.querySelector("[data-full]"), { full, empty } = button.dataset;
  pad.querySelector("[name=dice]").value = dice;
  pad.querySelector(".dice").setAttribute("aria-label", `Dice so far: ${[...dice].join(" ") || "none"}`);
  all(".dice use", pad).forEach((die, place) => die.setAttribute("href", `#die-${dice[place] || 0}`));
  pad.querySelector(".hand span").hidden = Boolean(dice);
  pad.querySelector(".hand button").hidden = !dice;
  button.textContent = dice || !empty ? full : empty;
  button.disabled = dice ? dice.length < 5 : !empty;
}

on("click", "[data-face]", (button) => {
  const pad = button.closest(".pad"), dice = pad.querySelector("[name=dice]").value, { face } = button.dataset;
  hold(pad, face ? (dice + face).slice(0, 5) : dice.slice(0, -1));
  announce("input", pad);
});
on("landed", ".roller", (form) => all(".pad", form).forEach((pad) => hold(pad, "")));
