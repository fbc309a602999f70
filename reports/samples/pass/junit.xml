<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tcpverify: PASS" tests="36" failures="0" errors="0">
  <testsuite name="tcpverify: PASS" tests="36" failures="0" errors="0" skipped="2" timestamp="2026-12-31T04:11:36+00:00">
    <properties>
      <property name="verdict" value="PASS, wallet not tested" />
      <property name="evidence" value="probed" />
      <property name="scope" value="spec,hands,payouts,rtp,shuffle" />
      <property name="profile" value="standard" />
      <property name="game" value="Three Card Stud" />
      <property name="engine" value="Example Node engine 1.0.0" />
      <property name="report" value="TCP-20261231-6F7AAE1B" />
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
    <testcase classname="tcpverify.payouts" name="payouts.pair-plus" />
    <testcase classname="tcpverify.payouts" name="payouts.fold" />
    <testcase classname="tcpverify.payouts" name="payouts.wagers-together" />
    <testcase classname="tcpverify.payouts" name="payouts.stakes" />
    <testcase classname="tcpverify.payouts" name="payouts.whole-units" />
    <testcase classname="tcpverify.payouts" name="payouts.wallet">
      <skipped message="Not tested: It needs `net` in every settlement.">The wallet moves by what was won
Rule: The player's balance changes by exactly the sum of the lines.
Method: `net` is compared with the lines in every settlement, or with the rules where it stands alone.
0 cases</skipped>
    </testcase>
    <testcase classname="tcpverify.payouts" name="payouts.answers" />
    <testcase classname="tcpverify.payouts" name="payouts.repeatable" />
    <testcase classname="tcpverify.rtp" name="rtp.exact" />
    <testcase classname="tcpverify.rtp" name="rtp.claim" />
    <testcase classname="tcpverify.shuffle" name="shuffle.answers" />
    <testcase classname="tcpverify.shuffle" name="shuffle.integrity" />
    <testcase classname="tcpverify.shuffle" name="shuffle.duplicates" />
    <testcase classname="tcpverify.shuffle" name="shuffle.card-position" />
    <testcase classname="tcpverify.shuffle" name="shuffle.dealt-hands" />
    <testcase classname="tcpverify.shuffle" name="shuffle.deck-order" />
    <testcase classname="tcpverify.shuffle" name="shuffle.independence" />
    <testcase classname="tcpverify.shuffle" name="shuffle.prizes" />
    <testcase classname="tcpverify.shuffle" name="shuffle.real-deal" />
    <testcase classname="tcpverify.shuffle" name="shuffle.stakes-and-decisions" />
    <testcase classname="tcpverify.shuffle" name="shuffle.circumstances" />
    <testcase classname="tcpverify.shuffle" name="shuffle.fresh-starts" />
    <testcase classname="tcpverify.shuffle" name="shuffle.predictable" />
    <testcase classname="tcpverify.shuffle" name="shuffle.round-results" />
    <testcase classname="tcpverify.table" name="table.answers">
      <skipped message="Not tested: The engine does not offer `table`, so its bet controls, limits and seats were not tested.">The live table answers
Rule: The table answers every action, without throwing, dying or hanging.
Method: Long sessions are played, and ones set to try each rule. Each answer is held against a model of the table.
0 cases</skipped>
    </testcase>
  </testsuite>
</testsuites>
