import static tcpverify.TcpverifyKit.Line.*;

import tcpverify.TcpverifyKit;

public final class Adapter {
    public static void main(String[] args) {
        TcpverifyKit.numberCards("rank_major")
                .name("Example Java engine").version("1.0.0").wagers(ANTE, PAIR_PLUS)
                .classify(Game::classify).compare(Game::compare).qualifies(Game::qualifies).shuffle(Game::shuffle)
                .settle((player, dealer, bets, paid) -> lines(paid,
                        Game.settle(player, dealer, bets.asLong(ANTE), bets.asLong(PAIR_PLUS), bets.folded())))
                .playRound((bets, paid) -> {
                    Game.Round round = Game.playRound(bets.asLong(ANTE), bets.asLong(PAIR_PLUS), bets.folded());
                    return new TcpverifyKit.Round<>(round.player, round.dealer).result(lines(paid, round.result));
                })
                .serve();
    }

    private static TcpverifyKit.Settlement lines(TcpverifyKit.Settlement paid, Game.Result result) {
        return paid.set(ANTE, result.ante).set(PLAY, result.play)
                .set(ANTE_BONUS, result.anteBonus).set(PAIR_PLUS, result.pairPlus);
    }
}
