variable "story" { type = string }

game "sundown" {
  engine = "twine"
  path   = var.story

  answers = ["Wren"]
}

scenario "the opening" {
  choose { label = "here" }
  choose { label = "Miss Abigail's Room" }
  choose { label = "scissors" }
  choose { label = "Return" }
  assert { that = "view.location == 'Return'" }
  assert { that = "view.text contains 'It is still empty'" }
  capture "end" {}
}
