// The live scene as a Streamlit component. See ui/scene.py.
import "./home.css";
import { Home } from "./home.js";

/** @type {WeakMap<HTMLElement, Home>} */
const MOUNTED = new WeakMap();

/**
 * Streamlit calls this again for new data or a new theme, and the clean-up only on leaving.
 * @param {{parentElement: HTMLElement, data: Uint8Array, setStateValue: (name: string, value: unknown) => void}} component
 */
export default function ({ parentElement, data, setStateValue }) {
  const page = JSON.parse(new TextDecoder().decode(data));
  const mounted = MOUNTED.get(parentElement);
  const home = mounted?.node.isConnected ? mounted : new Home(parentElement, page);
  MOUNTED.set(parentElement, home);
  home.report = (changes) => setStateValue("changes", changes);
  home.receive(page);
  return () => home.destroy();
}
