# A story in plain HTML, which needs only Chrome, Chromium or Edge:
#   brewrun campaigns/lighthouse.hcl

game "lighthouse" {
  engine = "web"
  path   = "lighthouse"
}

flow "sign in" {
  choose { label = "Knock" }
  fill {
    input = "Your name"
    value = "Wren"
  }
  choose { label = "Sign the book" }
}

scenario "the lamp is lit" {
  use "sign in" {}
  assert { that = "view.text contains 'Welcome, Wren'" }
  choose { label = "Take the oil" }
  choose { label = "Climb the stairs" }
  choose { label = "Light the lamp" }

  # The ship takes half a minute of game time, which is skipped.
  wait { text = "turns away from the rocks" }
  capture "saved" {}
}

scenario "the lamp needs oil" {
  use "sign in" {}
  choose { label = "Climb the stairs" }
  assert { that = "view.choices[0].label == 'Light the lamp' && view.choices[0].unavailable == 'it is disabled'" }
  back {}
  assert { that = "view.location endsWith '#hall'" }
}
