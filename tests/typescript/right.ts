// Adapters that must compile, in the ways that the manual allows.
import { serve, type Card, type LiveTable, type Settlement, type View } from "../../tcpverify/kits/tcpverify_kit.cjs";

declare function is<T>(value: T): true;

serve({ strength: (hand: string[]) => [hand.length, 2n], shuffle: (): string[] => [] });
serve({ cardFormat: "10D", qualifies: ([card]) => is<Card<"10D">>(card) && card === "10H" });
serve({ cardFormat: "♦t", qualifies: async ([card]) => card === "♠a" });
serve({ cardFormat: "suit_major", beats: (a, b) => a[0] > b[0], shuffle: () => new Uint8Array(52) });
serve({ cardFormat: "rank_suit", qualifies: ([[rank, suit]]) => rank > 11 && suit === "clubs", shuffle: () => [[2, "clubs"]] });
serve({ suitValues: ["C", "K", "H", "P"], qualifies: ([card]) => card === "TK" });

enum Suit { Spades, Hearts, Diamonds, Clubs }
enum Kind { High, Pair }
class Face {
  constructor(readonly rank: number, readonly suit: Suit) {}
}
declare function kindOf(hand: readonly Face[]): Kind;

serve({
  cardFormat: "rank_suit",
  suitValues: [Suit.Clubs, Suit.Diamonds, Suit.Hearts, Suit.Spades],
  makeCard: Face,
  categoryCodes: { [Kind.High]: "high_card", [Kind.Pair]: "pair" },
  resultCodes: new Map([["W", "first"], ["L", "second"]] as const),
  classify: kindOf,
  compare: () => "W",
  shuffle: () => [new Face(2, Suit.Clubs)],
});
serve({
  cardFormat: "rank_suit",
  makeCard: (rank, suit) => ({ rank, suit }),
  readCard: (card) => [card.rank, card.suit],
  classify: (hand) => (hand[0].suit === "hearts" ? "Flush" : "HIGH_CARD"),
  strength: (hand) => hand.map((card) => card.rank),
  shuffle: () => [{ rank: 2, suit: "clubs" } as const],
});

interface Paid { ante: number; play: number; before: number; after: number }
declare const paid: Paid;
declare class Big {
  constructor(text: string);
  toFixed(places?: number): string;
}

serve({
  wagers: ["ante", "pair_plus"],
  payoutFormat: { pair_plus: "profit" },
  settle(player, dealer, bets, decision) {
    return decision === "fold" ? paid : { ante: BigInt(bets.ante), pair_plus: "push", net: bets.pair_plus };
  },
  playRound: async (bets) => ({ player: ["As", "Ks", "Qs"], dealer: null, result: -bets.ante }),
});
serve({
  wagers: ["ante", "progressive"],
  moneyFormat: "decimal",
  decides: true,
  setMeter: (amount) => is<string>(amount),
  settleDeck: (deck, bets): Settlement<"decimal"> => ({ ante: new Big(bets.ante), meter: "7.25" }),
  playRound: (bets, decision) => ({ player: [], decision: decision === "auto" ? "play" : decision }),
});

class Refused extends Error {
  constructor(readonly code: number) {
    super();
  }
}
class Table implements LiveTable<Card> {
  constructor(private balance: number) {}
  view(): View<Card> {
    return { balance: this.balance, seats: [null, { bets: { ante: 5, play: 5 }, cards: ["As"], result: { ante: 5 } }] };
  }
  async chip(seat: number, wager: string, amount: number) {}
  deal() {}
  play() {}
  fold = () => false;
  repeatBets() {}
  stack(hands: string[][], dealer: string[]) {}
}

serve({ wagers: ["ante"], refusals: [Refused], openTable: async (balance) => new Table(balance) });
serve({
  wagers: ["ante"],
  tableActions: ["chip", "deal", "play", "fold", "repeat_bets", "stack"],
  openTable: (balance) => new Table(balance),
});
serve({
  wagers: ["ante"],
  async openSession() {},
  deal: async (bets) => (bets.ante > 0 ? { round: { id: 7 }, player: ["As"], balance: 5 } : { refused: true }),
  decide: async (round, decision) => round.id > 0 && { dealer: ["Ks"], result: { ante: 5 }, sent: decision },
});
serve({
  wagers: ["ante"],
  deal: (bets) => ({ round: `round ${bets.ante}`, player: ["As"] }),
  decide: (round: string) => ({ balance: round.length }),
});

class Engine {
  readonly wagers = ["ante"] as const;
  private calls = 0;
  settle(player: string[], dealer: string[], bets: { ante: number }) {
    return bets.ante + this.calls;
  }
}
serve(new Engine());
