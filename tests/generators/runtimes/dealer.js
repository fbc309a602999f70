// Answers the requests that tests/generators/dealers.py describes.
const crypto = require("node:crypto");
const readline = require("node:readline");
const v8 = require("node:v8");
const vm = require("node:vm");

const generators = {
  "Math.random": (seed) => {
    if (seed === "none") return Math.random;
    v8.setFlagsFromString(`--random-seed=${seed}`); // which a new context reads at its first number
    return vm.runInNewContext("Math.random");
  },
  crypto: () => () => crypto.randomInt(2 ** 47) / 2 ** 47,
  recipes: (seed) => () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32,
  "park-miller": (seed) => {
    seed %= 2147483647;
    return () => ((seed = (seed * 16807) % 2147483647) - 1) / 2147483646;
  },
};

let random, seed, deck;
const below = (bound) => Math.floor(random() * bound);
const swap = (i, j) => ([deck[i], deck[j]] = [deck[j], deck[i]]);
const reset = () => (deck = [...Array(52).keys()]);

const loops = {
  down() {
    for (let i = 51; i > 0; i--) swap(i, below(i + 1));
  },
  up() {
    for (let i = 0; i < 51; i++) swap(i, i + below(52 - i));
  },
  splice() {
    const left = deck;
    for (deck = []; left.length; ) deck.push(...left.splice(below(left.length), 1));
  },
  keys() {
    deck = deck
      .map((card) => ({ card, key: random() }))
      .sort((one, other) => one.key - other.key)
      .map(({ card }) => card);
  },
};

const requests = {
  seed(generator, source) {
    seed = () => (random = generators[generator](source === "milliseconds" ? Date.now() : source));
    seed();
    reset();
    return [];
  },
  outputs: (count) => Array.from({ length: count }, () => Math.floor(random() * 2 ** 52)),
  deal: (count, loop, scaling, habit) =>
    Array.from({ length: count }, () => {
      if (habit === "reseeded") seed();
      if (habit !== "kept") reset();
      loops[loop]();
      return deck.join(" ");
    }),
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [verb, ...words] = line.split(" ");
  console.log(requests[verb](...words).join(" "));
});
