# Plays brewrun's own sample game from start to end:
#
#   brewrun campaigns/demo.hcl
#   brewrun campaigns/demo.hcl --var bug=blocked-path

variable "bug" {
  description = "A bug to plant: blocked-path, game-error, crash, freeze or soft-lock. Each fails this campaign."
  type        = string
  default     = "none"
}

variable "seed" {
  type    = number
  default = 7
}

game "cellar" {
  engine       = "gabp"
  step_timeout = "10s"
  endings      = "state.ended"

  launch {
    command = [brewrun.executable, "sandbox", "--seed", var.seed, "--bug", var.bug]
  }

  input "difficulty" {
    type    = string
    enum    = ["easy", "hard"]
    default = "easy"
    args    = ["--difficulty", self.value]
  }

  profile "night" {
    args = ["--night"]
  }

  invariant "alive" { that = "state.player.health > 0" }
}

lease "playtest" {
  ttl   = "90s"
  wait  = "5m"
  allow = ["observe", "navTo", "orbit", "capture", "choose", "dump", "assert"]
}

flow "fetch the key" {
  navTo { target = "Props/Chest" }
  choose { label = "Open" }
}

scenario "the chest holds the key" {
  tags = ["smoke"]

  window "playtest" {
    capture "brewhouse" {}
    use "fetch the key" {}
    orbit {
      target = "Props/Chest"
      yaws   = [0, 60, 300]
    }
    dump "chest" { target = "Props/Chest" }
    assert { that = "result.chest.open && 'Key' in state.player.inventory" }
  }
}

scenario "the brewer gets his yeast" {
  profile = "night"

  window "playtest" {
    navTo { target = "People/Brewer" }
    choose { label = "Talk" }
    capture "brewer" {}
    choose { label = "Leave" }

    use "fetch the key" {}
    navTo { target = "Doors/Vault" }
    choose { label = "Unlock" }
    capture "vault" {}
    navTo { target = "Props/Yeast" }
    choose { label = "Take the yeast" }

    navTo { target = "People/Brewer" }
    choose { label = "Talk" }
    choose { label = "Give the yeast" }
    assert { that = "state.ended && view.text contains 'The end.'" }
  }
}

scenario "a key dropped in the well comes back" {
  window "playtest" {
    use "fetch the key" {}
    navTo { target = "Props/Well" }
    choose { label = "Drop the key in" }
    choose { label = "Wind up the bucket" }
    capture "well" {}
    assert {
      that    = "'Key' in state.player.inventory"
      message = "without the key, the game cannot be finished"
    }
  }
}
