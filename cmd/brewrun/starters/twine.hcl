# Replace story.html with your published story, and then run: brewrun campaign.hcl
# `brewrun init STORY.html` writes a campaign from a story's own opening.

game "story" {
  engine = "twine"
  path   = "story.html"
}

scenario "the story opens" {
  assert { that = "len(view.choices) > 0" }
  capture "start" {}
  choose { number = 1 }
}
