// The Node example's settle() on every deal, played, with no audit around it.
//   node benchmarks/bare/node.js [N]      takes every Nth player's hand
// Prints the number of deals and the player's net win over them, so that no work can be optimised away.
const { settle } = require("../../examples/node-engine/game.js");

const DECK = Array.from({ length: 52 }, (_, card) => card);
const BETS = { ante: 500, pair_plus: 700 };

function againstEveryDealer(player) {
  const rest = DECK.filter((card) => !player.includes(card));
  let [deals, net] = [0, 0];
  for (let a = 0; a < rest.length; a++) {
    for (let b = a + 1; b < rest.length; b++) {
      for (let c = b + 1; c < rest.length; c++, deals++) {
        const won = settle(player, [rest[a], rest[b], rest[c]], BETS, "play");
        net += won.ante + won.play + won.ante_bonus + won.pair_plus;
      }
    }
  }
  return { deals, net };
}

const every = Number(process.argv[2] ?? 1);
const players = DECK.flatMap((a) => DECK.slice(a + 1).flatMap((b) => DECK.slice(b + 1).map((c) => [a, b, c])));
const totals = players.filter((_, place) => place % every === 0).map(againstEveryDealer);
const sum = (key) => totals.reduce((total, one) => total + one[key], 0);
console.log(`${sum("deals")} deals, net ${sum("net")}`);
