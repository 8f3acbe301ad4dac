# Plays the Unity package's Cellar sample in an Editor that has it open:
#
#   brewrun campaigns/unity.hcl --var project=/path/to/project
#
# docs/unity.md says how to play it with no Unity, on the package's console host.

variable "project" {
  description = "The Unity project's folder."
  type        = string
  default     = "."
}

game "cellar" {
  engine  = "unity"
  project = var.project

  watch "player" {
    target    = "Player"
    component = "Inventory"
  }

  invariant "alive" { that = "state.player.health > 0" }

  reset {
    play { playing = false }
    play {}
  }
}

lease "playtest" {
  ttl   = "90s"
  allow = ["navTo", "orbit", "choose", "dump", "assert", "capture"]
}

scenario "the chest holds the key" {
  window "playtest" {
    navTo { target = "Props/Chest" }
    orbit {
      target = "Props/Chest"
      yaws   = [0, 60, 120]
    }
    choose { label = "Open" }
    dump "chest" { target = "Props/Chest" }
    assert { that = "result.chest.open && 'Key' in state.player.items" }
    capture "opened" {}
  }
}
