// In Present the controls keep out of sight. Any move of the pointer shows the play bar, which has
// room of its own. The others take room from the picture, so they wait until the pointer reaches a
// control, or the keyboard does. See "rh-on-request" in player.css.

const AWAKE_MILLISECONDS = 3000;
const CONTROLS = ":is(.rh-bar, .rh-on-request)";
const IN_USE = `.rh-menu[open], .rh-player :active, .rh-player ${CONTROLS}:hover, ${CONTROLS} :focus-visible`;
const { classList } = document.documentElement;
let timer = 0;

export const rest = () => classList.remove("rh-awake", "rh-asked");

/** @param {Event} event */
function wake(event) {
  const isDrag = event.type === "pointermove" && Object(event).buttons;
  const isOnControl = event.target instanceof Element && event.target.closest(CONTROLS);
  if (isOnControl && !isDrag) classList.add("rh-asked");
  if (isOnControl || event instanceof PointerEvent) classList.add("rh-awake");
  clearInterval(timer);
  timer = setInterval(() => document.querySelector(IN_USE) || rest(), AWAKE_MILLISECONDS);
}

for (const type of ["pointermove", "pointerdown", "focusin"]) addEventListener(type, wake);
