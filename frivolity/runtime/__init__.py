"""What any long-running Twisted program needs: timers, services, limits of the process."""
