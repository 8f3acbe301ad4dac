variable "story" { type = string }

game "terms-and-conditions" {
  engine = "twine"
  path   = var.story
}

scenario "the opening" {
  choose { label = "Start Game" }
  choose { label = "Begin" }
  choose { label = "Accept" }
  choose { label = "Reject" }
  assert { that = "view.location == 'End'" }
  assert { that = "view.text contains 'rejection of one or more clauses'" }
  capture "end" {}
}
