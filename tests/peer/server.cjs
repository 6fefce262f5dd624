// Tic-tac-toe on boardgame.io's server, with its defaults. It tells its parent its CPU time.
const { INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];

const game = {
  name: "tictactoe",
  setup: () => ({ cells: Array(9).fill(null) }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    mark({ G, playerID }, cell) {
      if (G.cells[cell] !== null) return INVALID_MOVE;
      G.cells[cell] = playerID;
    },
  },
  endIf({ G, ctx }) {
    const isMine = (cell) => G.cells[cell] === ctx.currentPlayer;
    if (LINES.some((line) => [...line].every(isMine))) return { winner: ctx.currentPlayer };
    if (!G.cells.includes(null)) return { draw: true };
  },
};

// Its `run` takes only a port, and would listen on every interface.
const { app, run } = Server({ games: [game], origins: [Origins.LOCALHOST] });
const listen = app.listen.bind(app);
app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
run(0).then(({ appServer }) => process.send(appServer.address().port));
process.on("message", () => process.send(process.cpuUsage()));
process.on("disconnect", () => process.exit());
