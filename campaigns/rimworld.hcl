# RimWorld through RimBridgeServer, whose tools have names of their own.
#
# Written from RimBridgeServer's tool reference and source. It passes `brewrun check`,
# and has NOT been run against the game.
#
# Start RimWorld with the mod, leave it at the main menu with its window focused, and:
#
#   brewrun campaigns/rimworld.hcl --var log=/path/to/Player.log

variable "log" {
  description = "RimWorld's Player.log, where the bridge prints a new token on each launch."
  type        = string
  default     = "Player.log"
}

game "rimworld" {
  engine        = "gabp"
  address       = "127.0.0.1:5174"
  token_file    = var.log
  token_pattern = "\\[RimBridge\\] Bridge token: (\\S+)"

  # The bridge's own ping answers even while the game is stalled.
  ping_tool    = "rimworld/get_game_info"
  step_timeout = "3m"

  reset {
    call {
      name = "rimworld/start_debug_game_ready"
      args = { readiness = "visual", pauseIfNeeded = true }
    }
  }

  # This is also what conditions read as `state`.
  bind "dump" {
    call "info" { name = "rimworld/get_game_info" }
    call "people" {
      name = "rimworld/list_colonists"
      args = { currentMapOnly = true }
    }
    result = { ticks = result.info.ticksGame, colonists = result.people.colonists }
  }

  # The screenshot is a file on this machine. brewrun checks that it is new.
  bind "capture" {
    call "shot" { name = "rimworld/take_screenshot" }
    result = { path = result.shot.path }
  }

  bind "advance" {
    call {
      name = "rimworld/step_game_ticks"
      args = { ticks = args.ticks, timeoutMs = 120000 }
    }
  }

  # No one tool walks: draft the first colonist, order the move, and run the clock until they are there.
  bind "navTo" {
    call "before" {
      name = "rimworld/list_colonists"
      args = { currentMapOnly = true }
    }
    call {
      name = "rimworld/select_pawn"
      args = { pawnId = result.before.colonists[0].pawnId }
    }
    call {
      name = "rimworld/set_draft"
      args = { pawnId = result.before.colonists[0].pawnId, drafted = true }
    }
    call {
      name = "rimworld/right_click_cell"
      args = { x = args.position.x, z = args.position.z }
    }
    repeat {
      until = "state.colonists[0].position.x == args.position.x && state.colonists[0].position.z == args.position.z"
      max   = 60
      advance { ticks = 30 }
    }
    dump "pawn" { path = "colonists[0].position" }
    result = {
      arrived  = result.pawn.x == args.position.x && result.pawn.z == args.position.z
      position = { x = result.pawn.x, y = 0, z = result.pawn.z }
    }
  }

  bind "save" {
    call {
      name = "rimworld/save_game"
      args = { saveName = "brewrun-${coalesce(args.name, "default")}" }
    }
  }

  bind "load" {
    call {
      name = "rimworld/load_game_ready"
      args = { saveName = "brewrun-${coalesce(args.name, "default")}", readiness = "visual", pauseIfNeeded = true }
    }
  }

  invariant "nobody dies" { that = "none(state.colonists, .dead)" }
}

scenario "a colonist walks, and a save brings them back" {
  dump "home" { path = "colonists[0].position" }
  save { name = "start" }
  navTo { position = { x = result.home.x + 3, y = 0, z = result.home.z } }
  capture "walked" {}
  load { name = "start" }
  assert { that = "state.colonists[0].position == result.home" }
}
