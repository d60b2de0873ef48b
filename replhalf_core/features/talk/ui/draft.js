// Holds the talk's text in this tab, and hands it back to a server that has forgotten it.
const KEY = "replhalf talk";

/** @param {{data: Uint8Array, setTriggerValue: (name: string, value: string[]) => void}} component */
export default function ({ data, setTriggerValue }) {
  const { text } = JSON.parse(new TextDecoder().decode(data));
  if (text === null) {
    const held = sessionStorage.getItem(KEY);
    setTriggerValue("held", held === null ? [] : [held]);
    return undefined;
  }
  // Streamlit sends typed text only when its box loses the focus.
  const typed = () => /** @type {HTMLTextAreaElement | null} */ (document.querySelector(".st-key-talk-text textarea"))?.value;
  const keepTyped = () => sessionStorage.setItem(KEY, typed() ?? text);
  sessionStorage.setItem(KEY, text);
  window.addEventListener("pagehide", keepTyped);
  return () => window.removeEventListener("pagehide", keepTyped);
}
