// The tcpverify kit for Node 18 and later: puts an adapter on the audit's protocol.
//
//   const { serve } = require("./tcpverify_kit.cjs");    or    import { serve } from "./tcpverify_kit.cjs";
//   serve(adapter);
//
// An adapter is an object with any of these functions, each of which may be async:
//
//   classify(hand)        qualifies(hand)        shuffle()        playRound(bets, decision)
//   compare(first, second), beats(first, second) or strength(hand)
//   settle(player, dealer, bets, decision) or settleDeck(deck, bets, decision), with setMeter(amount)
//   openTable(balance), which gives an object with view() and a method for each action
//   deal(bets) and decide(round, decision), with openSession(balance) and stack(hands, dealer) if needed
//
// and declarations of how its engine writes cards, results and money; docs/libraries.md lists them.
// The kit translates and holds no rule of the game. It is one file so that it can be copied.
"use strict";

const { basename } = require("node:path");
const { Readable } = require("node:stream");
const { inspect } = require("node:util");

const PROTOCOL = 1;
const RANKS = "23456789TJQKA";
const DECK = [...RANKS].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));
const NUMBERS = new Map(DECK.map((card, number) => [card, number]));
const WAGERS = ["ante", "pair_plus", "six_card_bonus", "prime", "progressive"];
const LINES = ["ante", "play", "ante_bonus", ...WAGERS.slice(1)];
const WALLET = ["net", "before", "after"];
const UNSTAKED = ["envy", "meter"]; // amounts that no payout format changes
const SETTLEMENT_KEYS = [...LINES, ...UNSTAKED, ...WALLET];
const TOP_HANDS = ["mini_royal", "spade_royal", "three_aces"];
const CATEGORIES = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush", ...TOP_HANDS];
const WINNERS = { first: 1, tie: 0, second: -1 };
const ACTIONS = [
  ...["chip", "undo", "clear", "deal", "play", "fold"],
  ...["repeat_bets", "rebet_and_deal", "double_and_deal", "new_bet", "void", "stack"],
];
const NEEDED_ACTIONS = ["chip", "deal", "play", "fold"];
const CHIPLESS_ACTIONS = ["deal", "play", "fold"];
const VIEW_KEYS = ["balance", "meter", "seats", "dealer", "sent"];
const STACK_KEYS = ["balance", "meter", "sent", "refused"];
const DECIDE_KEYS = ["dealer", "result", ...STACK_KEYS];
const DEAL_KEYS = ["player", "round", ...DECIDE_KEYS];
const DEALING_OPS = ["shuffle", "rounds", "table"];
const TRIAL_BALANCE = 100_000; // of a table that is opened only to see which methods it has
const DEALER_HANDS = 18424;
const MOST_OUTCOMES = 64; // what a sweep's index can name
const MOST_BRANCHES = 64; // keeps the search for a known settlement short
const PLACES = 60; // amounts are exact: BigInts with this many decimal places
const ONE = 10n ** BigInt(PLACES);

/** The adapter or the request is at fault, not the game: no case of the request is answered. */
class AdapterError extends Error {}

const show = (value) => inspect(value, { breakLength: Infinity });
const range = (size, from = 0) => Array.from({ length: size }, (_, place) => from + place);
const isObject = (value) => typeof value === "object" && value !== null;
const isText = (value) => typeof value === "string";
const isCount = (value) => Number.isSafeInteger(value) && value > 0;
const isPending = (value) => isObject(value) && typeof value.then === "function";
/** Waits only for an engine that makes it wait: a promise for each case would cost more than the case. */
const when = (value, next) => (isPending(value) ? Promise.resolve(value).then(next) : next(value));
/** Replaces each lone surrogate, for which a strict JSON reader would refuse the whole reply. */
const wellFormed = (reply) =>
  reply.includes("\\ud") ? reply.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash) => backslash ?? "\\ufffd") : reply;

function describe(error) {
  try {
    return (error instanceof Error ? `${error.name}: ${error.message}` : show(error)).slice(0, 500);
  } catch {
    return "an error whose text cannot be read";
  }
}

function oneOf(name, value, choices) {
  if (choices.includes(value)) return value;
  throw new AdapterError(`${name} is ${show(value)}; use one of ${choices.map(show).join(", ")}`);
}

/** Reads an adapter's functions and declarations, refusing those that cannot be meant. */
class Adapter {
  constructor(source) {
    this.source = source ?? {};
  }

  get(name, fallback) {
    const snake = name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    if (this.source[name] === undefined && this.source[snake] !== undefined) {
      throw new AdapterError(`in JavaScript, ${snake} is spelt ${name}`);
    }
    return this.source[name] ?? fallback;
  }

  typed(name, fits, wanted, fallback) {
    const value = this.get(name, fallback);
    if (value === undefined || fits(value)) return value;
    throw new AdapterError(`${name} must be ${wanted}, not ${show(value)}`);
  }

  /** The first choice is the default. */
  choice(name, ...choices) {
    return oneOf(name, this.get(name, choices[0]), choices);
  }

  values(name, fallback, order) {
    const fits = (given) => given.length === fallback.length;
    return Array.from(this.typed(name, fits, `${fallback.length} values, ${order}`, fallback));
  }

  /** A function from one of the engine's codes to its meaning; undefined if none are declared. */
  codes(name, meanings) {
    const given = this.typed(name, isObject, "an object, a Map, or an array indexed by code", {});
    const codes = given instanceof Map ? given : new Map(Object.entries(given));
    for (const [code, meaning] of codes) oneOf(`${name}[${show(code)}]`, meaning, meanings);
    return codes.size ? (code) => codes.get(code) ?? codes.get(spelling(code)) : undefined;
  }

  method(name) {
    return this.typed(name, (value) => typeof value === "function", "a function")?.bind(this.source);
  }
}

/** A code as text, whether it is a number, a symbol, a named object or nothing. */
const spelling = (code) => String(code?.name ?? code?.description ?? code ?? null);

