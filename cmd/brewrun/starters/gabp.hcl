# Replace ./game with the command that starts your game, and then run: brewrun campaign.hcl
# `brewrun steps` lists what a scenario can do.

game "game" {
  engine = "gabp"

  # The game is given GABP_SERVER_PORT and GABP_TOKEN. To attach to one that is
  # running, replace this block with address = "127.0.0.1:PORT" and token = env("GABP_TOKEN").
  launch {
    command = ["./game"]
  }
}

# These steps need the playtest profile. For a bridge with its own tools, use call or bind.
scenario "the game starts" {
  observe {}
  capture "start" {}
}
