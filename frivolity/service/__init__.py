"""What every configured account shares: logging in, admin calls, rate limits."""
