# Plays a cellar level in an Unreal editor that has it open:
#
#   brewrun campaigns/unreal.hcl --var project=/path/to/project
#
# It has been played only on a mock of the plugin. docs/unreal.md says what the level needs.

variable "project" {
  description = "The folder that holds the .uproject file."
  type        = string
  default     = "."
}

game "cellar" {
  engine  = "unreal"
  project = var.project

  watch "player" {
    target     = "PlayerPawn"
    properties = ["Health"]
  }

  watch "inventory" {
    target    = "PlayerPawn"
    component = "Inventory"
  }

  invariant "alive" { that = "state.player.Health > 0" }

  reset {
    restart {}
  }
}

lease "playtest" {
  ttl   = "90s"
  allow = ["navTo", "orbit", "choose", "dump", "assert", "capture"]
}

scenario "the chest holds the key" {
  window "playtest" {
    navTo { target = "Chest" }
    orbit {
      target = "Chest"
      yaws   = [0, 60, 120]
    }
    choose { label = "Open" }
    dump "chest" { target = "Chest" }
    assert { that = "result.chest.bOpen && 'Key' in state.inventory.Items" }
    capture "opened" {}
  }
}
