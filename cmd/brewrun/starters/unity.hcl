# Open the project in Unity, with brewrun's package or Gamebrew installed, and then run: brewrun campaign.hcl

game "game" {
  engine  = "unity"
  project = "." # the folder that holds Assets

  # Conditions read this as state.player:
  # watch "player" { target = "Player" }

  # Each scenario starts from a fresh Play Mode.
  reset {
    play { playing = false }
    play {}
  }
}

# `brewrun steps` lists what a scenario can do.
scenario "the game starts" {
  observe {}
  capture "start" {}
}
