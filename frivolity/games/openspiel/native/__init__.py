"""What runs in the engine's process. Nothing else imports OpenSpiel."""
