// Puts game.js on the raw protocol. No rule of the game lives here.
//   tcpverify audit -- node examples/node-engine/adapter.js
const readline = require("node:readline");
const game = require("./game.js");

const cards = (text) => text.match(/../g);

const ops = {
  classify: (hand) => game.classify(cards(hand)),
  compare: ([first, second]) => game.compare(cards(first), cards(second)),
  qualifies: (hand) => game.qualifies(cards(hand)),
  settle: ([player, dealer], { bets, decision }) => game.settle(cards(player), cards(dealer), bets, decision),
  shuffle: () => game.shuffle().join(""),
  rounds: (_, { bets, decision }) => {
    const { player, dealer, result } = game.playRound(bets, decision);
    return { player: player.join(""), dealer: dealer.join(""), result };
  },
};

function reply(request) {
  if (request.op === "hello") {
    const wagers = ["ante", "pair_plus"];
    return { protocol: 1, name: "Example Node engine", version: "1.0.0", ops: Object.keys(ops), wagers };
  }
  if (!Object.hasOwn(ops, request.op)) return { error: `no such op: ${request.op}` };
  const cases = request.cases ?? Array.from({ length: request.count });
  const results = cases.map((oneCase) => {
    try {
      return ops[request.op](oneCase, request);
    } catch (error) {
      return { error: String(error) };
    }
  });
  return { results };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...reply(request) }));
});
