// Types for tcpverify_kit.cjs, which this file must lie beside. They need TypeScript 5.4 or later.
//
// An adapter's declarations decide the types of its functions: cardFormat and makeCard those of the cards,
// moneyFormat those of the amounts, and wagers the keys of the bets. So write the declarations first.

export type Wager = "ante" | "pair_plus" | "six_card_bonus" | "prime" | "progressive";
export type Line = Wager | "play" | "ante_bonus";
export type Decision = "play" | "fold";
export type Winner = "first" | "tie" | "second";
export type Category =
  | ("high_card" | "pair" | "flush" | "straight" | "three_of_a_kind" | "straight_flush")
  | ("mini_royal" | "spade_royal" | "three_aces");

type Awaitable<T> = T | PromiseLike<T>;
type Optional<T> = { [Key in keyof T]?: T[Key] | null | undefined };

// Cards

type Ten = "T" | "t" | "10";
type Diamonds = "d" | "D" | "♦";
type NumberFormat = "rank_major" | "suit_major" | "suit_major_ace_first";
/** The ten of diamonds as the engine writes it, a pair such as [10, "diamonds"], or a layout of 0 to 51. */
export type CardFormat = `${Ten}${Diamonds}` | `${Diamonds}${Ten}` | "rank_suit" | NumberFormat;

type Pips = "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9";
type RankOf<Format> = Format extends "rank_suit" ? 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 13 | 14
  : Format extends NumberFormat ? number
  : Format extends `${string}t${string}` ? Pips | "t" | "j" | "q" | "k" | "a"
  : Pips | (Format extends `${string}10${string}` ? "10" : "T") | "J" | "Q" | "K" | "A";
type SuitOf<Format> = Format extends "rank_suit" ? "clubs" | "diamonds" | "hearts" | "spades"
  : Format extends NumberFormat ? number
  : Format extends `${string}d${string}` ? "c" | "d" | "h" | "s"
  : Format extends `${string}D${string}` ? "C" | "D" | "H" | "S"
  : "♣" | "♦" | "♥" | "♠";
type Text<Value> = Value extends string | number ? `${Value}` : string;

/** A card in a format, such as "10D" | "JD" | ... for Card<"10D">. */
export type Card<Format extends CardFormat = "Td", Rank = RankOf<Format>, Suit = SuitOf<Format>> =
  Format extends "rank_suit" ? [rank: Rank, suit: Suit]
  : Format extends NumberFormat ? number
  : Format extends `${Ten}${Diamonds}` ? `${Text<Rank>}${Text<Suit>}`
  : `${Text<Suit>}${Text<Rank>}`;

export type Hand<C> = [C, C, C];

/** An engine whose cards are typed as any string may give them back: the kit checks each one. */
type Dealt<C> = Iterable<C | Loose<C>> & object;
type Loose<C> = C extends string ? string
  : C extends [infer Rank, infer Suit] ? readonly [Widened<Rank>, Widened<Suit>]
  : never;
type Widened<T> = T extends string ? string : T extends number ? number : T;

// Money

export type MoneyFormat = "minor" | "decimal" | "float";
export type PayoutFormat = "net" | "returned" | "profit";

/** An amount as the kit gives it: 550, "5.5" or 5.5. */
export type Stake<Money extends MoneyFormat = "minor"> = Money extends "decimal" ? string : number;

/** An amount as the kit takes it. An object, as from decimal.js or big.js, is read through its toString. */
export type Amount<Money extends MoneyFormat = "minor"> =
  | number
  | bigint
  | (Money extends "decimal" ? string | { toFixed(): string } : never);

export type Bets<W extends Wager = Wager, Money extends MoneyFormat = "minor"> = Record<W, Stake<Money>>;

type Wallet<A> =
  | { net?: never; before?: never; after?: never }
  | { net: A; before?: never; after?: never }
  | { net?: never; before: A; after: A };
/** TypeScript lets a function return keys that nobody asked for, so the likely slips are ruled out by name. */
type Misspelt = { [Key in "anteBonus" | "pairPlus" | "sixCardBonus" | "bonus" | "total"]?: never };

