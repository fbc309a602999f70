// The Java example's own loop over every deal, with no kit and no audit. Prints the deals and their net win.
//   javac -d build/java examples/java-engine/Game.java benchmarks/bare/Bare.java
//   java -cp build/java Bare [N]     takes every Nth player hand
public final class Bare {
    private static final long ANTE = 500, PAIR_PLUS = 700;

    public static void main(String[] args) {
        int every = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        long hands = 0, deals = 0, net = 0;
        for (int a = 0; a < 52; a++) {
            for (int b = a + 1; b < 52; b++) {
                for (int c = b + 1; c < 52; c++) {
                    if (hands++ % every != 0) continue;
                    net += againstEveryDealer(new int[] {a, b, c});
                    deals += 18_424;
                }
            }
        }
        System.out.println(deals + " " + net);
    }

    private static long againstEveryDealer(int[] player) {
        int[] left = new int[49];
        for (int card = 0, n = 0; card < 52; card++) {
            if (card != player[0] && card != player[1] && card != player[2]) left[n++] = card;
        }
        long net = 0;
        for (int i = 0; i < left.length; i++) {
            for (int j = i + 1; j < left.length; j++) {
                for (int k = j + 1; k < left.length; k++) {
                    Game.Result won = Game.settle(player, new int[] {left[i], left[j], left[k]}, ANTE, PAIR_PLUS, false);
                    net += won.ante + won.play + won.anteBonus + won.pairPlus;
                }
            }
        }
        return net;
    }
}
