<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tcpverify checks" tests="36" failures="0" errors="0" time="33">
  <testsuite name="tcpverify checks" tests="36" failures="0" errors="0" time="33" skipped="2" timestamp="2026-12-31T08:12:23+00:00">
    <properties>
      <property name="verdict" value="PASS, wallet not tested" />
      <property name="evidence" value="probed" />
      <property name="scope" value="spec,hands,payouts,rtp,shuffle" />
      <property name="profile" value="standard" />
      <property name="game" value="Three Card Stud" />
      <property name="engine" value="Example Node engine 1.0.0" />
      <property name="report" value="TCP-20261231-39F7CC07" />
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
    <testcase classname="tcpverify.payouts" name="payouts.ties" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.highest-only" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.ante-bonus" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.pair-plus" time="0" />
    <testcase classname="tcpverify.payouts" name="payouts.fold" time="0" />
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
    <testcase classname="tcpverify.rtp" name="rtp.exact" time="0" />
    <testcase classname="tcpverify.rtp" name="rtp.claim" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.answers" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.integrity" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.duplicates" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.card-position" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.dealt-hands" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.deck-order" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.independence" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.prizes" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.real-deal" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.stakes-and-decisions" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.circumstances" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.fresh-starts" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.predictable" time="0" />
    <testcase classname="tcpverify.shuffle" name="shuffle.round-results" time="0" />
    <testcase classname="tcpverify.table" name="table.answers" time="0">
      <skipped message="Not tested: The engine does not offer `table`, so its bet controls, limits and seats were not tested.">Not tested: The engine does not offer `table`, so its bet controls, limits and seats were not tested.
The live table answers
Rule: The table answers every action, without throwing, dying or hanging.
Method: Long sessions are played, and ones set to try each rule. Each answer is held against a model of the table.
0 cases</skipped>
    </testcase>
    <system-out>PASS, wallet not tested: Every required check passed, and no fault was found.
Every pair of hands: payouts were checked on all 548,756 pairings of hands, which stand for the 407,170,400 deals as hands of equal rank count as one. Suits and stakes were sampled.</system-out>
  </testsuite>
</testsuites>
