// The adapters that test_every_kit.py describes, for the JavaScript kit.
const { serve } = require("../../../../tcpverify/kits/tcpverify_kit.cjs");

const wagers = ["ante", "pair_plus"];
const inTurn = (...values) => () => values.shift();
const top = (hand) => Number(hand[0][0]);

function cards(expected, declared) {
  return { qualifies: (hand) => hand.every((card, i) => card === expected[i]), shuffle: () => expected, ...declared };
}

// A result may be a function of the bets.
function paying(results, declared) {
  function settle(player, dealer, bets) {
    const result = results.shift();
    return typeof result === "function" ? result(bets) : result;
  }
  return { wagers, settle, ...declared };
}

class Card {
  constructor(rank, suit) {
    Object.assign(this, { rank, suit });
  }
}

const cardObjects = {
  cardFormat: "rank_suit",
  makeCard: Card,
  qualifies: (hand) => ++hand[0].rank === 11,
  shuffle: inTurn([new Card(14, "hearts"), new Card(2, "clubs")], [new Card(15, "clubs")]),
};

function settleDeck(deck) {
  const whole = new Set(deck).size === 52 && deck.length === 52;
  return whole && deck.reverse().slice(1, 7).join("") === "Td3hAs4h2c5h" ? 0 : 1;
}

const reused = {};

function settleByNumber(p, d) {
  if (p[0] === 0 && d[2] === 50) throw new Error("no");
  reused.ante = (p[0] + d[0] + 3 * d[1] + 7 * d[2]) % (p[0] === 1 ? 65 : 64);
  p.reverse();
  d.reverse();
  return reused;
}

async function settleRudely(player, dealer, bets) {
  console.log('{"id": 1, "results": []}');
  process.stdout.write("unfinished");
  for await (const chunk of process.stdin) throw new Error(`read ${chunk}`);
  if (player[0] === "9c") throw new Error("gone");
  const total = bets.ante + player.splice(0).length + dealer.splice(0).length;
  delete bets.ante;
  return total;
}

class ShortTable {
  constructor(balance) {
    if (!balance) throw new Error("closed");
    this.shown = { balance };
  }

  async view() {
    return this.shown;
  }

  async chip(seat, wager, amount) {
    if (amount <= 0) return false;
    this.shown = { balance: this.shown.balance - amount, seats: [] };
    this.shown.seats[seat] = { bets: { [wager]: amount } };
  }

  deal() {
    const hand = [new Card(14, "hearts"), new Card(2, "clubs"), new Card(10, "spades")];
    const note = new Map([["hole", new Card(3, "hearts")]]);
    const sent = { hand, note, odds: new Set([5, 1]), raw: Buffer.from("4h") };
    this.shown = { balance: 1, seats: [{ cards: hand }], sent };
  }

  async play(seat) {
    if (seat) throw new RangeError("not your turn");
    const seats = [{ bets: { ante: 1.1, play: 1.1 }, result: { ante: 2.2, play: 1.1 } }];
    this.shown = { balance: 0.1 * 3, seats, dealer: [3, 4, 5].map((rank) => new Card(rank, "hearts")) };
  }

  fold(seat) {
    if (seat) throw new Error("jammed");
    this.shown = { balance: 1, seats: [{ result: -2 }] };
  }
}

function fullTable(balance) {
  const table = new ShortTable(balance);
  const note = (sent) => () => (table.shown = { balance: 1, sent });
  return Object.assign(table, {
    undo: note("undo"),
    clear: note("clear"),
    repeatBets: note("repeat_bets"),
    rebetAndDeal: note("rebet_and_deal"),
    doubleAndDeal: note("double_and_deal"),
    newBet: note("new_bet"),
    void: note("void"),
  });
}

const table = {
  wagers,
  cardFormat: "rank_suit",
  makeCard: Card,
  moneyFormat: "float",
  openTable: async (balance) => new ShortTable(balance),
  refusals: [RangeError],
};

const game = { rounds: 0, heard: [] };

async function openSession(balance) {
  if (!balance) throw new Error("closed");
  if (balance > 100) throw new RangeError("too rich");
  return balance > 1 ? balance + 1 : null;
}

