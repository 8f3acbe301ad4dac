# Open the project in the Unreal editor, with the McpAutomationBridge (EngineWire) plugin's
# native MCP server switched on. Then play this with: brewrun campaign.hcl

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
