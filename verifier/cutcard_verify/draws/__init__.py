"""Giveaway draws: tickets, the beacon, the choice of winners, and the checks. The service uses them too."""
