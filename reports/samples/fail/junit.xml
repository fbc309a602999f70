<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tcpverify checks" tests="36" failures="13" errors="0" time="60">
  <testsuite name="tcpverify checks" tests="36" failures="13" errors="0" time="60" skipped="2" timestamp="2026-12-31T08:12:58+00:00">
    <properties>
      <property name="verdict" value="FAIL" />
      <property name="evidence" value="probed" />
      <property name="scope" value="spec,hands,payouts,rtp,shuffle" />
      <property name="profile" value="standard" />
      <property name="game" value="Three Card Stud" />
      <property name="engine" value="Example Node engine with planted faults 1.0.0" />
      <property name="report" value="TCP-20261231-348EF058" />
      <property name="timing" value="The suite's time is the whole run's. Checks are not timed one by one, so each has 0." />
    </properties>
    <testcase classname="tcpverify.spec" name="spec.pay-tables" time="0" />
    <testcase classname="tcpverify.hands" name="hands.classify" time="0" />
    <testcase classname="tcpverify.hands" name="hands.ordering" time="0" />
    <testcase classname="tcpverify.hands" name="hands.ace-low-straight" time="0" />
    <testcase classname="tcpverify.hands" name="hands.answers" time="0" />
    <testcase classname="tcpverify.hands" name="hands.repeatable" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.showdown" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.dealer-qualifies" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.ties" time="0">
      <failure message="Failed: Ties are paid to the dealer; the rules return both bets. This law does not hold: Equal hands are paid as a tie, whoever holds which.">Failed: Ties are paid to the dealer; the rules return both bets. This law does not hold: Equal hands are paid as a tie, whoever holds which.
Ties
Rule: Equal hands against a qualifying dealer are settled as the spec says, whatever their suits.
Method: The law of ties, and every hand that can tie against an equal one.
98,417 cases
F2: Ties are paid to the dealer; the rules return both bets.
Favours the house (return: Ante and Play -0.1315 points).
Key: payouts.ties/on-a-tie-loses-2

Player: 2c3cQd; Dealer: 2d3dQh
Bets: Ante 5.00. The player plays.
Ante: expected 0.00, actual -5.00 (differs)
Play: expected 0.00, actual -5.00 (differs)
Ante Bonus: expected 0.00, actual 0.00

Player: 2c3cQd; Dealer: 2d3dQh
Bets: Ante 5.00. The player plays.
Ante: expected 0.00, actual -5.00 (differs)
Play: expected 0.00, actual -5.00 (differs)
Ante Bonus: expected 0.00, actual 0.00
Found and shrunk by Hypothesis.

Player: Ks5hQd; Dealer: QhKc5d
Bets: Ante 5.00. The player plays.
Ante: expected 0.00, actual -5.00 (differs)
Play: expected 0.00, actual -5.00 (differs)
Ante Bonus: expected 0.00, actual 0.00</failure>
    </testcase>
    <testcase classname="tcpverify.payouts" name="payouts.highest-only" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.ante-bonus" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.pair-plus" time="0">
      <failure message="Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.">Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.
Pair Plus pays by its table
Rule: A bet on the player's three cards alone. It pays the prizes that the spec prints, and nothing on any other hand.
Method: All 22,100 hands; all 548,756 pairs of strengths above the quick profile; a sample beside every set of the other wagers.
749,830 cases
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.
Favours the player (return: Pair Plus +4.9593 points).
Key: payouts.pair-plus/flush=4

Player: 2c3c5c; Dealer: 5d2d3s
Bets: Ante 5.00 and Pair Plus 7.00. The player plays.
Ante: expected +5.00, actual +5.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +21.00, actual +28.00 (differs)

Player: 2c6c3c; Dealer: 5d4d2h
Bets: Ante 165.97 and Pair Plus 165.97. The player plays.
Ante: expected +165.97, actual +165.97
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +497.91, actual +663.88 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.payouts" name="payouts.fold" time="0">
      <failure message="Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.">Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.
Folding
Rule: A fold loses the Ante and no Play bet. The other lines are paid or lost as the spec says.
Method: All 22,100 hands folded; all 548,756 pairs of strengths above the quick profile.
605,964 cases
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.
Favours the player (return: Pair Plus +4.9593 points).
Key: payouts.pair-plus/flush=4