/** One total, or the lines and the wallet. */
export type Settlement<Money extends MoneyFormat = "minor"> =
  | Amount<Money>
  | ({ [Key in Line]?: Amount<Money> | "push" | undefined }
    & Optional<{ envy: Amount<Money>; meter: Amount<Money> }> & Wallet<Amount<Money>> & Misspelt)
  | ReadonlyMap<Line | "envy" | "meter" | "net" | "before" | "after", Amount<Money> | "push">;

// Rounds and tables

export interface Round<C, Money extends MoneyFormat = "minor"> {
  player: Dealt<C>;
  dealer?: Dealt<C> | null | undefined;
  /** The one taken, which is needed when the engine was asked for "auto". */
  decision?: Decision | null | undefined;
  result?: Settlement<Money>;
}

export type Seat<C, Money extends MoneyFormat = "minor"> = Optional<{
  bets: Optional<Record<Wager | "play", Amount<Money>>> & Misspelt;
  cards: Dealt<C>;
  result: Settlement<Money>;
}>;

export type View<C, Money extends MoneyFormat = "minor"> = { balance: Amount<Money> } & Optional<{
  seats: readonly (Seat<C, Money> | null | undefined)[];
  dealer: Dealt<C>;
  meter: Amount<Money>;
  sent: unknown;
}>;

/** An action refuses by returning false, or by throwing one of the adapter's refusals. */
export interface LiveTable<C, Money extends MoneyFormat = "minor", W extends Wager = Wager> {
  view: () => Awaitable<View<C, Money>>;
  chip: (seat: number, wager: W, amount: Stake<Money>) => unknown;
  deal: () => unknown;
  play: (seat: number) => unknown;
  fold: (seat: number) => unknown;
  undo?: () => unknown;
  clear?: () => unknown;
  repeatBets?: () => unknown;
  rebetAndDeal?: () => unknown;
  doubleAndDeal?: () => unknown;
  newBet?: () => unknown;
  void?: () => unknown;
}

export type TableAction =
  | ("chip" | "undo" | "clear" | "deal" | "play" | "fold")
  | ("repeat_bets" | "rebet_and_deal" | "double_and_deal" | "new_bet" | "void" | "stack");

type CamelCase<Name> =
  Name extends `${infer First}_${infer Rest}` ? `${First}${Capitalize<CamelCase<Rest>>}` : Name & string;
type Stack<C, Said = unknown> = (hands: Hand<C>[], dealer: Hand<C>) => Said;
/** The methods that tableActions promises. */
type Listed<Actions, C> = { [Name in CamelCase<Actions>]: Name extends "stack" ? Stack<C> : {} };

/** What a game with no chips said to any call. */
type Said<Money extends MoneyFormat> =
  Optional<{ balance: Amount<Money>; meter: Amount<Money>; sent: unknown; refused: boolean }>;
type Refused<Money extends MoneyFormat> = false | (Said<Money> & { refused: true });
type Ended<C, Money extends MoneyFormat> = Said<Money> & Optional<{ dealer: Dealt<C>; result: Settlement<Money> }>;

export type DealReply<C, Money extends MoneyFormat = "minor", Handle = unknown> =
  | (Ended<C, Money> & { player: Dealt<C>; round?: Handle })
  | Refused<Money>;
export type DecideReply<C, Money extends MoneyFormat = "minor"> =
  | (Ended<C, Money> & { player?: never; round?: never })
  | false;

// The adapter

/** An object or Map from the engine's codes to their meanings, or an array indexed by code. */
type Codes<Meaning> = { readonly [code: string]: Meaning } | readonly Meaning[] | ReadonlyMap<unknown, Meaning>;
type Score = number | bigint | string | { valueOf(): number } | { compareTo(other: never): number } | readonly Score[];
type IfGiven<Declared, Then, Else> = [Declared] extends [never] ? Else : Then;
type Four<T> = readonly [T, T, T, T];

interface Declarations {
  name?: string;
  version?: string;
  /** In minor units. */
  stakes?: { min?: number; max?: number; step?: number };
  maxBatch?: number;
  /** Who gets each card of a stacked deck, such as "xpdpdpd". */
  dealOrder?: string;
  dealFrom?: "front" | "back";
  sortHands?: "ascending" | "descending";
  better?: "higher" | "lower";
  dealerFirst?: boolean;
  minorUnits?: number;
  payoutFormat?: PayoutFormat | { [Key in Line]?: PayoutFormat };
  anteIncludes?: readonly ("play" | "ante_bonus")[];
  tableSeats?: number;
  tableBets?: "by_chip" | "with_deal";
  refusals?: readonly (abstract new (...given: never) => Error)[];
}

