"""Every deal there is: each player's hand against all 18,424 dealer hands."""
