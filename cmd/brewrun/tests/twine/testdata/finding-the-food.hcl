variable "story" { type = string }

game "finding-the-food" {
  engine = "twine"
  path   = var.story
}

scenario "the opening" {
  choose { label = "Next" }
  choose { label = "Look for food" }
  choose { label = "Cross the road" }
  choose { label = "Go and talk with him" }
  choose { label = "Tom." }
  assert { that = "view.location == 'Tom.'" }
  assert { that = "view.text contains 'Why are you wandering here?'" }
  capture "end" {}
}
