"""Whether anything sent to the player foretells the dealer's hand, the outcome or the next deal."""
