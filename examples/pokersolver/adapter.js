// The "threecard" game of pokersolver, on the raw protocol.
//   npm install --prefix examples/pokersolver
//   tcpverify audit --only hands -- node examples/pokersolver/adapter.js
const readline = require("node:readline");
const { Hand } = require("pokersolver");
const { version } = require("pokersolver/package.json");

const solve = (text) => Hand.solve(text.match(/../g), "threecard", true);

const ops = {
  classify: (hand) => solve(hand).name.toLowerCase().replaceAll(" ", "_"),
  // pokersolver's a.compare(b) is 1 when b is the better hand.
  compare: ([first, second]) => solve(second).compare(solve(first)),
  qualifies: (hand) => solve(hand).qualifiesHigh(),
};

function answer(op, oneCase) {
  try {
    return ops[op](oneCase);
  } catch (error) {
    return { error: String(error) };
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, op, cases } = JSON.parse(line);
  const reply =
    op === "hello"
      ? { protocol: 1, name: "pokersolver", version, ops: Object.keys(ops) }
      : { results: cases.map((oneCase) => answer(op, oneCase)) };
  console.log(JSON.stringify({ id, ...reply }));
});