Player: 2c3c5c; Dealer: 5d2d3s
Bets: Ante 5.00 and Pair Plus 7.00. The player plays.
Ante: expected +5.00, actual +5.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +21.00, actual +28.00 (differs)

Player: 2c6c3c; Dealer: 5d4d2h
Bets: Ante 165.97 and Pair Plus 165.97. The player plays.
Ante: expected +165.97, actual +165.97
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +497.91, actual +663.88 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.payouts" name="payouts.wagers-together" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.stakes" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.whole-units" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.wallet" time="0">
      <skipped message="Not tested: It needs the change in the player's balance (`net`), which the engine does not report.">Not tested: It needs the change in the player's balance (`net`), which the engine does not report.
The wallet moves by what was won
Rule: The player's balance changes by exactly the sum of the lines.
Method: `net` is compared with the lines in every settlement, or with the rules where it stands alone.
0 cases</skipped>
    </testcase>
    <testcase classname="tcpverify.payouts" name="payouts.answers" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.repeatable" time="0" />
    <testcase classname="tcpverify.rtp" name="rtp.exact" time="0">
      <failure message="Failed: Ante and Play: the engine returns 96.4956% and the rules 96.6270%. Pair Plus: the engine returns 97.6833% and the rules 92.7240%.">Failed: Ante and Play: the engine returns 96.4956% and the rules 96.6270%. Pair Plus: the engine returns 97.6833% and the rules 92.7240%.
The engine returns what the rules return
Rule: Under best play, each wager's return in the engine is the one that the rules give.
Method: Exact fractions from the engine's own settlements. Where the profile does not enumerate enough, every case tried must agree with the rules.
1,362,222 cases
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.
Favours the player (return: Pair Plus +4.9593 points).
Key: payouts.pair-plus/flush=4
F2: Ties are paid to the dealer; the rules return both bets.
Favours the house (return: Ante and Play -0.1315 points).
Key: payouts.ties/on-a-tie-loses-2

Player: 2c3c5c; Dealer: 5d2d3s
Bets: Ante 5.00 and Pair Plus 7.00. The player plays.
Ante: expected +5.00, actual +5.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +21.00, actual +28.00 (differs)

Player: 2c3cQd; Dealer: 2d3dQh
Bets: Ante 5.00. The player plays.
Ante: expected 0.00, actual -5.00 (differs)
Play: expected 0.00, actual -5.00 (differs)
Ante Bonus: expected 0.00, actual 0.00

Player: 2c6c3c; Dealer: 5d4d2h
Bets: Ante 165.97 and Pair Plus 165.97. The player plays.
Ante: expected +165.97, actual +165.97
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +497.91, actual +663.88 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.rtp" name="rtp.claim" time="0">
      <failure message="Failed: The printed 92.72% holds for the rules: it is the Pair Plus return and the lowest on the table. The claim names no wager. Ante and Play return 96.63% per Ante and 97.99% per total staked. The engine's Pair Plus return is 97.68%. The printed 92.72% does not hold for the engine, whose Ante and Play return per Ante, its lowest, is 96.50%.">Failed: The printed 92.72% holds for the rules: it is the Pair Plus return and the lowest on the table. The claim names no wager. Ante and Play return 96.63% per Ante and 97.99% per total staked. The engine's Pair Plus return is 97.68%. The printed 92.72% does not hold for the engine, whose Ante and Play return per Ante, its lowest, is 96.50%.
The printed return is true
Rule: Each printed return or house edge is the exact one, rounded or cut off as printed. One that names no wager must be that of the lowest return on the table. A range must end at the extremes.
Method: Each claim is compared with the exact returns of the rules and of the engine. In a log, every hand of the wager must have been paid by those rules.
1 case
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.
Favours the player (return: Pair Plus +4.9593 points).
Key: payouts.pair-plus/flush=4
F2: Ties are paid to the dealer; the rules return both bets.
Favours the house (return: Ante and Play -0.1315 points).
Key: payouts.ties/on-a-tie-loses-2

