package twine_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const desk = `<p id=out>Desk</p>
<label>Your name: <input name=who></label>
<label><input type=checkbox name=brave> Brave</label>
<label>Cloak <select><option>Red<option>Sea green</select></label>
<label><input type=radio name=hand> Left</label><label><input type=radio name=hand> Right</label>
<button onclick="setTimeout(() => late.hidden = false, 20000)">Ring</button><button id=late hidden onclick="out.append(' answered')">Answer</button>
<button onclick="exportGame()">Export</button><button onclick="importGame()">Import</button><button>Idle</button>
<script>
onkeydown = (event) => out.append(" " + event.key)
function exportGame() {
  const link = Object.assign(document.createElement("a"), {download: "../run.html", href: URL.createObjectURL(new Blob(["gold=9 é"]))})
  link.click()
  URL.revokeObjectURL(link.href)
}
function importGame() {
  const input = Object.assign(document.createElement("input"), {type: "file"})
  input.onchange = () => {
    const reader = new FileReader()
    reader.onload = () => out.append(" read " + reader.result)
    reader.readAsText(input.files[0])
  }
  input.click()
}
</script>`

var _ = Describe("The screen steps", func() {
	It("fill, press, click, find, download and upload", func() {
		project := onPage(desk, `scenario "all" {
			fill {
				input = "your name"
				value = 42
			}
			fill {
				input = "brave"
				value = true
			}
			fill {
				number = 3
				value  = "sea GREEN"
			}
			fill {
				input = "hand"
				value = "Right"
			}
			assert { that = "map(view.inputs, .value) == ['42', true, 'Sea green', false, true]" }
			press { key = "Escape" }
			click { text = "ring" }
			click { text = "Answer" }
			find "inputs" {
				kind   = "input"
				offset = 3
				limit  = 1
			}
			assert { that = "result.inputs.count == 5 && map(result.inputs.elements, .text) == ['Left']" }
			download "game" { text = "Export" }
			assert { that = "result.game.text == 'gold=9 é' && result.game.path endsWith '-game.bin'" }
			upload {
				text     = "Import"
				download = result.game.name
			}
			upload {
				text = "Import"
				path = "old.txt"
			}
			assert { that = "view.text startsWith 'Desk Escape answered read gold=9 é read gold=1'" }
		}`)
		project.Write("old.txt", "gold=1")
		project.Expect(0, "campaign.hcl")
	})

	It("fail, saying why", func() {
		output := onPage(desk, `
		scenario "input" {
			fill {
				input   = "Your nane"
				value   = "x"
				timeout = "3s"
			}
		}
		scenario "option" {
			fill {
				input = "Cloak"
				value = "Blue"
			}
		}
		scenario "hidden" {
			click {
				selector = "#late"
				timeout  = "3s"
			}
		}
		scenario "stale file" {
			download { text = "Export" }
			download {
				text    = "Idle"
				timeout = "3s"
			}
		}
		scenario "no chooser" {
			upload {
				text = "Idle"
				path = "campaign.hcl"
			}
		}`).Expect(1, "campaign.hcl").Output()
		for _, part := range []string{"5 failed", `Did you mean "Your name"?`, "Red, Sea green", "it is hidden", "offered no file", "did not ask for a file"} {
			Expect(output).To(ContainSubstring(part))
		}
	})

	It("are checked before any game starts", func() {
		output := onPage(desk, "scenario \"s\" {\nclick { x = 1 }\nupload {}\npress { key = \"\" }\n}").Expect(2, "check", "campaign.hcl").Output()
		Expect(output).To(And(ContainSubstring("or else x and y"), ContainSubstring("one of path, download"), ContainSubstring("Name a key")))
	})
})
