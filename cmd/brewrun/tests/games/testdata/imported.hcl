game "arena" {
  engine          = "gabp"
  description     = "Zoë's Arena"
  default_profile = "casual"
  start_timeout   = "120s"
  tool_input      = "parameters"

  launch {
    command = ["/opt/arena/bin/arena", "--bridge", "$${literal}"]
    dir     = "/opt/arena"
    env = {
      LANG = "C"
      LOG  = "info"
    }
    grace = "45s"

    status {
      command       = ["boxctl", "is-up", "arena"]
      stopped_codes = [3, 4]
    }
  }

  profile "casual" {
    description = "No scores are kept"
    unset_env   = ["LOG"]

    stop {
      command = ["boxctl", "stop", "arena-casual"]
      timeout = "20s"
    }
  }

  profile "ranked" {
    args = ["--ranked"]

    stop {
      command = ["boxctl", "stop", "arena-ranked"]
      timeout = "20s"
    }
  }

  input "map" {
    type        = string
    description = "Where to fight"
    pattern     = "\\w+"
    profiles    = ["ranked"]
    env         = { MAP = self.value }
  }

  input "purse" {
    type        = integer
    description = "Starting money"
    min         = 0
    max         = 100
    args        = ["--purse=\u0024${self.value}"]
  }

  input "quick" {
    type        = bool
    description = "Skip the menus"
    args        = ["--quick"]
  }
}

game "colony" {
  engine        = "gabp"
  start_timeout = "120s"
  tool_input    = "parameters"

  launch {
    store  = "steam"
    app_id = "480"
    args   = ["-quicktest"]
  }
}

game "racer" {
  engine        = "gabp"
  description   = "Racer"
  start_timeout = "120s"
  tool_input    = "parameters"

  launch {
    store        = "epic"
    app_id       = "Heron"
    process_name = "Racer.exe"
  }
}

game "tower" {
  engine        = "gabp"
  description   = "Tower"
  start_timeout = "120s"
  tool_input    = "parameters"

  launch {
    command = ["C:\\Games\\Tower\\Tower.exe"]
  }
}
