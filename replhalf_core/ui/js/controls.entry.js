// The shared controls on an ordinary Streamlit page. See `controls` in ui/frame.py.
import { element } from "../../player/js/dom.js";
import { Address } from "./address.js";
import { component, pageTheme } from "./component.js";
import { controls, moreSettings } from "./controls.js";
import { noticeBoard } from "./menu.js";

export default component((parent, { table, names, more }, { setStateValue }) => {
  const address = new Address(table);
  const shown = [...controls(address, ...names), moreSettings(address, more)];
  const row = element("div", { class: "rh-toolbar" }, ...shown);
  const node = parent.appendChild(
    element("div", { class: "rh-frame" }, row, noticeBoard(address).node),
  );
  // The page has read the address as it is now. Its data it knows better than the address does.
  function asked() {
    const values = { ...address.values, data: "", classes: "", theme: pageTheme() };
    return JSON.stringify(Object.fromEntries(Object.entries(values).filter(([, text]) => text)));
  }
  const opening = JSON.stringify({ ...JSON.parse(asked()), theme: "light" });
  let [sent, heard] = [opening, opening];
  function send(known = sent) {
    if (asked() !== known) setStateValue("values", JSON.parse((sent = asked())));
  }
  address.listen(() => send());
  // Streamlit drops a value that is set while its connection is down.
  const resending = setInterval(() => send(heard), 3000);
  return {
    update({ values }) {
      heard = values ? JSON.stringify(values) : opening;
      send();
    },
    destroy: () => (clearInterval(resending), address.close(), node.remove()),
  };
});