Player: 2c3c5c; Dealer: 5d2d3s
Bets: Ante 5.00 and Pair Plus 7.00. The player plays.
Ante: expected +5.00, actual +5.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +21.00, actual +28.00 (differs)

Player: 2c3cQd; Dealer: 2d3dQh
Bets: Ante 5.00. The player plays.
Ante: expected 0.00, actual -5.00 (differs)
Play: expected 0.00, actual -5.00 (differs)
Ante Bonus: expected 0.00, actual 0.00

Player: 2c6c3c; Dealer: 5d4d2h
Bets: Ante 165.97 and Pair Plus 165.97. The player plays.
Ante: expected +165.97, actual +165.97
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +497.91, actual +663.88 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.answers" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.integrity" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.duplicates" time="0">
      <failure message="Failed: 23 pairs of deals were the same; 3.1 expected.">Failed: 23 pairs of deals were the same; 3.1 expected.
Shuffles do not repeat
Rule: No deck comes twice, and deals repeat only as often as chance has them.
Method: Every deck is compared with every other, and repeated deals are counted against a Poisson law.
300,080 cases
F3: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Whom it favours is not known.
Key: shuffle/unfair-cards</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.card-position" time="0">
      <failure message="Failed: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.">Failed: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Any card is as likely in any position
Rule: Each card has the same chance of each position in the deck, and so of being in each hand.
Method: Chi-square tests of card by position, corrected for dealing without replacement, and an exact test of the count furthest from chance.
300,080 cases
F3: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Whom it favours is not known.
Key: shuffle/unfair-cards</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.dealt-hands" time="0">
      <failure message="Failed: 6,758,503 pairs of deals had the same player's hand; 2,037,278 expected. 2,619,508 pairs of deals had the same first three cards; 339,546 expected. 2,077,805 pairs of deals had the same dealer's hand; 2,037,278 expected.">Failed: 6,758,503 pairs of deals had the same player's hand; 2,037,278 expected. 2,619,508 pairs of deals had the same first three cards; 339,546 expected. 2,077,805 pairs of deals had the same dealer's hand; 2,037,278 expected.
Hands come as often as they should
Rule: Hands and wins come at their exact odds, and one deal has no bearing on the next.
Method: Tests of hand frequencies and categories, the dealer's luck given the player's hand, wins in a row, and cards shared by consecutive deals.
300,080 cases
F3: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Whom it favours is not known.
Key: shuffle/unfair-cards</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.deck-order" time="0">
      <failure message="Failed: 170,034 of 300,080 decks were an odd number of swaps from sorted; half should be. Some cards tend to come before others (most of all, the two of clubs came before the ten of diamonds in 222,507 of 300,080 decks; half expected). A deck held 26.308 ascending runs on average; 26.5 expected.">Failed: 170,034 of 300,080 decks were an odd number of swaps from sorted; half should be. Some cards tend to come before others (most of all, the two of clubs came before the ten of diamonds in 222,507 of 300,080 decks; half expected). A deck held 26.308 ascending runs on average; 26.5 expected.
Whole decks have no pattern in their order
Rule: Every order of the 52 cards is as likely as any other.
Method: Tests of which card follows or precedes which, of parity, and of traces of an earlier order.
300,080 cases
F3: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Whom it favours is not known.
Key: shuffle/unfair-cards</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.independence" time="0">
      <failure message="Failed: A deck depends on the one before it (most of all, the card in position 1 went on to position 1 44,466 times; 5,771 expected). 245,443 cards came again in the very next deal; 205,451 expected. The first six cards had a correlation of 0.031 with those of the deal before; 0 expected.">Failed: A deck depends on the one before it (most of all, the card in position 1 went on to position 1 44,466 times; 5,771 expected). 245,443 cards came again in the very next deal; 205,451 expected. The first six cards had a correlation of 0.031 with those of the deal before; 0 expected.