/** A format's ranks, its suits, and how the two make a card. */
function cardFormat(name) {
  const bySuit = (rank, suit) => suit * 13 + rank;
  if (name === "rank_suit") return [range(13, 2), ["clubs", "diamonds", "hearts", "spades"], (...pair) => pair];
  if (name === "rank_major") return [range(13), range(4), (rank, suit) => rank * 4 + suit];
  if (name === "suit_major") return [range(13), range(4), bySuit];
  if (name === "suit_major_ace_first") return [[...range(12, 1), 0], range(4), bySuit];
  for (const ten of ["T", "t", "10"]) {
    const ranks = [...(ten === "t" ? RANKS.toLowerCase() : RANKS)].map((rank) => (rank === "T" ? ten : rank));
    for (const suits of ["cdhs", "CDHS", "\u2663\u2666\u2665\u2660"]) {
      if (name === ten + suits[1]) return [ranks, suits, (rank, suit) => `${rank}${suit}`];
      if (name === suits[1] + ten) return [ranks, suits, (rank, suit) => `${suit}${rank}`];
    }
  }
  throw new AdapterError(
    `cardFormat is ${show(name)}; write the ten of diamonds as the engine does ('Td', '10D', 'D10'), ` +
      "or use 'rank_suit', 'rank_major', 'suit_major' or 'suit_major_ace_first'",
  );
}

/** What two copies of a card share. */
function likeness(card) {
  if (!isObject(card)) return card;
  const fields = Object.keys(card).sort();
  if (!fields.length) return String(card);
  return fields.map((field) => (isObject(card[field]) ? show(card[field]) : String(card[field]))).join("\0");
}

/** Cards to the engine's form and back. Within the kit a card is its place in DECK. */
class Cards {
  constructor(adapter) {
    const [usualRanks, usualSuits, join] = cardFormat(adapter.get("cardFormat", "Td"));
    const ranks = adapter.values("rankValues", usualRanks, "from the two to the ace");
    const suits = adapter.values("suitValues", usualSuits, "for clubs, diamonds, hearts and spades");
    const maker = adapter.get("makeCard");
    const isClass = typeof maker === "function" && /^class\b/.test(Function.prototype.toString.call(maker));
    const make = isClass ? (rank, suit) => new maker(rank, suit) : (adapter.method("makeCard") ?? join);
    this.read = adapter.method("readCard");
    this.sort = adapter.choice("sortHands", undefined, "ascending", "descending");
    this.fromBack = adapter.choice("dealFrom", "front", "back") === "back";
    this.order = [...adapter.typed("dealOrder", isText, "text such as 'pdpdpd'", "pppddd")];
    if ([...this.order].sort().join("").replaceAll("x", "") !== "dddppp" || this.order.length > DECK.length) {
      throw new AdapterError("dealOrder needs three 'p' and three 'd', and an 'x' for each burnt card");
    }
    const parts = ranks.flatMap((rank) => suits.map((suit) => [rank, suit]));
    const forms = parts.map((part) => make(...part));
    // The engine may change what it is given, so a card that is an object is made anew each time.
    this.card = forms.some(isObject) ? (card) => make(parts[card][0], parts[card][1]) : (card) => forms[card];
    this.fresh = forms.some(isObject)
      ? (a, b, c) => [this.card(a), this.card(b), this.card(c)]
      : (a, b, c) => [forms[a], forms[b], forms[c]];
    this.plainForms = forms.some(isObject) ? null : forms;
    this.fields = isObject(forms[0]) ? Object.keys(forms[0]).sort().join() : null;
    this.texts = new Map((this.read ? parts : forms).map((form, card) => [likeness(form), DECK[card]]));
    if (this.texts.size !== DECK.length) {
      throw new AdapterError("the 52 cards cannot be told apart: check rankValues and suitValues, or add readCard");
    }
  }

  parse(text) {
    const cards = isText(text) ? [text.slice(0, 2), text.slice(2, 4), text.slice(4)].map((c) => NUMBERS.get(c)) : [];
    if (!cards.length || cards.includes(undefined)) {
      throw new AdapterError(`${show(text)} is not a hand of three cards`);
    }
    return this.sort ? cards.sort((a, b) => (this.sort === "ascending" ? a - b : b - a)) : cards;
  }

  hand(text) {
    return this.parse(text).map(this.card);
  }

  /** What `stack` is given: the seats' hands, and the dealer's. */
  stack({ hands, dealer }) {
    if (!Array.isArray(hands)) throw new AdapterError(`${show(hands)} is not a list of hands`);
    return [hands.map((text) => this.hand(text)), this.hand(dealer)];
  }

  stackedDeck(player, dealer) {
    const piles = { p: [...player], d: dealer, x: [] };
    for (let card = 0; card < DECK.length; card++) {
      if (!player.includes(card) && !dealer.includes(card)) piles.x.push(card);
    }
    const deck = this.order.map((pile) => piles[pile].shift()).concat(piles.x);
    return (this.fromBack ? deck.reverse() : deck).map(this.card);
  }

  text(cards) {
    let texts = "";
    for (const card of cards) {
      const text = this.texts.get(likeness(this.read ? this.read(card) : card));
      if (!text) throw new Error(`${show(card)} is not one of the 52 cards as the adapter declares them; see readCard`);
      texts += text;
    }
    return texts;
  }

  /** The card that an object is, if any. An array, or a plain object with other keys, only looks like one. */
  recognise(value) {
    if (Array.isArray(value)) return undefined;
    if (value.constructor === Object && Object.keys(value).sort().join() !== this.fields) return undefined;
    try {
      return this.text([value]);
    } catch {
      return undefined; // readCard may throw anything when it is given what is no card
    }
  }

  deckText(deck) {
    return this.text(this.fromBack ? [...deck].reverse() : deck);
  }
}

/** A number, a BigInt, or decimal text or an object that prints as such, with no rounding. */
function exact(amount) {
  const text = Array.isArray(amount) ? "" : String(amount);
  const [, sign, whole, part = "", power = 0] = /^([+-]?)(\d+)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/i.exec(text) ?? [];
  const shift = PLACES + Number(power) - part.length;
  if (!whole || shift < 0) throw new Error(`${show(amount)} is not an amount of money`);
  return BigInt(sign + whole + part) * 10n ** BigInt(shift);
}

function decimalText(amount) {
  const digits = String(amount < 0n ? -amount : amount).padStart(PLACES + 1, "0");
  const part = digits.slice(-PLACES).replace(/0+$/, "");
  return (amount < 0n ? "-" : "") + digits.slice(0, -PLACES) + (part && `.${part}`);
}

