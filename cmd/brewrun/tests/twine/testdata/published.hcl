variable "games" { type = string }

game "cloak-of-darkness" {
  engine = "twine"
  path   = "${var.games}/cloak-of-darkness/index.html"
}

scenario "cloak-of-darkness" {
  game = "cloak-of-darkness"

  choose { label = "Begin" }
  choose { label = "Opera House" }
  choose { label = "west" }
  choose { label = "only one remains" }
  choose { label = "hang" }
  assert { that = "view.location == 'hang cloak'" }
  assert { that = "view.text contains 'It holds your cloak'" }
  capture "end" {}
}

game "dol-os" {
  engine = "twine"
  path   = "${var.games}/dol-os/index.html"

  # Its source is published without its music, pictures and fonts.
  ignore_errors = ["\\.(mp3|[ot]tf|png|jpg|gif)\" is not in the game's folder"]
}

scenario "dol-os" {
  game = "dol-os"

  choose { target = "Allumer" }
  choose { label = "Théophile" }
  choose { label = "Confirmer" }
  choose { label = "⌫" }
  choose { label = "Invité" }
  assert { that = "view.location == 'Guest'" }
  assert { that = "view.text contains 'Ouverture Session...'" }
  capture "end" {}
}

game "finding-the-food" {
  engine = "twine"
  path   = "${var.games}/finding-the-food/index.html"
}

scenario "finding-the-food" {
  game = "finding-the-food"

  choose { label = "Next" }
  choose { label = "Look for food" }
  choose { label = "Cross the road" }
  choose { label = "Go and talk with him" }
  choose { label = "Tom." }
  assert { that = "view.location == 'Tom.'" }
  assert { that = "view.text contains 'Why are you wandering here?'" }
  capture "end" {}
}

game "hiking-game" {
  engine = "twine"
  path   = "${var.games}/hiking-game/real_twine.html"
}

scenario "hiking-game" {
  game = "hiking-game"

  choose { label = "Towards the portals!" }
  choose { label = "Portal of Nature" }
  choose { label = "Let's go!" }
  choose { label = "We should nurture them because they matter to the world" }
  assert { that = "view.location == 'nurture'" }
  assert { that = "view.text contains 'Bats are protected'" }
  capture "end" {}
}

game "space-exploration" {
  engine = "twine"
  path   = "${var.games}/space-exploration/index.html"
}

scenario "space-exploration" {
  game = "space-exploration"

  choose { label = "Explore Space" }
  choose { label = "Hyperjump" }
  choose { label = "Hyperjump" }
  choose { label = "Hyperjump" }
  assert { that = "view.location == 'Explore Space 2'" }
  assert { that = "view.text contains 'Game Over'" }
  capture "end" {}
}

game "sundown" {
  engine = "twine"
  path   = "${var.games}/sundown/index.html"

  answers = ["Wren"]
}

scenario "sundown" {
  game = "sundown"

  choose { label = "here" }
  choose { label = "Miss Abigail's Room" }
  choose { label = "scissors" }
  choose { label = "Return" }
  assert { that = "view.location == 'Return'" }
  assert { that = "view.text contains 'It is still empty'" }
  capture "end" {}
}

game "terms-and-conditions" {
  engine = "twine"
  path   = "${var.games}/terms-and-conditions/twine.html"
}

scenario "terms-and-conditions" {
  game = "terms-and-conditions"

  choose { label = "Start Game" }
  choose { label = "Begin" }
  choose { label = "Accept" }
  choose { label = "Reject" }
  assert { that = "view.location == 'End'" }
  assert { that = "view.text contains 'rejection of one or more clauses'" }
  capture "end" {}
}

game "willowbrook" {
  engine = "twine"
  path   = "${var.games}/willowbrook/twine.html"
}

scenario "willowbrook" {
  game = "willowbrook"

  choose { label = "Start" }
  choose { label = "Continue" }
  choose { label = "balcony" }
  choose { label = "Look to the west" }
  assert { that = "view.location == 'Look to the west'" }
  assert { that = "view.text contains 'a river meanders lazily'" }
  capture "end" {}
}
