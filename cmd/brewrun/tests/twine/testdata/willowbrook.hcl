variable "story" { type = string }

game "willowbrook" {
  engine = "twine"
  path   = var.story
}

scenario "the opening" {
  choose { label = "Start" }
  choose { label = "Continue" }
  choose { label = "balcony" }
  choose { label = "Look to the west" }
  assert { that = "view.location == 'Look to the west'" }
  assert { that = "view.text contains 'a river meanders lazily'" }
  capture "end" {}
}
