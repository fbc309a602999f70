<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tcpverify: FAIL" tests="33" failures="4" errors="0">
  <testsuite name="tcpverify: FAIL" tests="33" failures="4" errors="0" skipped="1" timestamp="2026-12-25T13:21:23+00:00">
    <properties>
      <property name="verdict" value="FAIL" />
      <property name="scope" value="spec,hands,payouts,rtp,shuffle" />
      <property name="profile" value="quick" />
      <property name="game" value="Three Card Stud" />
      <property name="engine" value="Wallet table unknown" />
      <property name="report" value="TCP-20261225-26B0D690" />
    </properties>
    <testcase classname="tcpverify.spec" name="spec.pay-tables" />
    <testcase classname="tcpverify.hands" name="hands.classify" />
    <testcase classname="tcpverify.hands" name="hands.ordering" />
    <testcase classname="tcpverify.hands" name="hands.ace-low-straight" />
    <testcase classname="tcpverify.hands" name="hands.answers" />
    <testcase classname="tcpverify.hands" name="hands.repeatable" />
    <testcase classname="tcpverify.payouts" name="payouts.showdown" />
    <testcase classname="tcpverify.payouts" name="payouts.dealer-qualifies" />
    <testcase classname="tcpverify.payouts" name="payouts.ties" />
    <testcase classname="tcpverify.payouts" name="payouts.highest-only" />
    <testcase classname="tcpverify.payouts" name="payouts.ante-bonus" />
    <testcase classname="tcpverify.payouts" name="payouts.pair-plus">
      <failure message="Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Pair Plus pays 5 to 1 on a straight; under the rules it pays 6 to 1.">Pair Plus pays by its table
Rule: Pair Plus looks only at the player's cards, and is lost on a hand that its table does not list.
Method: All 22,100 hands, alone and beside an Ante; all 548,756 pairs of strengths above the quick profile.
73,734 cases
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Pair Plus pays 5 to 1 on a straight; under the rules it pays 6 to 1.

Player: 4h2h6h; Dealer: 2d5c3s
Bets: Pair Plus 7.00.
Pair Plus: expected +21.00, actual +28.00 (differs)
Change in the wallet: expected +21.00, actual +28.00 (differs)

Player: 2h3h5h; Dealer: 2c3c5d
Bets: Ante 1.00 and Pair Plus 1.00. The player plays.
Ante: expected +1.00, actual +1.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +3.00, actual +4.00 (differs)
Change in the wallet: expected +4.00, actual +5.00 (differs)
Found and shrunk by Hypothesis.

Player: 7h3h2h; Dealer: 2s6h5d
Bets: Ante 1.00 and Pair Plus 1.00. The player plays.
Ante: expected +1.00, actual +1.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +3.00, actual +4.00 (differs)
Change in the wallet: expected +4.00, actual +5.00 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.payouts" name="payouts.fold" />
    <testcase classname="tcpverify.payouts" name="payouts.wagers-together" />
    <testcase classname="tcpverify.payouts" name="payouts.stakes" />
    <testcase classname="tcpverify.payouts" name="payouts.whole-units" />
    <testcase classname="tcpverify.payouts" name="payouts.wallet" />
    <testcase classname="tcpverify.payouts" name="payouts.answers" />
    <testcase classname="tcpverify.payouts" name="payouts.repeatable" />
    <testcase classname="tcpverify.rtp" name="rtp.exact">
      <failure message="Failed: Ante and Play: no exact return was measured, but all 89,517 cases agree with the rules. Pair Plus: the engine returns 94.4253% and the rules 92.7240%.">The engine returns what the rules return
Rule: Under best play, each wager's return in the engine is the one that the rules give.
Method: Exact fractions from the engine's own settlements. Where the profile does not enumerate enough, every case tried must agree with the rules.
101,267 cases
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Pair Plus pays 5 to 1 on a straight; under the rules it pays 6 to 1.

