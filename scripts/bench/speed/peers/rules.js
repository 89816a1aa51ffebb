// Tick-Tack-Toe with rematches and a tally, for both peers. A request changes the match in place,
// or returns the code of a refusal and changes nothing.

const SPACES = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];
const ROWS = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const INDEX = new Map(SPACES.map((name, space) => [name, space]));
const ROWS_THROUGH = SPACES.map((_, space) => ROWS.filter((row) => row.includes(space)));

function newGame(number, first) {
  const marks = first ? ["O", "X"] : ["X", "O"];
  const view = { board: SPACES.map(() => null), marks, legal: SPACES, line: null };
  return { number, ply: 0, to_move: [first], view, last: null, outcome: null };
}

export function newMatch() {
  return { game: newGame(1, 0), turns: [0, 0], tally: { wins: [0, 0], ties: 0 }, rematch: [] };
}

export function move(match, seat, turn, text) {
  const { game, turns, tally } = match;
  const { view } = game;
  const { board } = view;
  const space = INDEX.get(text);
  if (game.outcome) return "game_over";
  if (turn !== turns[seat]) return "stale_turn";
  if (game.to_move[0] !== seat) return "not_your_turn";
  if (space === undefined) return "bad_notation";
  if (board[space] !== null) return "illegal_move";

  board[space] = seat;
  turns[seat]++;
  game.ply++;
  game.last = { seat, move: text };
  const row = ROWS_THROUGH[space].find((spaces) => spaces.every((each) => board[each] === seat));
  if (row) {
    view.line = row.map((each) => SPACES[each]);
    game.outcome = { winners: [seat], reason: "three_in_a_row" };
    tally.wins[seat]++;
  } else if (game.ply === SPACES.length) {
    game.outcome = { winners: [], reason: "full_board" };
    tally.ties++;
  }
  game.to_move = game.outcome ? [] : [1 - seat];
  view.legal = game.outcome ? [] : SPACES.filter((_, each) => board[each] === null);
}

export function rematch(match, seat) {
  const { game } = match;
  if (!game.outcome) return "not_allowed";
  if (!match.rematch.includes(seat)) match.rematch.push(seat);
  if (match.rematch.length === 2) {
    // Whoever did not move last has lost, or after a tie did not open.
    match.game = newGame(game.number + 1, 1 - game.last.seat);
    match.rematch = [];
  }
}
