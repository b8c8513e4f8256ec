"""The Referral Bonus."""