function jsonNumber(amount) {
  const text = decimalText(amount);
  // A fraction too fine for a JSON number would reach the audit as a whole amount.
  if (amount % ONE && Number.isInteger(Number(text))) throw new Error(`${text} is not a whole number of minor units`);
  return text;
}

/** Stakes to the engine's units, and its settlements to net wins in minor units. */
class Money {
  constructor(adapter) {
    this.wagers = adapter.typed("wagers", Array.isArray, "an array such as ['ante']", []);
    for (const wager of this.wagers) oneOf("a wager", wager, WAGERS);
    this.format = adapter.choice("moneyFormat", "minor", "decimal", "float");
    const minorUnits = adapter.typed("minorUnits", isCount, "a whole number, 1 or more", 100);
    this.scale = this.format === "minor" ? 1 : minorUnits;
    const payouts = adapter.get("payoutFormat", "net");
    this.payouts = Object.fromEntries(LINES.map((line) => [line, "net"]));
    for (const [line, payout] of isObject(payouts) ? Object.entries(payouts) : LINES.map((line) => [line, payouts])) {
      oneOf("a line in payoutFormat", line, LINES);
      this.payouts[line] = oneOf("payoutFormat", payout, ["net", "returned", "profit"]);
    }
    const included = adapter.typed("anteIncludes", Array.isArray, "an array such as ['ante_bonus']", []);
    for (const line of included) oneOf("a line in anteIncludes", line, LINES.slice(1, 3));
    this.shape = included.length ? [`"ante_includes":${JSON.stringify(included)}`] : [];
    this.hasMeter = this.wagers.includes("progressive");
    // Without that wager, a getter with one of these names is the engine's own affair.
    const unread = this.hasMeter ? [] : ["progressive", ...UNSTAKED];
    this.getters = SETTLEMENT_KEYS.filter((key) => !unread.includes(key));
  }

  /** A settlement's fields as a plain object, those behind getters included; undefined for a single total. */
  fieldsOf(result) {
    if (result instanceof Map) return Object.fromEntries(result);
    if (!isObject(result) || Array.isArray(result)) return undefined;
    const known = this.getters.filter((key) => key in result);
    if (!known.length && result.constructor !== Object) return undefined;
    return Object.fromEntries([...Object.keys(result), ...known].map((key) => [key, result[key]]));
  }

  bets(bets) {
    if (!Object.keys(bets).every((wager) => this.wagers.includes(wager))) {
      throw new AdapterError(`the adapter's wagers are ${show(this.wagers)}, but the bets are ${show(bets)}`);
    }
    return Object.fromEntries(this.wagers.map((wager) => [wager, this.amount(bets[wager] ?? 0)]));
  }

  amount(minor) {
    return this.format === "decimal" ? decimalText(exact(minor) / BigInt(this.scale)) : minor / this.scale;
  }

  seatResult(result, stakes) {
    if (Object.values(stakes).some(Boolean)) return this.settlement(result, stakes);
    if (Object.values(this.payouts).some((payout) => payout !== "net")) {
      throw new AdapterError("under this payoutFormat a seat with a result must still show its bets");
    }
    return this.settlement(this.fieldsOf(result) ?? { net: result }, stakes);
  }

  /** The JSON of a result. */
  settlement(result, stakes) {
    const fields = this.fieldsOf(result);
    if (!fields) return `{"net":${jsonNumber(this.netOfTotal(result, stakes))}}`;
    for (const key of Object.keys(fields)) oneOf("a key of the settlement", key, SETTLEMENT_KEYS);
    const amounts = [];
    const wallet = WALLET.filter((key) => key in fields).join();
    if (!wallet || LINES.some((line) => line in fields)) {
      for (const line of LINES.filter((line) => line in fields || stakes[line])) {
        amounts.push([line, this.net(fields[line] ?? 0, stakes[line] ?? 0, this.payouts[line])]);
      }
    }
    for (const key of UNSTAKED) if ((fields[key] ?? null) !== null) amounts.push([key, this.minor(fields[key])]);
    if (wallet === "net") amounts.push(["net", this.minor(fields.net)]);
    else if (wallet === "before,after") amounts.push(["net", this.minor(fields.after) - this.minor(fields.before)]);
    else if (wallet) throw new AdapterError("a settlement gives the wallet as 'net', or as both 'before' and 'after'");
    return `{${[...amounts.map(([key, amount]) => `"${key}":${jsonNumber(amount)}`), ...this.shape]}}`;
  }

  netOfTotal(total, stakes) {
    const staked = Object.keys(stakes).filter((line) => stakes[line]);
    const payouts = new Set(staked.map((line) => this.payouts[line]));
    if (payouts.size > 1 || (payouts.has("profit") && staked.length > 1)) {
      throw new AdapterError("under this payoutFormat one total hides which stakes were lost; give lines");
    }
    const stake = staked.reduce((sum, line) => sum + stakes[line], 0);
    return this.net(total, stake, ...payouts);
  }

  net(paid, stake, payout) {
    if (paid === "push") return 0n;
    const amount = this.minor(paid);
    return payout === "returned" || (payout === "profit" && !amount) ? amount - exact(stake) : amount;
  }

  minor(amount) {
    if (this.format === "float" && typeof amount === "number") {
      // 0.1 * 3 misses 0.3 in its last bits. That much is forgiven, and no more.
      const scaled = amount * this.scale;
      const noise = Math.min(Math.max(1e-6, Math.abs(scaled) * 2 ** -49), 1e-3);
      if (Math.abs(scaled - Math.round(scaled)) <= noise) return exact(Math.round(scaled));
    }
    return exact(amount) * BigInt(this.scale);
  }
}

const stakesOf = (bets, decision) => ({ ...bets, play: decision === "play" ? (bets.ante ?? 0) : 0 });

/** One settlement as JSON. In a sweep, `mark` is its character in the index of the hand `markedFor`. */
const outcome = (json, usual = null) => ({ json, usual, mark: 0, markedFor: null });

/** A copy of a settlement that has only the usual keys, with their number; or null. */
function usualAmounts(fields) {
  const { ante, play, ante_bonus, pair_plus, net } = fields;
  const size = [ante, play, ante_bonus, pair_plus, net].filter((amount) => amount !== undefined).length;
  return size === Object.keys(fields).length ? { ante, play, ante_bonus, pair_plus, net, size } : null;
}

