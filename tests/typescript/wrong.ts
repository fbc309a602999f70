// No call of serve here may compile. Each is one line, and its comment is part of what the compiler must say.
import { serve } from "../../tcpverify/kits/tcpverify_kit.cjs";

enum Kind { High, Pair }
declare function byNumber(hand: number[]): number;
declare function pay(cents: number): number;
const table = { view: () => ({ balance: 0 }), chip() {}, deal() {}, play() {}, fold() {} };
const { fold, ...noFold } = table;

serve({ cardFormat: "Ah" }); // "Ah"
serve({ card_format: "10D" }); // card_format
serve({ qualify: () => true }); // qualify
serve({ strength: byNumber }); // number[]
serve({ cardFormat: "10D", qualifies: ([card]) => card === "Td" }); // no overlap
serve({ cardFormat: "rank_major", shuffle: () => ["As"] }); // Dealt<number>
serve({ shuffle: () => "AsKsQs2c3c4c" }); // string
serve({ suitValues: ["c", "d", "h"] }); // Source has 3
serve({ makeCard: (rank: number, suit: string) => ({ rank, suit }) }); // number
serve({ makeCard: (rank, suit) => ({ rank, suit }), shuffle: () => ["As"] }); // "As"[]
serve({ classify: () => Kind.Pair }); // Kind
serve({ categoryCodes: { TRIPS: "trips" } }); // "trips"
serve({ compare: (a, b) => a[0] > b[0] }); // boolean
serve({ compare: () => "W" }); // string
serve({ strength: () => ({ high: 5 }) }); // high
serve({ qualifies: async () => "yes" }); // string
serve({ wagers: ["pairPlus"] }); // "pairPlus"
serve({ settle: (player, dealer, bets) => bets.ante }); // 'ante' does not exist
serve({ wagers: ["ante"], settle: (player, dealer, bets) => bets.prime }); // 'prime' does not exist
serve({ wagers: ["ante"], moneyFormat: "decimal", settle: (player, dealer, bets) => pay(bets.ante) }); // string
serve({ wagers: ["ante"], settle: () => ({ ante: "5.50" }) }); // 5.50
serve({ wagers: ["ante"], settle: () => ({ ante: 5, pairPlus: 5 }) }); // pairPlus
serve({ wagers: ["ante"], settle: () => ({ won: 5 }) }); // won
serve({ wagers: ["ante"], settle: () => ({ after: 5 }) }); // after
serve({ wagers: ["ante"], settle: async () => {} }); // void
serve({ wagers: ["ante"], settle: (player, dealer, bets, folded: boolean) => 0 }); // boolean
serve({ wagers: ["ante"], payoutFormat: "gross" }); // "gross"
serve({ wagers: ["ante"], playRound: () => ({ dealer: ["As"] }) }); // player
serve({ wagers: ["ante"], decides: true, playRound: (bets, decision) => ({ player: [], decision }) }); // "auto"
serve({ wagers: ["ante"], openTable: () => noFold }); // fold
serve({ wagers: ["ante"], openTable: () => ({ ...table, view: () => ({ seats: [] }) }) }); // balance
serve({ wagers: ["ante"], tableActions: ["chip", "deal", "play", "fold", "new_bet"], openTable: () => table }); // newBet
serve({ wagers: ["ante"], deal: () => ({ round: 1, balance: 5 }), decide: () => false }); // player
serve({ wagers: ["ante"], deal: () => ({ round: "a", player: [] }), decide: (round: number) => false }); // number
serve({ wagers: ["ante"], refusals: ["IllegalBet"] }); // string
