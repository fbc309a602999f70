const { serve } = require("./tcpverify_kit.cjs");
const game = require("./game.cjs");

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