/** Reading amounts by name is several times quicker than going through the keys, which are only counted. */
function hasAmounts(result, usual) {
  if (usual === null || result?.constructor !== Object) return false;
  if (result.ante !== usual.ante || result.play !== usual.play || result.net !== usual.net) return false;
  if (result.ante_bonus !== usual.ante_bonus || result.pair_plus !== usual.pair_plus) return false;
  let size = 0;
  for (const _ in result) size++;
  return size === usual.size;
}

const branch = (key, value, sibling) => ({ key, value, sibling, child: null, size: 0, outcome: null });

/** Millions of cases share a few settlements, so each is converted once and then found in a tree of its
 *  fields. The tree holds the values themselves, so an engine may reuse its result object. */
class Outcomes {
  constructor(money, bets, decision) {
    this.money = money;
    this.stakes = stakesOf(bets, decision);
    this.root = branch();
    this.totals = branch();
  }

  /** The usual case, kept small so that the compiler can inline it: a plain object that has been met before. */
  of(result) {
    if (result?.constructor !== Object) return this.find(result);
    let node = this.root;
    for (const key in result) {
      const value = result[key];
      node = node.child;
      while (node !== null && (node.value !== value || node.key !== key)) node = node.sibling;
      if (node === null) return this.find(result);
    }
    return node.outcome ?? this.find(result);
  }

  find(result) {
    const isTotal = typeof result !== "object" || result === null;
    const fields = isTotal ? { total: result } : result.constructor === Object ? result : this.money.fieldsOf(result);
    if (fields === undefined) return outcome(this.money.settlement(result, this.stakes));
    // A running balance never repeats, but its change does.
    const { before } = fields;
    const counted = before !== undefined && isBalance(before) && isBalance(fields.after);
    let node = isTotal ? this.totals : this.root;
    for (const key in fields) {
      let value = fields[key];
      if (counted && (key === "before" || key === "after")) value -= before;
      let child = node.child;
      while (child !== null && (child.value !== value || child.key !== key)) child = child.sibling;
      if (child === null) {
        // An object may change behind the tree's back, so it is never kept.
        if (isObject(value) || node.size === MOST_BRANCHES) {
          return outcome(this.money.settlement(result, this.stakes));
        }
        child = node.child = branch(key, value, node.child);
        node.size++;
      }
      node = child;
    }
    return (node.outcome ??= outcome(this.money.settlement(result, this.stakes), usualAmounts(fields)));
  }
}

const isBalance = (amount) => Number.isInteger(amount) && Math.abs(amount) < 2 ** 52;

/** Every dealer's hand in order, as three places among the 49 cards that a player's hand leaves. */
const DEALER_PLACES = new Uint8Array(3 * DEALER_HANDS);
for (let a = 0, at = 0; a < 49; a++) {
  for (let b = a + 1; b < 49; b++) for (let c = b + 1; c < 49; c++, at += 3) DEALER_PLACES.set([a, b, c], at);
}

const INDEX = Buffer.alloc(DEALER_HANDS); // sweeps take turns, and each fills it all

/** One player's hand against every dealer's hand that it leaves. Each deal gets new hands and bets: an engine may
 *  change them, keep them, or know them again by identity, and no later check could tell that it had. */
class Sweep {
  constructor(table, outcomes, player) {
    const { cards, engine } = table;
    this.table = table;
    this.outcomes = outcomes;
    this.descending = cards.sort === "descending";
    this.rest = range(DECK.length).filter((card) => !player.includes(card));
    this.plain = Boolean(engine.settle && cards.plainForms);
    // The player's cards and then the rest: as the engine writes them if `plain`, and otherwise as numbers.
    this.cards = [];
    for (const card of [...player, ...this.rest]) this.cards.push(this.plain ? cards.plainForms[card] : card);
    this.settlements = [];
    this.last = outcome("");
    this.done = 0;
  }

  /** Goes through the dealer's hands that share their two lowest cards, or to a promise, which it gives. The engine
   *  is called from this very loop so that the compiler can inline it, and then need not build the hands at all. */
  row() {
    const { table, cards, plain, descending } = this;
    const { engine, bets, usual, decision } = table;
    const { ante, pair_plus } = bets;
    let { done, last } = this;
    const p = cards[0], q = cards[1], r = cards[2];
    const low = cards[3 + DEALER_PLACES[3 * done]], b = cards[3 + DEALER_PLACES[3 * done + 1]];
    for (let place = 3 + DEALER_PLACES[3 * done + 2]; place < DECK.length; place++) {
      const a = descending ? cards[place] : low, c = descending ? low : cards[place];
      let result;
      if (!plain) result = table.settle([p, q, r], a, b, c);
      else if (usual) result = engine.settle([p, q, r], [a, b, c], { ante, pair_plus }, decision);
      else result = engine.settle([p, q, r], [a, b, c], { ...bets }, decision);
      if (!hasAmounts(result, last.usual)) {
        if (isPending(result)) return result;
        last = this.meet(result);
      }
      INDEX[done] = last.mark;
      this.done = ++done;
    }
    return null;
  }

  meet(result) {
    const found = this.outcomes.of(result);
    if (found.markedFor !== this) this.mark(found);
    return (this.last = found);
  }

  mark(found) {
    if (!this.settlements.includes(found.json)) this.settlements.push(found.json);
    if (this.settlements.length > MOST_OUTCOMES) throw new Error(`over ${MOST_OUTCOMES} different settlements`);
    found.mark = 48 + this.settlements.indexOf(found.json);
    found.markedFor = this;
  }

  async answer() {
    try {
      while (this.done < DEALER_HANDS) {
        const pending = this.row();
        if (pending === null) continue;
        INDEX[this.done] = this.meet(await pending).mark;
        this.done++;
      }
    } catch (error) {
      if (error instanceof AdapterError) throw error;
      const places = DEALER_PLACES.subarray(3 * this.done, 3 * this.done + 3);
      const dealer = Array.from(places, (place) => DECK[this.rest[place]]).join("");
      return JSON.stringify({ error: `against ${dealer}: ${describe(error)}` });
    }
    return `{"outcomes":[${this.settlements}],"index":"${INDEX.toString("latin1").replaceAll("\\", "\\\\")}"}`;
  }
}

