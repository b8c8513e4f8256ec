"""Accounts that the player owns: their signing keys, sign-up, sign-in, invitations and changes of keys."""
