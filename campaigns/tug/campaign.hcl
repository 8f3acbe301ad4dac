# Plays Tug of War, a sample PlayerThree game. It is built with Go on first use.
#
#   brewrun campaigns/tug
#   brewrun campaigns/tug --var fault=no-clamp

variable "command" {
  description = "How to start the game."
  type        = list(string)
  default     = ["go", "run", "."]
}

variable "fault" {
  description = "A fault to plant, such as no-clamp, stuck-tick, undeclared-field, crash or freeze."
  type        = string
  default     = "none"
}

game "tug" {
  engine        = "sidecar"
  start_timeout = "5m"
  endings       = "state.outcome != 'running'"

  launch {
    command = concat(var.command, ["--fault", var.fault])
  }

  profile "after the bot" { order = "after_bots" }
  profile "watching" { seats = [] }
  profile "both seats" { seats = ["north", "south"] }
  profile "extras" { args = ["--extras"] }

  profile "no opponent" {
    match = { controllers = { south = { puller = "none" } } }
  }
}

flow "tick" {
  advance { ticks = 1 }
  assert { that = "state.tick == args.tick && state.rope == args.rope" }
}

flow "pull" {
  choose {
    label = "pull"
    args  = { strength = 3 }
  }
  use "tick" { args = { tick = args.tick, rope = args.rope } }
}

scenario "three pulls are not enough" {
  use "pull" { args = { tick = 1, rope = 2 } }
  use "pull" { args = { tick = 2, rope = 4 } }
  use "pull" { args = { tick = 3, rope = 6 } }
  repeat {
    until = "state.outcome != 'running'"
    advance { ticks = 1 }
    assert { that = "state.rope == 9 - state.tick" }
  }
  assert { that = "state.outcome == 'loss' && state.tick == 19" }
}

scenario "doing nothing loses" {
  repeat {
    until = "state.outcome != 'running'"
    advance { ticks = 1 }
    assert { that = "state.rope == -state.tick" }
  }
  assert { that = "state.outcome == 'loss' && state.tick == 10" }
}

# The rope stops at 10, and the bot pulls it back before the end is checked.
scenario "pulling before the bot never wins" {
  use "pull" { args = { tick = 1, rope = 2 } }
  use "pull" { args = { tick = 2, rope = 4 } }
  use "pull" { args = { tick = 3, rope = 6 } }
  use "pull" { args = { tick = 4, rope = 8 } }
  use "pull" { args = { tick = 5, rope = 9 } }
  use "pull" { args = { tick = 6, rope = 9 } }
  use "pull" { args = { tick = 7, rope = 9 } }
  assert { that = "state.outcome == 'running'" }
}

scenario "pulling after the bot wins" {
  profile = "after the bot"

  use "pull" { args = { tick = 1, rope = 2 } }
  use "pull" { args = { tick = 2, rope = 4 } }
  use "pull" { args = { tick = 3, rope = 6 } }
  use "pull" { args = { tick = 4, rope = 8 } }
  use "pull" { args = { tick = 5, rope = 10 } }
  assert { that = "state.outcome == 'win'" }
}

scenario "pulling alone wins sooner" {
  profile = "no opponent"

  use "pull" { args = { tick = 1, rope = 3 } }
  use "pull" { args = { tick = 2, rope = 6 } }
  use "pull" { args = { tick = 3, rope = 9 } }
  use "pull" { args = { tick = 4, rope = 10 } }
  assert { that = "state.outcome == 'win'" }
}

scenario "a stand-in holds the bot to a standstill" {
  profile = "watching"

  repeat {
    times = 12
    advance { ticks = 1 }
    assert { that = "state.rope == 0 && state.outcome == 'running'" }
  }
}

scenario "one script plays both sides" {
  profile = "both seats"

  choose {
    seat  = "south"
    label = "pull"
    args  = { strength = 2 }
  }
  use "pull" { args = { tick = 1, rope = 1 } }
}

scenario "a tired team must rest" {
  profile = "extras"

  use "pull" { args = { tick = 1, rope = 2 } }
  use "pull" { args = { tick = 2, rope = 4 } }
  save {}
  use "pull" { args = { tick = 3, rope = 6 } }
  choose {
    label    = "pull"
    args     = { strength = 1 }
    rejected = "tired"
  }
  choose { label = "rest" }
  assert { that = "len(events) == 1 && events[0].channel == 'slip'" }
  load {}
  assert { that = "state.tick == 2 && state.stamina == 3 && len(events) == 0" }
  wait { until = "state.outcome == 'loss'" }
  dump { target = "all" }
}
