# Works as it is, on this machine alone. docs/configuration.md lists every key.
server: embedded
state_dir: ../var

parlors:
  - {jid: tictactoe@localhost/volity, game: tictactoe}
  - {jid: rps@localhost/volity, game: rps}
  - {jid: chess@localhost/volity, game: chess}
  - {jid: backgammon@localhost/volity, game: backgammon}
  - {jid: hearts@localhost/volity, game: hearts}
  - {jid: werewolf@localhost/volity, game: werewolf}
