// Three Card Poker as the three-card-stud spec has it. Cards are text such as "Td"; money is in cents.
const { randomInt } = require("node:crypto");

const RANKS = "23456789TJQKA";
const DECK = [...RANKS].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));
const [QUEEN, ACE] = [12, 14];
const CATEGORIES = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"];

const ANTE_BONUS = { straight_flush: 5, three_of_a_kind: 4, straight: 1 };
const PAIR_PLUS = { straight_flush: 40, three_of_a_kind: 30, straight: 6, flush: 3, pair: 1 };

// What the Ante and the Play bet win, in Antes.
const SHOWDOWN = {
  fold: { ante: -1, play: 0 },
  noQualify: { ante: 1, play: 0 },
  win: { ante: 1, play: 1 },
  tie: { ante: 0, play: 0 },
  loss: { ante: -1, play: -1 },
};

// A hand's category, and the ranks that order it within that category, the weightiest first.
function evaluate(hand) {
  let [high, middle, low] = hand.map((card) => RANKS.indexOf(card[0]) + 2).sort((a, b) => b - a);
  if (high === low) return { category: "three_of_a_kind", ranks: [high] };
  if (high === middle) return { category: "pair", ranks: [middle, low] };
  if (middle === low) return { category: "pair", ranks: [middle, high] };
  if (high === ACE && middle === 3) [high, middle, low] = [3, 2, 1];
  const ranks = [high, middle, low];
  const suited = hand.every((card) => card[1] === hand[0][1]);
  if (high - low === 2) return { category: suited ? "straight_flush" : "straight", ranks };
  return { category: suited ? "flush" : "high_card", ranks };
}

function classify(hand) {
  return evaluate(hand).category;
}

function compare(first, second) {
  const [a, b] = [evaluate(first), evaluate(second)];
  if (a.category !== b.category) {
    return Math.sign(CATEGORIES.indexOf(a.category) - CATEGORIES.indexOf(b.category));
  }
  const place = a.ranks.findIndex((rank, i) => rank !== b.ranks[i]);
  return place < 0 ? 0 : Math.sign(a.ranks[place] - b.ranks[place]);
}

function qualifies(dealer) {
  const { category, ranks } = evaluate(dealer);
  return category !== "high_card" || ranks[0] >= QUEEN;
}

function showdown(player, dealer, decision) {
  if (decision === "fold") return SHOWDOWN.fold;
  if (!qualifies(dealer)) return SHOWDOWN.noQualify;
  const order = compare(player, dealer);
  if (order === 0) return SHOWDOWN.tie;
  return order > 0 ? SHOWDOWN.win : SHOWDOWN.loss;
}

// The net win on each line.
function settle(player, dealer, bets, decision) {
  const category = classify(player);
  const lines = {};
  if (bets.ante) {
    const { ante, play } = showdown(player, dealer, decision);
    lines.ante = bets.ante * ante;
    lines.play = bets.ante * play;
    if (decision === "play") lines.ante_bonus = bets.ante * (ANTE_BONUS[category] ?? 0);
  }
  if (bets.pair_plus) lines.pair_plus = bets.pair_plus * (PAIR_PLUS[category] ?? -1);
  return lines;
}

function shuffle() {
  const deck = [...DECK];
  for (let last = deck.length - 1; last > 0; last--) {
    const chosen = randomInt(last + 1);
    [deck[last], deck[chosen]] = [deck[chosen], deck[last]];
  }
  return deck;
}

function playRound(bets, decision) {
  const deck = shuffle();
  const [player, dealer] = [deck.slice(0, 3), deck.slice(3, 6)];
  return { player, dealer, result: settle(player, dealer, bets, decision) };
}

module.exports = { classify, compare, qualifies, settle, shuffle, playRound };
