// Plays as `frivolity bench --via browser` does, and prints the server's CPU time for a move.
const { fork } = require("node:child_process");
const { once } = require("node:events");
const { io } = require("socket.io-client");

const [tables, parallel, warmUpGames, games] = process.argv.slice(2).map(Number);
const server = fork(`${__dirname}/server.cjs`, { stdio: ["ignore", "ignore", "inherit", "ipc"] });

async function serverMicroseconds() {
  server.send("usage");
  const [{ user, system }] = await once(server, "message");
  return user + system;
}

async function post(url, body) {
  const headers = { "Content-Type": "application/json" };
  return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

async function start(site, sockets) {
  const lobby = `${site}/games/tictactoe`;
  const { matchID } = await post(`${lobby}/create`, { numPlayers: 2 });
  const match = { matchID, sockets, credentials: [] };
  for (const [seat, socket] of sockets.entries()) {
    const player = { playerID: String(seat), playerName: `Guest ${seat}` };
    const { playerCredentials } = await post(`${lobby}/${matchID}/join`, player);
    match.credentials.push(playerCredentials);
    socket.emit("sync", matchID, player.playerID, playerCredentials, 2);
    match.state = (await once(socket, "sync"))[1].state;
  }
  return match;
}

async function play({ matchID, sockets, credentials, state }) {
  while (!state.ctx.gameover) {
    const playerID = state.ctx.currentPlayer;
    const free = [...state.G.cells.keys()].filter((cell) => state.G.cells[cell] === null);
    const args = [free[Math.floor(Math.random() * free.length)]];
    const payload = { type: "mark", args, playerID, credentials: credentials[playerID] };
    const seen = Promise.all(sockets.map((socket) => once(socket, "update")));
    const action = { type: "MAKE_MOVE", payload };
    sockets[playerID].emit("update", action, state._stateID, matchID, playerID);
    [[, state]] = await seen;
  }
  return state._stateID;
}

async function each(items, step) {
  const [pending, results] = [items.values(), []];
  const work = async () => {
    for (const item of pending) results.push(await step(item));
  };
  await Promise.all(Array.from({ length: parallel }, work));
  return results;
}

async function main() {
  const site = `http://127.0.0.1:${(await once(server, "message"))[0]}`;
  const connect = () => io(`${site}/tictactoe`, { transports: ["websocket"], forceNew: true });
  const pairs = Array.from({ length: tables }, () => [connect(), connect()]);
  let [microseconds, moves] = [0, 0];
  for (let game = -warmUpGames; game < games; game++) {
    const matches = await each(pairs, (sockets) => start(site, sockets));
    const before = await serverMicroseconds();
    const lengths = await each(matches, play);
    if (game >= 0) {
      microseconds += (await serverMicroseconds()) - before;
      moves += lengths.reduce((sum, length) => sum + length);
    }
  }
  process.stdout.write(JSON.stringify({ moves, cpu_ms_per_move: microseconds / 1000 / moves }));
  process.exit();
}

main();
