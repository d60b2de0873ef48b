// The app's home page: the walkthrough, with runs from the server. See pages/walkthrough.py.
import { Address } from "../ui/js/address.js";
import { component } from "../ui/js/component.js";
import { serverSource } from "../ui/js/follow.js";
import { questionsFrom } from "./lesson/js/questions.js";
import { Opening } from "./puzzle/js/opening.js";
import { talkMenu } from "./talk/ui/menu.js";
import { Home } from "./walkthrough/js/home/home.js";
import { rowsOffer } from "./walkthrough/js/home/rows.js";

export default component((parent, { server, table, deck, titles }) => {
  const address = new Address(table);
  const source = serverSource(server, "walkthrough");
  const player = { questions: questionsFrom(address, titles, serverSource(server, "lesson")) };
  const home = new Home(parent, { address, source, deck, theme: "page", player });
  const opening = new Opening(home, serverSource(server, "puzzle"));
  home.menus.prepend(talkMenu(home, serverSource(server, "talk")));
  home.details.codePart.append(rowsOffer(address, serverSource(server, "rows")));
  return {
    update: () => (home.mount(), opening.mount()),
    destroy: () => (opening.destroy(), home.destroy(), address.close()),
  };
});
