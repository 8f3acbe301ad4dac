# Open the project in Unreal, with the MCP plugin's native server switched on, and then run: brewrun campaign.hcl
# The plugin is called McpAutomationBridge, or EngineWire in later versions.

game "game" {
  engine  = "unreal"
  project = "." # the folder that holds the .uproject file

  # Conditions read this as state.player:
  # watch "player" { target = "PlayerPawn" }

  # Each scenario starts from a fresh Play In Editor.
  reset {
    restart {}
  }
}

# `brewrun steps` lists what a scenario can do.
scenario "the game starts" {
  capture "start" {}
}