/** V8's usual budget is spent before it has inlined the scoring of both hands. This changes nothing but speed. */
let inlineMore = () => {
  inlineMore = () => {};
  if (process.versions.bun || process.versions.deno) return;
  require("node:v8").setFlagsFromString("--max-inlined-bytecode-size-cumulative=3000");
};

/** The engine under one request's bets and decision. */
class Table {
  constructor({ cards, money, source }, request) {
    this.cards = cards;
    this.engine = source; // not its bound methods, which the compiler would not inline
    this.bets = money.bets(request.bets);
    this.usual = Object.keys(this.bets).sort().join() === "ante,pair_plus";
    this.decision = request.decision ?? null;
  }

  /** Takes the player's hand and the dealer's three cards. */
  settle(player, a, b, c) {
    const { cards, engine, bets, decision } = this;
    // A literal is several times quicker than a spread.
    const copy = this.usual ? { ante: bets.ante, pair_plus: bets.pair_plus } : { ...bets };
    if (!engine.settle) return engine.settleDeck(cards.stackedDeck(player, [a, b, c]), copy, decision);
    return engine.settle(cards.fresh(player[0], player[1], player[2]), cards.fresh(a, b, c), copy, decision);
  }
}

/** Those of an object's values that are not null. A misspelt key would otherwise go untested. */
function givenFields(name, given, keys) {
  if (!isObject(given) || Array.isArray(given)) {
    throw new AdapterError(`${name} must be an object with keys among ${keys.join(", ")}, not ${show(given)}`);
  }
  const fields = given instanceof Map ? Object.fromEntries(given) : given;
  for (const key of Object.keys(fields)) oneOf(`a key of ${name}`, key, keys);
  return Object.fromEntries(keys.map((key) => [key, fields[key] ?? null]).filter(([, value]) => value !== null));
}

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** Joins values that are JSON already, leaving out the empty ones. */
const jsonObject = (fields) =>
  `{${Object.entries(fields).flatMap(([key, json]) => (json ? [`"${key}":${json}`] : []))}}`;

/** How either kind of table reads the game's answers. */
class AnyTable {
  constructor(adapter, cards, money) {
    this.cards = cards;
    this.money = money;
    const isError = (kind) => kind === Error || kind?.prototype instanceof Error;
    const areErrors = (kinds) => [kinds].flat().every(isError);
    this.refusals = [adapter.typed("refusals", areErrors, "an array of Error classes", [])].flat();
  }

  /** What the function gives, or false if it throws a refusal. */
  async call(action, ...given) {
    try {
      return await action(...given);
    } catch (error) {
      if (this.refusals.some((kind) => error instanceof kind)) return false;
      throw error;
    }
  }

  minor(amount) {
    return jsonNumber(this.money.minor(amount));
  }

  /** The amounts that a table shows beside its seats. */
  amounts({ balance, meter }) {
    return { balance: balance !== undefined && this.minor(balance), meter: meter !== undefined && this.minor(meter) };
  }

  hand(cards = []) {
    const text = this.cards.text(cards);
    return text && `"${text}"`;
  }

  /** Opens up what JSON would drop from `sent`, so that no card can hide in it. */
  opened(value) {
    if (typeof value === "bigint" || typeof value === "symbol") return spelling(value);
    if (!isObject(value) || Array.isArray(value)) return value;
    const card = this.cards.recognise(value);
    if (card) return card;
    if (value.type === "Buffer" && Array.isArray(value.data)) return Buffer.from(value.data).toString();
    if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) return Buffer.from(value).toString();
    if (value instanceof DataView) return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString();
    if ([value.then, value.arrayBuffer, value[Symbol.asyncIterator]].some((way) => typeof way === "function")) {
      throw new AdapterError(`sent holds a ${value.constructor?.name}; give the text or bytes in it`);
    }
    if (value instanceof Map) return [...value.keys()].every(isText) ? Object.fromEntries(value) : [...value];
    return Symbol.iterator in value ? [...value] : value;
  }
}

/** Takes actions at the adapter's table, and reports the table after each. */
class LiveTable extends AnyTable {
  constructor(adapter, cards, money) {
    super(adapter, cards, money);
    this.open = adapter.method("openTable");
    this.methods = null; // of the table that is open
    this.seats = adapter.typed("tableSeats", isCount, "a whole number, 1 or more", 1);
    this.bets = adapter.choice("tableBets", "by_chip", "with_deal");
    this.actions = adapter.typed("tableActions", Array.isArray, "an array such as ['chip', 'deal', 'play', 'fold']");
  }

  async hello() {
    if (!this.actions) {
      const trial = new Adapter(await this.open(this.money.amount(TRIAL_BALANCE)));
      // An engine may have a `stack` for its own use, so that one must be declared.
      const sought = ACTIONS.filter((action) => action !== "stack");
      this.actions = sought.filter((action) => typeof trial.get(camelCase(action)) === "function");
    }
    for (const action of this.actions) oneOf("an action in tableActions", action, ACTIONS);
    const missing = NEEDED_ACTIONS.filter((action) => !this.actions.includes(action)).join(", ");
    if (missing) throw new AdapterError(`a table needs chip, deal, play and fold; this one lacks ${missing}`);
    return { seats: this.seats, actions: this.actions, ...(this.bets === "by_chip" ? {} : { bets: this.bets }) };
  }

  async answer(step) {
    const action = oneOf("the action", step?.do, ["open", ...this.actions]);
    const refused = action === "open" ? await this.start(step.balance) : await this.take(action, step);
    const view = givenFields("the table's view", await this.methods.view(), VIEW_KEYS);
    const { balance, seats = [], dealer, sent } = view;
    if (balance === undefined || !Array.isArray(seats)) {
      throw new AdapterError("the table's view needs a 'balance', and its 'seats' as an array");
    }
    return jsonObject({
      refused,
      ...this.amounts(view),
      seats: `[${Array.from(seats, (seat) => ((seat ?? null) === null ? "null" : this.seat(seat)))}]`,
      dealer: this.hand(dealer) || "null",
      sent: JSON.stringify(sent, (_, value) => this.opened(value)),
    });
  }

  async start(balance) {
    this.methods = null; // if it cannot be opened, the last session must not go on in its place
    const table = new Adapter(await this.open(this.money.amount(balance)));
    const methods = {};
    for (const name of ["view", ...this.actions]) {
      methods[name] = table.method(camelCase(name));
      if (!methods[name]) throw new AdapterError(`the table that openTable gave has no method ${camelCase(name)}`);
    }
    this.methods = methods;
  }

