# Play it with: brewrun campaign.hcl
# `brewrun steps` lists what a scenario can do.

game "cellar" {
  engine = "gabp"

  # brewrun's own sample game. Put your game's command here.
  launch {
    command = [brewrun.executable, "sandbox", "--seed", 7]
  }

  invariant "alive" { that = "state.player.health > 0" }
}

scenario "the chest opens" {
  navTo { target = "Props/Chest" }
  orbit {
    target = "Props/Chest"
    yaws   = [0, 60, 120]
  }
  choose { label = "Open" }
  dump "chest" { target = "Props/Chest" }
  assert { that = "result.chest.open && 'Key' in state.player.inventory" }
  capture "opened" {}
}
