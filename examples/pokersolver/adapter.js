// The "threecard" game of pokersolver, on the JavaScript kit.
//   npm install --prefix examples/pokersolver
//   tcpverify audit --only hands -- node examples/pokersolver/adapter.js
const { serve } = require("../../tcpverify/kits/tcpverify_kit.cjs");
const { Hand } = require("pokersolver");
const { version } = require("pokersolver/package.json");

const solve = (hand) => Hand.solve(hand, "threecard", true);

serve({
  name: "pokersolver",
  version,
  better: "lower", // a.compare(b) is -1 when a is the better hand
  classify: (hand) => solve(hand).name,
  compare: (first, second) => solve(first).compare(solve(second)),
  qualifies: (hand) => solve(hand).qualifiesHigh(),
});
