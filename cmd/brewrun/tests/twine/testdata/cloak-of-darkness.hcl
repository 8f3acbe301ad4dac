variable "story" { type = string }

game "cloak-of-darkness" {
  engine = "twine"
  path   = var.story
}

scenario "the opening" {
  choose { label = "Begin" }
  choose { label = "Opera House" }
  choose { label = "west" }
  choose { label = "only one remains" }
  choose { label = "hang" }
  assert { that = "view.location == 'hang cloak'" }
  assert { that = "view.text contains 'It holds your cloak'" }
  capture "end" {}
}
