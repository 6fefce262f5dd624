"""The games of OpenSpiel that cannot be hosted, by cause. docs/openspiel.md has the same list."""

REFUSED = {
    "its observation counts the moves since a capture or a pawn's move, seen or not": "dark_chess",
    "between hands it shows the cards of those who folded": "repeated_leduc_poker",
    "its observation shows both players a toss that is the second's alone": "coordinated_mp",
    "it loads or scores so slowly that it would hold the host up": "colored_trails tiny_bridge_2p",
    "it is for one player": (
        "2048 blackjack catch cliff_walking crossword deep_sea morpion_solitaire pathfinding "
        "solitaire stones_and_gems"
    ),
    "it models a crowd, and has no players": (
        "mfg_crowd_modelling mfg_crowd_modelling_2d mfg_dynamic_routing mfg_garnet"
    ),
    "it draws its own chance, which the table could not replay": (
        "bridge_uncontested_bidding negotiation tarok"
    ),
    "it needs a file or another game as a parameter": (
        "add_noise cached_tree coop_to_1p efg_game misere nfg_game normal_form_extensive_game "
        "repeated_game repeated_poker restricted_nash_response start_at "
        "turn_based_simultaneous_game zerosum"
    ),
    "it is another of the games, with players who forget": (
        "dark_hex_ir liars_dice_ir phantom_ttt_ir"
    ),
}
