// Every widget. An entry that mounts a player imports this, so that any deck plays in any player.
import "./lesson/js/cell.js";
import "./walkthrough/js/scene.js";
import "./puzzle/js/puzzle.js";
