# A SugarCube story. Compile it first, here:
#   tweego -o story.html story.twee && brewrun campaign.hcl

game "ferry" {
  engine = "twine"
  path   = "story.html"
  seed   = 7

  invariant "never in debt" { that = "state.coins >= 0" }
}

scenario "busking pays the fare" {
  choose { label = "Busk in the square" }
  choose { label = "Go to the pier" }
  choose { label = "Pay" }

  # This link appears after eight seconds, which are skipped.
  choose { label = "Step ashore" }
  assert { that = "view.location == 'Home'" }
  capture "home" {}
}

scenario "the ferry does not wait" {
  set {
    path  = "coins"
    value = 3
  }
  choose { label = "Go to the pier" }
  save { name = "pier" }
  wait { text = "leaves without you" }

  load { name = "pier" }
  choose { label = "Pay" }
  assert { that = "state.coins == 0" }
}