  /** True if the table refuses. */
  async take(action, step) {
    if (!this.methods) throw new Error("no table is open");
    return (await this.call(this.methods[action], ...this.given(action, step))) === false;
  }

  given(action, step) {
    if (action === "stack") return this.cards.stack(step);
    if (action === "chip") return [step.seat, step.wager, this.money.amount(step.amount)];
    return step.seat === undefined ? [] : [step.seat];
  }

  seat(given) {
    const { bets = {}, cards, result } = givenFields("a seat", given, ["bets", "cards", "result"]);
    const spots = Object.entries(givenFields("a seat's bets", bets, [...WAGERS, "play"]));
    const stakes = (write) => Object.fromEntries(spots.map(([spot, stake]) => [spot, write(this.minor(stake))]));
    return jsonObject({
      bets: spots.length && jsonObject(stakes(String)),
      cards: this.hand(cards),
      result: result !== undefined && this.money.seatResult(result, stakes(Number)),
    });
  }
}

function declaredActions({ source }) {
  const actions = source.tableActions ?? source.table_actions;
  return Array.isArray(actions) ? actions : [];
}

/** An engine may have a deal and a decide for its own use, so beside other functions they must be declared. */
function meansDealAndDecide(adapter, alone) {
  const actions = declaredActions(adapter).filter((action) => action !== "stack");
  if (actions.sort().join() === [...CHIPLESS_ACTIONS].sort().join()) return true;
  return alone && Boolean(adapter.source.deal && adapter.source.decide);
}

/** Passes each step to deal or decide, however wrong, and reports only what the game said to that step. */
class ChiplessTable extends AnyTable {
  constructor(adapter, cards, money) {
    super(adapter, cards, money);
    [this.deal, this.decide, this.openSession] = ["deal", "decide", "openSession"].map((name) => adapter.method(name));
    if (!this.deal || !this.decide) throw new AdapterError("a table with no chips needs both deal and decide");
    this.actions = [...CHIPLESS_ACTIONS];
    if (declaredActions(adapter).includes("stack")) {
      this.actions.push("stack");
      this.stack = adapter.method("stack");
      if (!this.stack) throw new AdapterError("tableActions lists stack, but there is no stack(hands, dealer)");
    }
    this.rounds = null; // the session's last two, the latest first
  }

  hello() {
    return { seats: 1, actions: this.actions, bets: "with_deal" };
  }

  async answer(step) {
    const action = oneOf("the action", step?.do, ["open", ...this.actions]);
    if (action === "open") return this.shown(await this.start(step.balance));
    if (!this.rounds) throw new Error("no table is open");
    if (action === "stack") return this.shown(await this.stacked(step));
    if (action === "deal") {
      const said = await this.said("deal", DEAL_KEYS, this.money.bets(step.bets));
      if (said.refused) return this.shown(said);
      this.rounds = [{ handle: said.round, bets: step.bets, decision: null }, ...this.rounds.slice(0, 1)];
      if (said.player === undefined) throw new AdapterError("deal must give the 'player' hand, or refuse");
      return this.shown(said, this.rounds[0]);
    }
    const round = this.rounds[step.earlier ? 1 : 0];
    const said = round ? await this.said("decide", DECIDE_KEYS, round.handle, action) : { refused: true };
    if (said.refused) return this.shown(said);
    round.decision ??= action;
    return this.shown(said, round);
  }

  async start(balance) {
    const left = (this.rounds ?? []).filter(({ bets, decision }) => bets.ante && !decision);
    this.rounds = null;
    for (const { handle } of left) await this.call(this.decide, handle, "fold").catch(() => {});
    const given = this.openSession && (await this.call(this.openSession, this.money.amount(balance)));
    this.rounds = [];
    return typeof given === "boolean" ? { refused: !given } : { balance: given ?? undefined };
  }

  async stacked(step) {
    const reply = await this.call(this.stack, ...this.cards.stack(step));
    const isSaid = reply?.constructor === Object || reply instanceof Map;
    return isSaid ? givenFields("what stack gave", reply, STACK_KEYS) : { refused: reply === false };
  }

  async said(name, keys, ...given) {
    const reply = await this.call(this[name], ...given);
    return reply === false ? { refused: true } : givenFields(`what ${name} gave`, reply, keys);
  }

  shown({ refused, player, dealer, result, sent, ...amounts }, round) {
    const settled = () => result !== undefined && this.money.settlement(result, stakesOf(round.bets, round.decision));
    const seat = round ? jsonObject({ cards: this.hand(player), result: settled() }) : "{}";
    return jsonObject({
      refused: Boolean(refused),
      ...this.amounts(amounts),
      seats: seat !== "{}" && `[${seat}]`,
      dealer: round && this.hand(dealer),
      sent: JSON.stringify(sent, (_, value) => this.opened(value)),
    });
  }
}

function category(label, meaningOf) {
  const bare = (name) => name.replace(/[\s_-]/g, "").toLowerCase();
  const found = meaningOf?.(label) ?? CATEGORIES.find((name) => bare(name) === bare(spelling(label)));
  if (!found) throw new Error(`${show(label)} is not a category; if the engine means one, add it to categoryCodes`);
  return found;
}

function truth(value) {
  if (![true, false, 1, 0].includes(value)) throw new Error(`${show(value)} is neither true nor false`);
  return Boolean(value);
}

/** 1, 0 or -1. What JavaScript would compare as text, or not at all, is refused: it would pass for a tie. */
function order(first, second) {
  if (Array.isArray(first) && Array.isArray(second)) {
    for (let place = 0; place < Math.min(first.length, second.length); place++) {
      const sign = order(first[place], second[place]);
      if (sign) return sign;
    }
    return Math.sign(first.length - second.length);
  }
  if (typeof first?.compareTo === "function") return order(first.compareTo(second), 0);
  const [a, b] = [first?.valueOf(), second?.valueOf()];
  const isNumber = (value) => ["number", "bigint", "boolean"].includes(typeof value) && !Number.isNaN(value);
  if ((isNumber(a) && isNumber(b)) || (isText(first) && isText(second))) return (a > b) - (a < b);
  throw new Error(`${show(first)} and ${show(second)} cannot be compared`);
}

