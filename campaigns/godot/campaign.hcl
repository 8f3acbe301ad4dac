# A Godot 3 game with a GABP bridge in GDScript. It needs `godot3` on PATH, and a display:
#
#   brewrun campaigns/godot
#   xvfb-run -a -s -noreset brewrun campaigns/godot --var bug=blocked-path

variable "bug" {
  description = "A bug to plant: blocked-path, invisible-wall, game-error or script-error. Each fails this campaign."
  type        = string
  default     = "none"
}

game "cellar" {
  engine  = "gabp"
  endings = "state.ended"

  launch {
    command = ["godot3", "--path", ".", "--audio-driver", "Dummy"]
    env     = { CELLAR_BUG = var.bug }
  }
}

scenario "the key opens the vault" {
  capture "brewhouse" {}
  navTo { target = "Props/Chest" }
  choose { label = "Open" }
  orbit {
    target = "Props/Chest"
    yaws   = [0, 60, 300]
  }
  navTo { target = "Doors/Vault" }
  choose { label = "Unlock" }
  navTo { target = "Props/Yeast" }
  capture "vault" {}
  assert { that = "view.location == 'Vault' && state.vault.open" }
}
