# A canvas game that offers the playtest profile on window.brewrun (see garden/game.js):
#   brewrun campaigns/garden.hcl

game "garden" {
  engine   = "web"
  path     = "garden"
  viewport = { width = 640, height = 480 }
}

scenario "the rose is watered" {
  navTo { target = "Well" }
  choose { label = "Fill the can" }
  navTo { target = "Rose" }
  choose { label = "Water the rose" }
  assert { that = "state.watered && !state.can" }
  orbit {
    target = "Rose"
    yaws   = [0, 45]
  }
  capture "watered" {}
}

scenario "keys and clicks move the gardener" {
  press { key = "ArrowRight" }
  assert { that = "state.gardener.x == 2" }
  click {
    x = 120
    y = 360
  }
  wait { until = "state.gardener.y == 4" }
}
