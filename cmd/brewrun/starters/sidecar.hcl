# Replace ./game with the command that starts your game, and then run: brewrun campaign.hcl
# `brewrun steps` lists what a scenario can do.

game "game" {
  engine = "sidecar"

  # The game is given PLAYERTHREE_SIDECAR_SOCKET. If it spawns its own sidecar,
  # have it spawn [brewrun.executable, "sidecar", "--stdio"] instead.
  launch {
    command = ["./game"]
  }

  # Steps play the game's first agent seat. To choose one: seat = "TEAM/ROLE".
}

# observe lists the seat's intents. Play one with choose, giving its label and args.
scenario "the match runs" {
  observe {}
  advance { ticks = 5 }
  assert { that = "state.outcome == 'running'" }
  dump { target = "all" }
}