/** A function from two hands to 1, 0 or -1, made from whatever the adapter has; or undefined. */
function comparison(adapter, cards) {
  const [compare, beats, strength] = ["compare", "beats", "strength"].map((name) => adapter.method(name));
  const sign = adapter.choice("better", "higher", "lower") === "higher" ? 1 : -1;
  const winnerOf = adapter.codes("resultCodes", Object.keys(WINNERS));
  const dealerFirst = adapter.choice("dealerFirst", false, true);
  const ask = (judge, a, b) => judge(cards.hand(dealerFirst ? b : a), cards.hand(dealerFirst ? a : b));
  const bothWays = (one, join) => (a, b) => when(one(a, b), (x) => when(one(b, a), (y) => join(x, y)));
  // The engine may reuse the array that holds a score.
  const score = (hand) => when(strength(cards.hand(hand)), (given) => (Array.isArray(given) ? [...given] : given));

  function read(result) {
    if (winnerOf) {
      if (!winnerOf(result)) throw new Error(`${show(result)} is not in resultCodes`);
      return WINNERS[winnerOf(result)];
    }
    if (typeof result !== "boolean") return sign * order(result, 0);
    throw new AdapterError("compare gave true or false, which cannot show a tie; name it beats");
  }

  if (compare) return (a, b) => when(ask(compare, a, b), read);
  if (beats) return bothWays((a, b) => ask(beats, a, b), (won, lost) => truth(won) - truth(lost));
  return strength && bothWays(score, (a, b) => sign * order(a, b));
}

function declaredStakes(adapter) {
  const stakes = adapter.typed("stakes", isObject, "an object such as { min: 500 }");
  for (const [key, amount] of Object.entries(stakes ?? {})) {
    oneOf("a key of stakes", key, ["min", "max", "step"]);
    if (!isCount(amount)) throw new AdapterError(`stakes.${key} must be a whole number of minor units, 1 or more`);
  }
  return stakes && { min: 100, max: 1_000_000, step: 1, ...stakes };
}

const currentRandom = () => Object.getOwnPropertyDescriptor(Math, "random")?.value;
/** A function that the engine has put there may be secure. A bound one, or a proxy, prints with no name. */
const isBuiltInRandom = (random) =>
  typeof random === "function" && Function.prototype.toString.call(random) === "function random() { [native code] }";

function valueOf(seed, place) {
  return require("node:crypto").createHash("sha256").update(`${seed}:${place}`).digest().readUIntBE(0, 6) / 2 ** 48;
}

/** Math.random has no state to put back, so a stand-in gives the same values again, and leaves the real one alone. */
class Tape {
  constructor() {
    this.original = currentRandom();
    this.next = null; // while a case is rewound
    this.standIn = () => (this.next ?? this.original)();
    // It stands in from the start, since a library may keep the function that it finds as it loads.
    if (isBuiltInRandom(this.original)) this.swap(this.original, this.standIn);
  }

  /** None if the engine has since put another function there. */
  get names() {
    return currentRandom() === this.standIn ? ["Math.random"] : [];
  }

  swap(from, to) {
    if (currentRandom() === from) Reflect.set(Math, "random", to);
  }

  async answerRewound(answer, cases, reply, seed) {
    const values = [];
    const rewound = (oneCase) => {
      let place = 0;
      this.next = () => (values[place++] ??= valueOf(seed, place));
      return answer(oneCase);
    };
    this.swap(this.original, this.standIn);
    try {
      await answerEach(rewound, cases, reply);
    } finally {
      this.next = null;
      this.swap(this.standIn, this.original);
    }
  }
}

const tape = new Tape();

/** Answers requests. Each op is a method that takes the request and gives the answerer of one case. */
class Server {
  constructor(source) {
    const adapter = new Adapter(source);
    this.source = source;
    this.cards = new Cards(adapter);
    this.money = new Money(adapter);
    this.meaningOf = adapter.codes("categoryCodes", CATEGORIES);
    const names = ["classify", "qualifies", "settle", "settleDeck", "shuffle", "playRound", "openTable"];
    this.engine = Object.fromEntries(names.map((name) => [name, adapter.method(name)]));
    this.engine.compare = comparison(adapter, this.cards);
    const { classify, compare, qualifies, settleDeck, settle = settleDeck, shuffle, playRound, openTable } = this.engine;
    const offered = { classify, compare, qualifies, settle, sweep: settle, shuffle, rounds: playRound, table: openTable };
    this.ops = Object.keys(offered).filter((op) => offered[op]);
    const chipless = !openTable && meansDealAndDecide(adapter, !this.ops.length);
    if (chipless) this.ops.push("table");
    if (!this.ops.length) {
      throw new AdapterError(
        "it has none of classify, compare, beats, strength, qualifies, settle, settleDeck, shuffle, playRound " +
          "and openTable, nor both deal and decide",
      );
    }
    if ((settle || playRound || openTable || chipless) && !this.money.wagers.length) {
      throw new AdapterError("declare the bets that the engine takes: wagers: ['ante', 'pair_plus']");
    }
    if (openTable) this.liveTable = new LiveTable(adapter, this.cards, this.money);
    if (chipless) this.liveTable = new ChiplessTable(adapter, this.cards, this.money);
    // These two names are read only where they can be meant, since an engine may have them for its own use.
    this.setMeter = this.money.hasMeter && adapter.method("setMeter");
    this.decides = playRound && adapter.choice("decides", false, true);
    this.rewinds = DEALING_OPS.some((op) => this.ops.includes(op)) ? tape.names : [];
    this.hello = {
      protocol: PROTOCOL,
      name: adapter.typed("name", isText, "text", basename(process.argv[1] ?? "adapter")),
      version: adapter.typed("version", isText, "text", "unknown"),
      ops: this.ops,
      wagers: this.money.wagers,
      stakes: declaredStakes(adapter),
      max_batch: adapter.typed("maxBatch", isCount, "a whole number of cases, 1 or more"),
      sets_meter: this.setMeter ? true : undefined,
      decides: this.decides || undefined,
      rewinds: this.rewinds.length ? this.rewinds : undefined,
    };
  }