interface Functions<C, Money extends MoneyFormat, W extends Wager, Decides, Labels, Results, Actions, Handle> {
  /** Gives the card's rank and suit, for cards that the kit cannot match by their fields. */
  readCard?: (card: C) => readonly unknown[];
  /** A label that is no category's name, such as a numeric enum's member, needs categoryCodes. */
  classify?: (hand: Hand<C>) => Awaitable<IfGiven<Labels, unknown, string | symbol | { name: string }>>;
  /** A signed difference, unless there are resultCodes. For true or false, write beats. */
  compare?: (first: Hand<C>, second: Hand<C>) => Awaitable<IfGiven<Results, unknown, number | bigint>>;
  beats?: (first: Hand<C>, second: Hand<C>) => Awaitable<boolean>;
  strength?: (hand: Hand<C>) => Awaitable<Score>;
  qualifies?: (hand: Hand<C>) => Awaitable<boolean>;
  /** The decision is null with no Ante. */
  settle?: (player: Hand<C>, dealer: Hand<C>, bets: Bets<W, Money>, decision: Decision | null) =>
    Awaitable<Settlement<Money>>;
  settleDeck?: (deck: C[], bets: Bets<W, Money>, decision: Decision | null) => Awaitable<Settlement<Money>>;
  setMeter?: (amount: Stake<Money>) => unknown;
  shuffle?: () => Awaitable<Dealt<C>>;
  playRound?: (bets: Bets<W, Money>, decision: Decision | null | (true extends Decides ? "auto" : never)) =>
    Awaitable<Round<C, Money>>;
  openTable?: (balance: Stake<Money>) => Awaitable<LiveTable<C, Money, W> & Listed<Actions, C>>;
  openSession?: (balance: Stake<Money>) => Awaitable<Amount<Money> | boolean | null | void>;
  stack?: Stack<C>;
  deal?: (bets: Bets<W, Money>) => Awaitable<DealReply<C, Money, Handle>>;
  decide?: (round: NoInfer<Handle>, decision: Decision) => Awaitable<DecideReply<C, Money>>;
}

/** Lets the compiler infer the adapter's keys, and asks nothing of them. */
type WithKeys<Keys extends PropertyKey> = [Keys] extends [PropertyKey] ? unknown : Record<Keys, unknown>;
/** The compiler checks some functions before it has read makeCard, so until then any card must do. */
type CardOf<Keys, Made, Plain> = NoInfer<"makeCard" extends Keys ? Made : Plain>;

/** Answers the audit on standard input and output, and exits when the input ends. */
export function serve<
  Format extends CardFormat = "Td",
  const Rank = RankOf<Format>,
  const Suit = SuitOf<Format>,
  Made = any,
  Keys extends PropertyKey = never,
  Money extends MoneyFormat = "minor",
  W extends Wager = never,
  Decides extends boolean = false,
  Labels extends Codes<Category> = never,
  Results extends Codes<Winner> = never,
  Actions extends TableAction = never,
  Handle = never,
>(
  adapter: Declarations & WithKeys<Keys> & {
    cardFormat?: Format;
    /** From the two to the ace. */
    rankValues?: readonly Rank[];
    /** For clubs, diamonds, hearts and spades. */
    suitValues?: Four<Suit>;
    makeCard?:
      | ((rank: NoInfer<Rank>, suit: NoInfer<Suit>) => Made)
      | (new (rank: NoInfer<Rank>, suit: NoInfer<Suit>) => Made);
    moneyFormat?: Money;
    wagers?: readonly W[];
    decides?: Decides;
    categoryCodes?: Labels;
    resultCodes?: Results;
    tableActions?: readonly Actions[];
  } & Functions<
    CardOf<Keys, Made, Card<Format, Rank, Suit>>,
    NoInfer<Money>,
    NoInfer<W>,
    NoInfer<Decides>,
    NoInfer<Labels>,
    NoInfer<Results>,
    NoInfer<Actions>,
    Handle
  >,
): Promise<never>;

export {}; // keeps the other names private