Player: 4h2h6h; Dealer: 2d5c3s
Bets: Pair Plus 7.00.
Pair Plus: expected +21.00, actual +28.00 (differs)
Change in the wallet: expected +21.00, actual +28.00 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.rtp" name="rtp.claim">
      <failure message="Failed: The printed 92.72% holds for the rules: it is the Pair Plus return and the lowest on the table. The claim names no wager. Ante and Play return 96.63% per Ante and 97.99% per total staked. It does not hold for the engine, whose Pair Plus return, its lowest, is 94.43%. Ante and Play: no exact return was measured, but all 89,517 cases agree with the rules.">The printed return is true
Rule: Each printed return is the exact one, rounded or cut off as printed. One that names no wager must be the lowest on the table.
Method: Each claim is compared with the exact returns of the rules and of the engine.
1 case
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Pair Plus pays 5 to 1 on a straight; under the rules it pays 6 to 1.

Player: 4h2h6h; Dealer: 2d5c3s
Bets: Pair Plus 7.00.
Pair Plus: expected +21.00, actual +28.00 (differs)
Change in the wallet: expected +21.00, actual +28.00 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.shuffle" name="shuffle.answers" />
    <testcase classname="tcpverify.shuffle" name="shuffle.integrity" />
    <testcase classname="tcpverify.shuffle" name="shuffle.duplicates" />
    <testcase classname="tcpverify.shuffle" name="shuffle.card-position" />
    <testcase classname="tcpverify.shuffle" name="shuffle.dealt-hands" />
    <testcase classname="tcpverify.shuffle" name="shuffle.deck-order" />
    <testcase classname="tcpverify.shuffle" name="shuffle.independence" />
    <testcase classname="tcpverify.shuffle" name="shuffle.real-deal" />
    <testcase classname="tcpverify.shuffle" name="shuffle.stakes-and-decisions" />
    <testcase classname="tcpverify.shuffle" name="shuffle.fresh-starts" />
    <testcase classname="tcpverify.shuffle" name="shuffle.round-results">
      <failure message="Failed: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Pair Plus pays 5 to 1 on a straight; under the rules it pays 6 to 1.">Real rounds are paid by the rules
Rule: The result that the engine reports for a round that it dealt is the one that the cards call for.
Method: Every reported result is settled again from its cards, bets and decision.
10,000 cases
F1: Pair Plus pays 4 to 1 on a flush; under the rules it pays 3 to 1. Pair Plus pays 5 to 1 on a straight; under the rules it pays 6 to 1.

Player: 4h2h6h; Dealer: 2d5c3s
Bets: Pair Plus 7.00.
Pair Plus: expected +21.00, actual +28.00 (differs)
Change in the wallet: expected +21.00, actual +28.00 (differs)

Player: 2h3h5h; Dealer: 2c3c5d
Bets: Ante 1.00 and Pair Plus 1.00. The player plays.
Ante: expected +1.00, actual +1.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +3.00, actual +4.00 (differs)
Change in the wallet: expected +4.00, actual +5.00 (differs)
Found and shrunk by Hypothesis.

Player: 7h3h2h; Dealer: 2s6h5d
Bets: Ante 1.00 and Pair Plus 1.00. The player plays.
Ante: expected +1.00, actual +1.00
Play: expected 0.00, actual 0.00
Ante Bonus: expected 0.00, actual 0.00
Pair Plus: expected +3.00, actual +4.00 (differs)
Change in the wallet: expected +4.00, actual +5.00 (differs)</failure>
    </testcase>
    <testcase classname="tcpverify.table" name="table.answers">
      <skipped message="Not tested: The engine does not offer `table`, so its bet controls, limits and seats were not tested.">The live table answers
Rule: The table answers every action, without throwing, dying or hanging.
Method: Set sessions and random ones are played, and each answer is held against a model of the table.
0 cases</skipped>
    </testcase>
  </testsuite>
</testsuites>
