variable "story" { type = string }

game "hiking-game" {
  engine = "twine"
  path   = var.story
}

scenario "the opening" {
  choose { label = "Towards the portals!" }
  choose { label = "Portal of Nature" }
  choose { label = "Let's go!" }
  choose { label = "We should nurture them because they matter to the world" }
  assert { that = "view.location == 'nurture'" }
  assert { that = "view.text contains 'Bats are protected'" }
  capture "end" {}
}