One shuffle has no bearing on the next
Rule: Earlier cards say nothing about later ones, and the odds do not change as play goes on.
Method: Decks and deals are tested in the order in which they came, for links between them and for drift.
300,080 cases
F3: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Whom it favours is not known.
Key: shuffle/unfair-cards</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.prizes" time="0">
      <failure message="Failed: The player held a straight 10,829 times in 379,952 deals; 12,379 expected. The player held a straight 8,541 times in 300,080 deals; 9,776 expected. The player held a pair 66,447 times in 379,952 deals; 64,368 expected.">Failed: The player held a straight 10,829 times in 379,952 deals; 12,379 expected. The player held a straight 8,541 times in 300,080 deals; 9,776 expected. The player held a pair 66,447 times in 379,952 deals; 64,368 expected.
Every prize is dealt
Rule: Each hand that wins a prize comes as often as its exact odds say.
Method: Each line of each pay table is counted against its exact binomial law. Those too rare for the sample are named.
680,032 cases
F3: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Whom it favours is not known.
Key: shuffle/unfair-cards</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.real-deal" time="0">
      <failure message="Failed: The two of clubs was dealt 155,823 times to the player; 21,920 expected. The suit clubs was dealt 386,470 times to the player; 284,964 expected. The rank two was dealt 211,047 times to the player; 87,681 expected.">Failed: The two of clubs was dealt 155,823 times to the player; 21,920 expected. The suit clubs was dealt 386,470 times to the player; 284,964 expected. The rank two was dealt 211,047 times to the player; 87,681 expected.
Rounds that the engine dealt on request have fair cards
Rule: The rounds that the engine deals for itself come from a fair shuffle.
Method: Rounds are dealt at varied stakes and decisions, and their cards are tested in ways that allow for sorted hands and for a dealer's hand hidden after a fold.
379,952 cases
F3: The two of clubs was dealt 139,498 times in the first six cards; 34,625 expected. The two of clubs was dealt 111,845 times in position 1; 5,771 expected. The suit clubs was dealt 526,187 times in the first six cards; 450,120 expected.
Whom it favours is not known.
Key: shuffle/unfair-cards</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.stakes-and-decisions" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.circumstances" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.fresh-starts" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.predictable" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.round-results" time="0">
      <failure message="Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Ties are paid to the dealer; the rules return both bets.">Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Ties are paid to the dealer; the rules return both bets.
Rounds that the engine dealt on request are paid by the rules
Rule: The result that the engine reports for a round that it dealt is the one that the cards call for.
Method: Every reported result is settled again from its cards, bets and decision. Rounds are dealt on every set of wagers, at equal, unequal, rising and falling stakes. Prizes that none reached are named.
379,952 cases
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1.
Favours the player (return: Pair Plus +4.9593 points).
Key: payouts.pair-plus/flush=4
F2: Ties are paid to the dealer; the rules return both bets.
Favours the house (return: Ante and Play -0.1315 points).
Key: payouts.ties/on-a-tie-loses-2

Player: 2c3c5c; Dealer: 5d2d3s
Bets: Ante 5.00 and Pair Plus 7.00. The player plays.
Ante: expected +5.00, actual +5.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +21.00, actual +28.00 (differs)

Player: 2c3cQd; Dealer: 2d3dQh
Bets: Ante 5.00. The player plays.
Ante: expected 0.00, actual -5.00 (differs)
Play: expected 0.00, actual -5.00 (differs)
Ante Bonus: expected 0.00, actual 0.00

Player: 2c6c3c; Dealer: 5d4d2h
Bets: Ante 165.97 and Pair Plus 165.97. The player plays.
Ante: expected +165.97, actual +165.97
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +497.91, actual +663.88 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.table" name="table.answers" time="0">
      <skipped message="Not tested: The engine does not offer `table`, so its bet controls, limits and seats were not tested.">Not tested: The engine does not offer `table`, so its bet controls, limits and seats were not tested.
The live table answers
Rule: The table answers every action, without throwing, dying or hanging.
Method: Long sessions are played, and ones set to try each rule. Each answer is held against a model of the table.
0 cases</skipped>
    </testcase>
    <system-out>FAIL: At least one check found a fault.
Every pair of hands: payouts were checked on all 548,756 pairings of hands, which stand for the 407,170,400 deals as hands of equal rank count as one. Suits and stakes were sampled.</system-out>
  </testsuite>
</testsuites>
