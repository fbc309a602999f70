// Puts game.js on the JavaScript kit. No rule of the game lives here.
//   tcpverify audit -- node examples/node-engine/adapter.js
const { serve } = require("../../tcpverify/kits/tcpverify_kit.cjs");
const game = require("./game.js");

serve({
  name: "Example Node engine",
  version: "1.0.0",
  wagers: ["ante", "pair_plus"],
  cardFormat: "rank_major",
  classify: game.classify,
  strength: game.strength,
  qualifies: game.qualifies,
  settle: game.settle,
  shuffle: game.shuffle,
  playRound: game.playRound,
});
