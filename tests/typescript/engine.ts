// Three-card-stud, with the enum and parameter properties that only a real TypeScript runner takes.
import { randomInt } from "node:crypto";

export enum Kind { HighCard, Pair, Flush, Straight, Trips, StraightFlush }

export class Card {
  constructor(readonly rank: number, readonly suit: string) {}
}

const QUEEN_HIGH = 12 << 8;

export function score(hand: readonly Card[]): number {
  const [high, middle, low] = hand.map((card) => card.rank).sort((a, b) => b - a);
  const suited = hand.every((card) => card.suit === hand[0].suit);
  if (high === low) return (Kind.Trips << 12) | high;
  if (middle === high || middle === low) return (Kind.Pair << 12) | (middle << 4) | (high + low - middle);
  const aceLow = high === 14 && middle === 3;
  if (aceLow || high - low === 2) return ((suited ? Kind.StraightFlush : Kind.Straight) << 12) | (aceLow ? 3 : high);
  return ((suited ? Kind.Flush : Kind.HighCard) << 12) | (high << 8) | (middle << 4) | low;
}

export const kind = (hand: Card[]): Kind => score(hand) >> 12;
export const qualifies = (hand: Card[]) => score(hand) >= QUEEN_HIGH;

export function pay(player: Card[], dealer: Card[], ante: number, side: number, folded: boolean) {
  const pair_plus = side * [-1, 1, 3, 6, 30, 40][kind(player)];
  if (folded) return { ante: -ante, pair_plus };
  const play = qualifies(dealer) ? ante * Math.sign(score(player) - score(dealer)) : 0;
  return { ante: qualifies(dealer) ? play : ante, play, ante_bonus: ante * [0, 0, 0, 1, 4, 5][kind(player)], pair_plus };
}

export function shuffle(): Card[] {
  const suits = ["clubs", "diamonds", "hearts", "spades"];
  const left = Array.from({ length: 52 }, (_, card) => new Card((card >> 2) + 2, suits[card % 4]));
  return Array.from({ length: 52 }, () => left.splice(randomInt(left.length), 1)[0]);
}

export async function play(ante: number, side: number, folded: boolean) {
  const deck = shuffle();
  const [player, dealer] = [deck.slice(0, 3), deck.slice(3, 6)];
  return { player, dealer, result: pay(player, dealer, ante, side, folded) };
}
