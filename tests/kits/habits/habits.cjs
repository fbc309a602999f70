// An engine whose habit is chosen by the Ante's stake; test_sweeps.py lists them.
const { serve } = require("../../../tcpverify/kits/tcpverify_kit.cjs");

const [cache, reused] = [new WeakMap(), {}];
let kept = [];

class Unreadable extends Error {
  get message() {
    throw new Error();
  }
}

const worth = (player, dealer, bets) => (player[0] + 2 * player[1] + dealer[0] + (dealer[2] >> 3) + bets.pair_plus) % 5;

function settle(player, dealer, bets) {
  const [habit, rare] = [bets.ante, ["30,40,45", "31,41,46"].includes(dealer.join())];
  let won = worth(player, dealer, bets);
  if (habit === 2) {
    player.sort((a, b) => a - b);
    dealer.reverse();
    bets.pair_plus++;
  }
  if (habit === 3) {
    player.push(dealer.pop());
    dealer.push(player.pop());
  }
  if (habit === 4 && rare) player.reverse();
  if (habit === 5) {
    for (const hand of kept) hand[0]++;
    [won, kept] = [worth(player, dealer, bets), [player, dealer]];
  }
  for (const given of habit === 6 ? [player, dealer, bets] : []) cache.set(given, (won = cache.get(given) ?? won));
  if (habit === 7) return Object.assign(reused, { ante: won });
  if (habit === 8 || (habit === 9 && rare)) return Promise.resolve().then(() => ({ ante: worth(player, dealer, bets) }));
  if (habit >= 10 && rare) {
    if (habit >= 13) throw habit === 13 ? new Error(`a \ud800 b ${"\u{1f0a1}".repeat(600)}`) : new Unreadable();
    return { ante: won, [{ 10: "play", 11: "prime", 12: "bonus" }[habit]]: 9 };
  }
  return { ante: won };
}

serve({ name: "a \udc00 b", wagers: ["ante", "pair_plus"], cardFormat: "rank_major", settle });
