# A host on an XMPP server of your own. docs/servers.md sets up both, step by step.
server:
  host: 127.0.0.1               # Leave it out to use the SRV records of each JID's domain.
  port: 5222
  # ca_file: ca.pem             # For a private CA. Relative paths start at this file's folder.
muc: conference.example.org
state_dir: /var/lib/frivolity

# Who may make admin calls. `frivolity admin` logs in as the operator, who always may.
admins: [me@example.org]
operator:
  jid: operator@example.org
  password_file: secrets/operator # One line. Or `password`, or `password_env`.

# One connection for every address on this domain: by far the cheaper way to hold tables.
component:
  domain: games.example.org
  host: 127.0.0.1               # The component protocol has no TLS: keep it on this machine.
  port: 5347
  secret_file: secrets/component

# A mapping runs a bookkeeper here. A plain JID uses one that runs elsewhere.
bookkeeper:
  jid: bookkeeper@games.example.org/volity

# Put a TLS proxy in front of this: see docs/web.md.
web:
  port: 8080
  url: https://games.example.org
  behind_proxy: true
  monitor: {port: 9180}         # A port of its own for /metrics.

limits:
  tables_per_parlor: 10000
  tables_per_player: 20
  calls_per_second: 50

parlors:
  # On the component, so it has no password.
  - jid: hearts@games.example.org/volity
    game: hearts
    contact_email: me@example.org
    timeout: 60                 # A new table waits this long for a player who has left,
    timeout_reaction: bot       # and then gives the seat to a bot.

  # An ordinary account. Each of its tables and bots is one more connection.
  - jid: rps@example.org/volity
    password_file: secrets/rps
    game: rps
    limits: {tables_per_parlor: 500}
