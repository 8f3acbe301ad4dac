variable "story" { type = string }

game "space-exploration" {
  engine = "twine"
  path   = var.story
}

scenario "the opening" {
  choose { label = "Explore Space" }
  choose { label = "Hyperjump" }
  choose { label = "Hyperjump" }
  choose { label = "Hyperjump" }
  assert { that = "view.location == 'Explore Space 2'" }
  assert { that = "view.text contains 'Game Over'" }
  capture "end" {}
}