const pair = {
  wagers,
  cardFormat: "10D",
  moneyFormat: "float",
  payoutFormat: "returned",
  refusals: [RangeError],
  game,

  deal({ ante, pair_plus }) {
    if (ante === 7) return false;
    if (ante === 8) throw new Error("jammed \ud83d");
    if (ante === 9) return {};
    const sent = { bets: [ante, pair_plus], heard: this.game.heard.splice(0) };
    const said = { player: ["AH", "2C", "10S"], round: ++this.game.rounds, sent };
    return ante ? said : { ...said, dealer: ["3H", "4H", "5H"], result: 3, balance: 0 };
  },

  async decide(number, decision) {
    this.game.heard.push(`${decision} ${number}`);
    if (number === 2 && decision === "fold") throw new RangeError("not now");
    if (number === 3) return { refused: true, balance: 2, sent: "\udc00 \u{1f0a1} \\ud800", result: 1 };
    if (number === 4) throw new Error("jammed");
    if (number === 5) return { player: ["AH", "2C", "10S"] };
    return { dealer: ["3H", "4H", "5H"], balance: 0.1 * 3, result: { ante: 2.2 } };
  },
};
const noChips = ["deal", "play", "fold"];

// The game that test_progressive.py describes.
const pot = { meter: 7, hands: undefined };
const jackpot = {
  wagers: ["ante", "progressive"],
  cardFormat: "10D",
  moneyFormat: "decimal",
  payoutFormat: "returned",
  refusals: [RangeError],
};

async function setMeter(amount) {
  await new Promise(setImmediate);
  if (amount < 1) throw new Error("below the seed");
  pot.meter = amount;
}

class JackpotWon {
  get progressive() {
    return pot.meter;
  }

  get envy() {
    return null;
  }

  get meter() {
    return pot.meter;
  }
}

const jackpotEngine = {
  ...jackpot,
  settle(player, dealer) {
    if (player[0] === "AS") return new JackpotWon();
    if (player[0] === "KS") return { net: 24, meter: pot.meter };
    return { envy: dealer[0] === "2C" ? "0.25" : 1 };
  },
  playRound: (bets, decision) => ({
    player: ["AS", "KS", "QS"],
    decision: decision === "auto" ? { 1: "play", 2: "fold" }[bets.ante] : null,
    result: { ante: 0, meter: ++pot.meter },
  }),
};

function stack(hands, dealer) {
  if (hands.length > 2) throw new RangeError("too many hands");
  pot.hands = [...hands, dealer];
}

const jackpotTable = {
  ...jackpot,
  openTable: () => ({
    seats: [],
    chip(seat, wager, amount) {
      this.seats = [{ bets: { [wager]: amount }, result: { envy: 25, meter: 7 } }];
    },
    deal() {},
    play() {},
    fold() {},
    stack,
    view() {
      return { balance: 1, meter: "7.25", seats: this.seats, sent: pot.hands };
    },
  }),
};
const stacking = ["chip", ...noChips, "stack"];

const jackpotPair = {
  ...jackpot,
  deal: () => ({ player: pot.hands[0], meter: "7.25", sent: pot.hands }),
  decide: () => ({ meter: 0, result: { envy: 25, meter: "7.25" } }),
};

class OwnResult {
  ante = 110;

  get meter() {
    return "a gauge";
  }
}

const bytes = (text) => new TextEncoder().encode(text).buffer;
const wrapped = [
  [bytes("4h"), new DataView(bytes("x4hx"), 1, 2), { hole: "4h" }],
  [new Blob(["4h"])],
  [Promise.resolve("4h")],
];

