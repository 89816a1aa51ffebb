// A bot for any game, which knows a little about Tick-Tack-Toe: one JSON line in, one move out.
//
// pencilgames arena tictactoe "exec:node examples/exec_bot.js" easy

const ROWS = ["a1 b1 c1", "a2 b2 c2", "a3 b3 c3", "a1 a2 a3", "b1 b2 b3", "c1 c2 c3",
  "a1 b2 c3", "c1 b2 a3"].map((row) => row.split(" "));

// The free space that would give this seat three in a row, if there is one.
function winningSpace(board, seat) {
  return ROWS.filter((row) => row.filter((space) => board[space] === seat).length === 2)
    .flat()
    .find((space) => !(space in board));
}

function choose({ game, seat, view, random_move }) {
  if (game !== "tictactoe") return random_move;
  if (view.legal.includes("b2")) return "b2";
  return winningSpace(view.board, seat) ?? winningSpace(view.board, 1 - seat) ?? random_move;
}

// Standard output is for moves. Anything else goes to console.error.
require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(choose(JSON.parse(line))));
