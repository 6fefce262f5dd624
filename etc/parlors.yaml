# Works as it is, on this machine alone. docs/configuration.md lists every key.
server: embedded
state_dir: ../var
web: {host: 127.0.0.1, port: 8080}
bookkeeper: {jid: bookkeeper@localhost/volity}

parlors:
  - {jid: tictactoe@localhost/volity, game: tictactoe}
  - {jid: fourinarow@localhost/volity, game: fourinarow}
  - {jid: rps@localhost/volity, game: rps}
  - {jid: chess@localhost/volity, game: chess}
  - {jid: checkers@localhost/volity, game: checkers}
  - {jid: reversi@localhost/volity, game: reversi}
  - {jid: go@localhost/volity, game: go}
  - {jid: backgammon@localhost/volity, game: backgammon}
  - {jid: hearts@localhost/volity, game: hearts}
  - {jid: spades@localhost/volity, game: spades}
  - {jid: werewolf@localhost/volity, game: werewolf}
  - {jid: liarsdice@localhost/volity, game: liarsdice}