const scenarios = {
  hello: paying([], { name: "Café", version: "2", stakes: { min: 500 }, maxBatch: 9, strength: top }),
  "cards-Td": cards(["Td", "As", "2c"]),
  "cards-10D": cards(["10D", "AS", "2C"], { cardFormat: "10D" }),
  "cards-D10": cards(["D10", "SA", "C2"], { cardFormat: "D10" }),
  "cards-symbols": cards(["10♦", "A♠", "2♣"], { cardFormat: "10♦" }),
  "cards-rank-major": cards([33, 51, 0], { cardFormat: "rank_major" }),
  "cards-suit-major": cards([21, 51, 0], { cardFormat: "suit_major" }),
  "cards-ace-first": cards([22, 39, 1], { cardFormat: "suit_major_ace_first" }),
  "cards-spades-first": cards([34, 12, 39], { cardFormat: "suit_major", suitValues: [3, 2, 1, 0] }),
  "card-objects": cardObjects,
  "card-reader": { ...cardObjects, readCard: (card) => [card.rank, card.suit] },
  ascending: cards(["2c", "Td", "As"], { sortHands: "ascending" }),
  descending: cards(["As", "Td", "2c"], { sortHands: "descending" }),
  strength: { strength: top },
  "strength-lower": { strength: (hand) => [0, -top(hand)], better: "lower" },
  difference: { compare: (a, b) => (top(a) - top(b)) / 8 },
  "difference-lower": { compare: (a, b) => top(b) - top(a), better: "lower" },
  "dealer-first": { compare: (dealer, player) => top(player) - top(dealer), dealerFirst: true },
  "result-codes": {
    compare: (a, b) => (top(a) > top(b)) + 2 * (top(a) < top(b)),
    resultCodes: ["tie", "first", "second"],
  },
  beats: { beats: (a, b) => top(a) > top(b) },
  "beats-dealer-first": { beats: (dealer, player) => top(player) > top(dealer), dealerFirst: true },
  categories: {
    classify: inTurn("Straight Flush", Symbol("MINI_ROYAL"), 7, undefined, "trips", "Spade Royal", "THREE_ACES"),
    categoryCodes: { 7: "three_of_a_kind", null: "high_card" },
  },
  net: paying([
    { ante: 110, play: -110 },
    { ante: 110n, net: 7 },
    -290,
    { before: 1000, after: 710 },
    { before: 710, after: 430 },
    null,
    NaN,
    { after: 5 },
    { bonus: 5 },
  ]),
  returned: paying([{ ante: 220, play: 110 }, { ante_bonus: 5 }, 330, { net: 330 }], { payoutFormat: "returned" }),
  profit: paying([{ ante: 110, play: "push", pair_plus: 0 }, 0], { payoutFormat: "profit" }),
  "one-figure": paying([{ ante: 330, pair_plus: 0 }], { anteIncludes: ["play", "ante_bonus"] }),
  "pair-plus-returned": paying([{ ante: 110, pair_plus: 140 }], { payoutFormat: { pair_plus: "returned" } }),
  float: paying(
    [
      (bets) => bets.ante * 3 + bets.pair_plus,
      { before: 1e6, after: 1e6 - 1.1 - 1.1 - 0.7 },
      (bets) => bets.pair_plus * 0.95,
      1.100001,
    ],
    { moneyFormat: "float" },
  ),
  decimal: paying([(bets) => bets.ante, "0.1155", "5.00000000000000000001"], {
    moneyFormat: "decimal",
    minorUnits: 1000,
  }),
  "stacked-deck": { wagers, dealOrder: "xpdpdpd", dealFrom: "back", payoutFormat: "returned", settleDeck },
  rounds: {
    wagers,
    payoutFormat: "returned",
    playRound: inTurn(
      { player: ["As", "Td", "2c"], decision: "fold", result: 0 },
      { player: ["As", "Td", "2c"], dealer: ["3h", "4h", "5h"], result: 0 },
    ),
  },
  sweep: { wagers, cardFormat: "rank_major", settle: settleByNumber },
  "bad-habits": { wagers, settle: settleRudely },
  table: { ...table, payoutFormat: "returned", tableSeats: 3 },
  "table-controls": { ...table, openTable: fullTable },
  "table-declared": { ...table, openTable: fullTable, tableActions: ["chip", "deal", "play", "fold", "void"] },
  "table-with-deal": { ...table, tableBets: "with_deal" },
  "table-by-chip": { ...table, tableBets: "by_chip" },
  "table-bets-later": { ...table, tableBets: "later" },
  "table-no-fold": { ...table, tableActions: ["chip", "deal", "play"] },
  pair,
  "pair-sessions": { ...pair, openSession },
  "pair-declared": { ...pair, strength: top, tableActions: noChips },
  "pair-undeclared": { ...pair, strength: top, open_session: 5 },
  "pair-and-table": { ...pair, ...table },
  "pair-no-decide": { ...pair, decide: undefined, tableActions: noChips },
  "pair-wrapped": { ...pair, deal: inTurn(...wrapped.map((sent) => ({ refused: true, sent }))) },
  "pair-no-wagers": { ...pair, wagers: undefined },
  jackpot: { ...jackpotEngine, setMeter, decides: true },
  "jackpot-fixed": jackpotEngine,
  "jackpot-table": { ...jackpotTable, tableActions: stacking },
  "jackpot-table-with-deal": { ...jackpotTable, tableActions: stacking, tableBets: "with_deal" },
  "jackpot-table-undeclared": jackpotTable,
  "jackpot-pair": { ...jackpotPair, stack, tableActions: stacking.slice(1) },
  "jackpot-pair-unstacked": jackpotPair,
  "own-names": paying([new OwnResult()], { setMeter: 5, decides: "the dealer" }),
  "no-functions": {},
  "no-wagers": { settle: inTurn() },
  "same-suits": { classify: inTurn(), suitValues: "ccdd" },
};

serve(scenarios[process.argv[2]]);
