// See `hand_over_table` in ui/frame.py.
import { component } from "./component.js";
import { followTable } from "./table.js";

export default component(() => ({
  update: ({ table, settings }) => followTable(table, settings),
  destroy() {},
}));