  async answer(line, reply) {
    let id = null;
    try {
      const request = JSON.parse(line);
      id = request.id ?? null;
      if (request.op === "hello") return reply.start(JSON.stringify({ id, ...this.hello }));
      const answer = this[oneOf("op", request.op, this.ops)](request);
      if (["settle", "sweep"].includes(request.op) && (request.meter ?? null) !== null) {
        await this.putMeterAt(request.meter);
      }
      const cases = ["shuffle", "rounds"].includes(request.op) ? range(request.count) : request.cases;
      const names = (DEALING_OPS.includes(request.op) && request.rewind) || [];
      for (const name of names) oneOf("a name in rewind", name, this.rewinds);
      reply.start(`{"id":${JSON.stringify(id)},"results":[`);
      await (names.length ? tape.answerRewound(answer, cases, reply, request.seed) : answerEach(answer, cases, reply));
      reply.add("]}");
    } catch (error) {
      const cause = error instanceof AdapterError ? error.message : `the request cannot be read: ${describe(error)}`;
      reply.start(JSON.stringify({ id, error: cause }));
    }
  }

  async putMeterAt(minor) {
    if (!this.setMeter) throw new AdapterError("the request sets the meter, but the adapter has no setMeter");
    try {
      if ((await this.setMeter(this.money.amount(minor))) !== false) return;
    } catch (error) {
      // A test hook that fails is no fault of the game.
      throw new AdapterError(`setMeter failed at ${minor} minor units: ${describe(error)}`);
    }
    throw new AdapterError(`setMeter refused ${minor} minor units`);
  }

  classify() {
    const encode = (label) => `"${category(label, this.meaningOf)}"`;
    return (hand) => when(this.engine.classify(this.cards.hand(hand)), encode);
  }

  compare() {
    return ([first, second]) => when(this.engine.compare(first, second), String);
  }

  qualifies() {
    return (hand) => when(this.engine.qualifies(this.cards.hand(hand)), truth);
  }

  settle(request) {
    const [table, outcomes] = [new Table(this, request), new Outcomes(this.money, request.bets, request.decision)];
    const encode = (result) => outcomes.of(result).json;
    return ([player, dealer]) => when(table.settle(this.cards.parse(player), ...this.cards.parse(dealer)), encode);
  }

  sweep(request) {
    const [table, outcomes] = [new Table(this, request), new Outcomes(this.money, request.bets, request.decision)];
    inlineMore();
    return (player) => new Sweep(table, outcomes, this.cards.parse(player)).answer();
  }

  shuffle() {
    return () => when(this.engine.shuffle(), (deck) => `"${this.cards.deckText(deck)}"`);
  }

  rounds(request) {
    const [bets, asked] = [this.money.bets(request.bets), request.decision ?? null];
    if (asked === "auto" && !this.decides) {
      throw new AdapterError("the decision is 'auto', but the adapter does not declare decides");
    }
    const decisions = [null, "play", "fold"];
    const outcomes = new Map(decisions.map((taken) => [taken, new Outcomes(this.money, request.bets, taken)]));
    const encode = (dealt) => {
      if (!dealt?.player) throw new AdapterError("playRound must return an object with at least 'player'");
      for (const key in dealt) oneOf("a key of the round", key, ["player", "dealer", "decision", "result"]);
      const dealer = dealt.dealer ? `"${this.cards.text(dealt.dealer)}"` : "null";
      let reply = `{"player":"${this.cards.text(dealt.player)}","dealer":${dealer}`;
      const taken = oneOf("the round's decision", dealt.decision ?? null, decisions);
      if (taken) reply += `,"decision":"${taken}"`;
      else if (asked === "auto") {
        throw new AdapterError("asked for 'auto', playRound must give the 'decision' that the engine took");
      }
      if ("result" in dealt) reply += `,"result":${outcomes.get(taken ?? asked).of(dealt.result).json}`;
      return `${reply}}`;
    };
    return () => when(this.engine.playRound({ ...bets }, asked), encode);
  }

  table() {
    return (step) => this.liveTable.answer(step);
  }
}

/** One reply after another, in the same bytes: long strings would keep the garbage collector busy. */
class Reply {
  constructor() {
    this.bytes = Buffer.alloc(0);
    this.size = 0;
  }

  /** The newline ends any line left open by native code or a child process. */
  start(json) {
    this.size = 0;
    this.add(`\n${json}`);
  }

  add(json) {
    const most = this.size + 3 * json.length;
    if (most > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * most);
    this.size += this.bytes.write(wellFormed(json), this.size);
  }

  end() {
    this.add("\n");
    return this.bytes.subarray(0, this.size);
  }
}

/** One case at a time, even when async: an engine may keep state. */
async function answerEach(answer, cases, reply) {
  let comma = "";
  for (const oneCase of cases) {
    let result;
    try {
      result = answer(oneCase);
      if (isPending(result)) result = await result;
    } catch (error) {
      if (error instanceof AdapterError) throw error;
      result = JSON.stringify({ error: describe(error) });
    }
    reply.add(comma + result);
    comma = ",";
  }
}

/** Keeps the real input, output and exit for the protocol, and leaves the engine harmless ones. */
function takeProcess() {
  const { stdin, stdout, stderr } = process;
  const [write, exit] = [stdout.write.bind(stdout), process.exit.bind(process)];
  for (const event of ["data", "end", "keypress", "readable"]) stdin.removeAllListeners(event);
  Object.defineProperty(process, "stdin", { configurable: true, get: () => Readable.from([]) });
  stdout.write = stderr.write.bind(stderr);
  process.exit = (code) => {
    throw new Error(`the engine called process.exit(${code ?? ""})`);
  };
  const send = (bytes) => new Promise((sent) => write(bytes, sent));
  return { requests: stdin.setEncoding("utf8"), send, exit };
}

/** Answers the audit on standard input and output, and exits when the input ends. */
async function serve(adapter) {
  const { requests, send, exit } = takeProcess();
  let server;
  try {
    server = new Server(adapter);
    server.hello.table = await server.liveTable?.hello();
  } catch (error) {
    const cause = error instanceof AdapterError ? error.message : describe(error);
    await new Promise((said) => process.stderr.write(`The adapter cannot be used: ${cause}\n`, said));
    exit(1);
  }
  const reply = new Reply();
  const respond = (line) => server.answer(line, reply).then(() => send(reply.end()));
  let unfinished = "";
  for await (const chunk of requests) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) if (line.trim()) await respond(line);
  }
  if (unfinished.trim()) await respond(unfinished);
  exit(0);
}

module.exports = { serve };
