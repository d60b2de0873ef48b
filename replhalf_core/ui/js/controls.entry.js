// The shared controls on an ordinary Streamlit page. See `controls` in ui/frame.py.
import { element } from "../../player/js/dom.js";
import { Address } from "./address.js";
import { component, pageTheme } from "./component.js";
import { controls, moreSettings } from "./controls.js";
import { noticeBoard } from "./menu.js";

export default component((parent, { table, names, more }, { setStateValue }) => {
  const address = new Address(table);
  const shown = [
    ...controls(address, ...names),
    ...(more.length ? [moreSettings(address, more)] : []),
  ];
  const row = element("div", { class: "rh-toolbar" }, ...shown);
  const node = parent.appendChild(
    element("div", { class: "rh-frame" }, row, noticeBoard(address).node),
  );
  // The page has read the address as it is now. Its data it knows better than the address does.
  const asked = () => ({ ...address.values, data: "", classes: "", theme: pageTheme() });
  let sent = JSON.stringify({ ...asked(), theme: "light" });
  function send() {
    if (sent === JSON.stringify(asked())) return;
    sent = JSON.stringify(asked());
    setStateValue("values", Object.fromEntries(Object.entries(asked()).filter(([, text]) => text)));
  }
  address.listen(send);
  return { update: send, destroy: () => (address.close(), node.remove()) };
});
