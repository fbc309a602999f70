// Three Card Poker as the three-card-stud spec has it. Money is in cents.
// A card is 4 * rank + suit, with ranks from 0 for a two to 12 for an ace.
const { randomInt } = require("node:crypto");

const DECK = Array.from({ length: 52 }, (_, card) => card);
const [TWO, THREE, QUEEN, ACE] = [0, 1, 10, 12];
const CATEGORIES = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"];
const [HIGH_CARD, PAIR, FLUSH, STRAIGHT, THREE_OF_A_KIND, STRAIGHT_FLUSH] = CATEGORIES.keys();

// What each category wins on a stake of 1.
const ANTE_BONUS = [0, 0, 0, 1, 4, 5];
const PAIR_PLUS = [-1, 1, 3, 6, 30, 40];

// What the Ante and the Play bet win, in Antes.
const SHOWDOWN = {
  fold: { ante: -1, play: 0 },
  noQualify: { ante: 1, play: 0 },
  win: { ante: 1, play: 1 },
  tie: { ante: 0, play: 0 },
  loss: { ante: -1, play: -1 },
};

// A score holds the category and then the ranks that order hands within it, four bits each.
const score = (category, first, second, third) => (category << 12) | (first << 8) | (second << 4) | third;
const categoryOf = (strength) => strength >> 12;
const QUALIFIER = score(HIGH_CARD, QUEEN, 0, 0);

function strength(hand) {
  const a = hand[0] >> 2;
  const b = hand[1] >> 2;
  const c = hand[2] >> 2;
  const high = Math.max(a, b, c);
  const low = Math.min(a, b, c);
  const middle = a + b + c - high - low;
  if (high === low) return score(THREE_OF_A_KIND, high, 0, 0);
  if (high === middle) return score(PAIR, middle, low, 0);
  if (middle === low) return score(PAIR, middle, high, 0);
  const suited = hand[0] % 4 === hand[1] % 4 && hand[1] % 4 === hand[2] % 4;
  const aceLow = high === ACE && middle === THREE && low === TWO;
  if (aceLow || high - low === 2) return score(suited ? STRAIGHT_FLUSH : STRAIGHT, aceLow ? THREE : high, 0, 0);
  return score(suited ? FLUSH : HIGH_CARD, high, middle, low);
}

const classify = (hand) => CATEGORIES[categoryOf(strength(hand))];
const qualifies = (dealer) => strength(dealer) >= QUALIFIER;

function showdown(playerStrength, dealerStrength, decision) {
  if (decision === "fold") return SHOWDOWN.fold;
  if (dealerStrength < QUALIFIER) return SHOWDOWN.noQualify;
  if (playerStrength === dealerStrength) return SHOWDOWN.tie;
  return playerStrength > dealerStrength ? SHOWDOWN.win : SHOWDOWN.loss;
}

// The net win on each line. A bet that is not placed is 0.
function settle(player, dealer, bets, decision) {
  const held = strength(player);
  const { ante, play } = showdown(held, strength(dealer), decision);
  return {
    ante: bets.ante * ante,
    play: bets.ante * play,
    ante_bonus: decision === "play" ? bets.ante * ANTE_BONUS[categoryOf(held)] : 0,
    pair_plus: bets.pair_plus * PAIR_PLUS[categoryOf(held)],
  };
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

module.exports = { classify, strength, qualifies, settle, shuffle, playRound };
