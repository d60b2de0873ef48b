// The app's Pocket lab page: what a teacher projects. See pages/pocket_lab.py.
import { all, button, element } from "../../../player/js/dom.js";
import { Address } from "../../../ui/js/address.js";
import { component } from "../../../ui/js/component.js";
import { controls } from "../../../ui/js/controls.js";
import { serverSource } from "../../../ui/js/follow.js";
import { noticeBoard, presentButton } from "../../../ui/js/menu.js";
import "./projector.css";

const LAYOUT = `<header>
  <h2>Let the whole room be the labs</h2>
  <p>Each phone draws its own data, trains two classifiers, and shows each as a coloured badge. With
  an ordinary SVM the room is a rainbow. With the paper's algorithm it is usually one colour. Phones
  share only the round's number, which is their random seed.</p>
</header>
<div class="rh-room" hidden>
  <img alt="A QR code of the link beside it">
  <div>
    <p class="rh-round"></p>
    <p><b>Different data. Same model?</b></p>
    <ol><li>Scan, and press <b>Train</b>.</li>
      <li>Tap the <b>left</b> badge, and hold it up.</li>
      <li>Now the <b>right</b> one. Who matches?</li></ol>
    <p class="rh-link"></p>
  </div>
</div>`;

export default component((parent, { server, table }) => {
  const address = new Address(table);
  const node = parent.appendChild(element("div", { class: "rh-frame rh-projector" }));
  node.innerHTML = LAYOUT;
  const find = (/** @type {string} */ part) => all(node, part)[0];
  const move = (/** @type {number} */ step) =>
    address.change({ round: `${Math.max(0, +address.values.round + step)}` });
  const ownLab = element("a", { target: "_blank" }, "Be a lab here");
  const notices = noticeBoard(address);
  const download = element("a", { download: "" });
  download.title = "One file that needs no server: open it from disk, or put it on any web host.";
  const stopWaiting = serverSource(server, "lab-plans").follow("", ({ parts, progress }) => {
    const waiting = `Planning the download (${Math.round(100 * (progress ?? 0))}%)`;
    download.textContent = parts.plans ? "Download lab.html" : waiting;
    if (parts.plans) download.href = "lab.html";
  });
  const rounds = [button("Previous round", () => move(-1)), button("Next round", () => move(1))];
  const tools = [...controls(address, "round", "address"), ...rounds, presentButton(address)];
  find("header").after(
    element("div", { class: "rh-toolbar" }, ...tools, ownLab, download),
    notices.node,
  );
  // A clicker calls the rounds.
  addEventListener(
    "keydown",
    ({ key }) =>
      address.values.present === "on" &&
      key.startsWith("Page") &&
      move(key === "PageDown" ? 1 : -1),
    address.lifetime,
  );

  let stop = () => {};
  address.listen(() => {
    const { round, address: given } = address.values;
    const query = new URLSearchParams({
      round,
      address: given,
      here: `${new URL(".", location.href)}`,
    });
    stop();
    stop = serverSource(server, "room").follow(
      `${query}`,
      ({ parts: { link, ...parts }, cause }) => {
        if (!link && !cause) return;
        notices.show(cause ? [cause] : parts.notices);
        ownLab.href = given && link ? link : `lab.html?seed=${round}`;
        find(".rh-room").hidden = !link;
        if (!link) return;
        find("img").setAttribute("src", parts.code);
        find(".rh-round").textContent = `Round ${round}`;
        const pieces = link.match(/[^/]+\/*/g);
        find(".rh-link").replaceChildren(
          ...pieces.map((/** @type {string} */ piece) => element("span", {}, piece)),
        );
      },
    );
  });
  return { destroy: () => (stop(), stopWaiting(), address.close(), node.remove()) };
});
