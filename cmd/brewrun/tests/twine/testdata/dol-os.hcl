variable "story" { type = string }

game "dol-os" {
  engine = "twine"
  path   = var.story

  # Its source is published without its music, pictures and fonts.
  ignore_errors = ["\\.(mp3|[ot]tf|png|jpg|gif)\" is not in the game's folder"]
}

scenario "the opening" {
  choose { target = "Allumer" }
  choose { label = "Théophile" }
  choose { label = "Confirmer" }
  choose { label = "⌫" }
  choose { label = "Invité" }
  assert { that = "view.location == 'Guest'" }
  assert { that = "view.text contains 'Ouverture Session...'" }
  capture "end" {}
}
