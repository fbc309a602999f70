"""Cards, bets and the spec: the words that everything else uses. No game logic lives here."""
