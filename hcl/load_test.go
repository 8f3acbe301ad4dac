package hcl_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/runnertest"
)

const everything = `
variable "seed" { default = 7 }
locals {
  door = "${local.side} door é"
  side = upper("east")
}
game "toy" {
  engine          = "toy"
  seed            = var.seed
  default_profile = "day"
  launch {
    command = ["./bin/game", "--seed", var.seed, "--port=${brewrun.port}"]
    env     = { MODE = "base", KEEP = 1 }
    stop { command = ["./stop"] }
  }
  profile "day" {}
  profile "night" {
    args = ["--night"]
    env  = { MODE = "night" }
    seed = 99
  }
  input "level" {
    type    = integer
    min     = 1
    max     = 9
    default = 1
    args    = ["--level", self.value]
  }
  input "cheat" {
    type = bool
    args = ["--cheat"]
  }
  input "name" {
    pattern = "[a-z]+"
    env     = { NAME = self.value }
  }
}
lease "playtest" { allow = ["choose", "call:play/*"] }
flow "open" {
  choose { label = args.door }
}
scenario "doors" {
  for_each = { a = local.door, b = "West" }
  window "playtest" {
    use "open" { args = { door = each.value } }
    call { name = "play/a/b" }
  }
}
scenario "night" {
  profile = "night"
  inputs  = { level = 3, cheat = true, name = "al" }
  wait {
    text = <<-END
      two
      lines
    END
  }
}
`

var _ = Describe("a campaign", func() {
	It("expands for_each, flows and locals", func() {
		all := loaded(optionsFor(everything)).Scenarios
		Expect(all).To(HaveLen(3))
		Expect(all[0].Key).To(Equal("a"))
		Expect(callsOf(all[0])[0].Given).To(Equal(map[string]any{"label": "EAST door é"}))
		Expect(callsOf(all[1])[0].Given).To(Equal(map[string]any{"label": "West"}))
		Expect(all[0].FirstWindow.Name).To(Equal("playtest"))
		Expect(all[2].FirstWindow).To(BeNil())
	})

	It("layers the launch block, the profile and the inputs", func() {
		all := loaded(optionsFor(everything)).Scenarios
		base := []string{filepath.Join(project, "bin", "game"), "--seed", "7", "--port=" + engines.PortPlaceholder}
		Expect(all[0].Setup.Profile).To(Equal("day"))
		Expect(all[0].Setup.Launch.Argv).To(Equal(append(base, "--level", "1")))
		night := all[2].Setup
		Expect(night.Launch.Argv).To(Equal(append(base, "--night", "--level", "3", "--cheat")))
		Expect(night.Launch.Env).To(Equal(map[string]string{"MODE": "night", "KEEP": "1", "NAME": "al"}))
		Expect(night.Launch.Dir).To(Equal(project))
		Expect(night.Launch.Hooks["stop"].Argv).To(Equal([]string{filepath.Join(project, "stop")}))
		Expect(night.Config.(*runnertest.ToyConfig).Seed).To(BeEquivalentTo(99))
	})

	DescribeTable("refuses an input outside its bounds",
		func(name string, value any, words string) {
			_, err := loaded(optionsFor(everything)).Games[0].Setup("", map[string]any{name: value})
			Expect(err).To(MatchError(ContainSubstring(words)))
		},
		Entry(nil, "level", 10, "at most 9"),
		Entry(nil, "level", 1.5, "of type integer"),
		Entry(nil, "levle", 1, `Did you mean "level"?`),
		Entry(nil, "cheat", "maybe", "of type bool"),
		Entry(nil, "name", "al --root", "must match"),
		Entry(nil, "name", engines.TokenPlaceholder, "cannot be passed"),
	)

	It("evaluates loops over results when the step runs", func() {
		one := loaded(optionsFor(scenario("dump \"bag\" {}\nchoose { label = join(\"+\", [for item in [1, 2] : result.bag[item] if item > 0]) }"))).Scenarios[0]
		scope := one.NewScope()
		scope.Remember("bag", []any{"a", "b", "c"})
		body, _ := one.Script()
		Expect(body[1].(*hcl.Step).Call(scope)).To(HaveField("Given", map[string]any{"label": "b+c"}))
	})

	It("leaves out a switch that is off", func() {
		setup, err := loaded(optionsFor(everything)).Games[0].Setup("", map[string]any{"cheat": false})
		Expect(err).NotTo(HaveOccurred())
		Expect(setup.Launch.Argv).NotTo(ContainElement("--cheat"))
	})

	It("takes a scenario's profile over the option's, and that over the game's", func() {
		options := optionsFor(strings.Replace(everything, `profile = "night"`, `profile = "day"`, 1))
		options.Profile = "night"
		all := loaded(options).Scenarios
		Expect([]string{all[0].Setup.Profile, all[2].Setup.Profile}).To(Equal([]string{"night", "day"}))
	})

	It("takes --var over a variable file, and that over the environment", func() {
		options := optionsFor(everything)
		seed := func() int64 { return loaded(options).Scenarios[0].Setup.Config.(*runnertest.ToyConfig).Seed }
		options.LookupEnv = func(name string) (string, bool) { return "1", name == "BREWRUN_VAR_seed" }
		Expect(seed()).To(BeEquivalentTo(1))
		options.VarFiles, options.Overlay[filepath.Join(project, "v.hcl")] = []string{"v.hcl"}, []byte("seed = 2")
		Expect(seed()).To(BeEquivalentTo(2))
		options.Vars = map[string]string{"seed": "3"}
		Expect(seed()).To(BeEquivalentTo(3))
	})

	It("refuses a --var or --profile that nothing declares, or that does not fit", func() {
		options := optionsFor(everything)
		options.Vars, options.Profile = map[string]string{"sed": "1", "seed": "many"}, "nite"
		Expect(problemsIn(options).String()).To(And(ContainSubstring(`Did you mean "seed"?`), ContainSubstring(`No game has the profile "nite"`), ContainSubstring("a number is required")))
	})

	It("conceals sensitive values and what is derived from them", func() {
		options := optionsFor("variable \"pw\" {\nsensitive = true\ndefault = \"hunter-two\"\n}\n" + scenario(`choose { label = upper(var.pw) }`))
		var secrets []string
		options.Conceal = func(secret string) { secrets = append(secrets, secret) }
		loaded(options)
		Expect(secrets).To(ContainElements("hunter-two", "HUNTER-TWO"))
	})

	DescribeTable("places a mistake in a file of values without repeating a secret",
		func(line string) {
			options := optionsFor("variable \"pw\" {\nsensitive = true\ndefault = \"\"\n}")
			options.VarFiles, options.Overlay[filepath.Join(project, "v.hcl")] = []string{"v.hcl"}, []byte(line)
			Expect(problemsIn(options).String()).To(And(ContainSubstring("v.hcl:1:"), Not(ContainSubstring("hunter2"))))
		},
		Entry("a misspelt name", `pww = "hunter2"`),
		Entry("no quotes", `pw = hunter2`),
		Entry("one quote", `pw = "hunter2`),
	)

	It("reads a folder, and an include's paths from the file that names them", func() {
		dir := GinkgoT().TempDir()
		Expect(os.Mkdir(filepath.Join(dir, "lib"), 0o755)).To(Succeed())
		for name, text := range map[string]string{
			"a.hcl":        `include { path = "lib/game.hcl" }`,
			"b.hcl":        "scenario \"s\" {\n use \"go\" {}\n}",
			"ci.vars.hcl":  "seed = 1",
			"lib/game.hcl": "include { path = \"../a.hcl\" }\ngame \"g\" {\nengine = \"toy\"\npath = \"x.html\"\n}\nflow \"go\" {\n observe {}\n}",
		} {
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)).To(Succeed())
		}
		campaigns, diags := hcl.Load([]string{dir}, optionsFor(""))
		Expect(diags).To(BeEmpty())
		Expect(campaigns[0].Scenarios[0].Setup.Config.(*runnertest.ToyConfig).Path).To(BeEquivalentTo(filepath.Join(dir, "lib", "x.html")))
	})
})

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func savedAs(text string) hcl.Options {
	dir := GinkgoT().TempDir()
	Expect(os.WriteFile(filepath.Join(dir, "c.hcl"), []byte(text), 0o644)).To(Succeed())
	return new(runnertest.Toy).Options(dir, nil)
}

var _ = Describe("a file as people save it", func() {
	crlf := strings.ReplaceAll(everything, "\n", "\r\n")

	DescribeTable("gives the same campaign",
		func(text string) {
			all := loaded(savedAs(text)).Scenarios
			Expect(callsOf(all[0])[0].Given).To(Equal(map[string]any{"label": "EAST door é"}))
			Expect(callsOf(all[2])[0].Given).To(Equal(map[string]any{"text": "two\nlines\n"}))
			Expect(all[2].Source).To(Equal(hcl.Source{File: "c.hcl", Line: 49, Excerpt: `scenario "night" {`}))
		},
		Entry("clean", everything),
		Entry("with a BOM", "\ufeff"+everything),
		Entry("with CRLF", crlf),
		Entry("with CR alone", strings.ReplaceAll(everything, "\n", "\r")),
		Entry("as UTF-16LE", utf16(unicode.LittleEndian, unicode.UseBOM, crlf)),
		Entry("as UTF-16BE", utf16(unicode.BigEndian, unicode.UseBOM, everything)),
	)

	DescribeTable("is refused where it would have to be guessed",
		func(text, words string) { Expect(problemsIn(savedAs(text)).String()).To(ContainSubstring(words)) },
		Entry("Latin-1", strings.ReplaceAll(everything, "é", "\xe9"), "UTF-8"),
		Entry("UTF-16 with no mark", utf16(unicode.LittleEndian, unicode.IgnoreBOM, everything), "byte-order mark"),
	)

	It("keeps its line ends when formatted", func() {
		formatted, changed, diags := hcl.Format("c.hcl", optionsFor("locals {\r\na=1\r\n}\r\n"))
		Expect(diags).To(BeEmpty())
		Expect(changed).To(BeTrue())
		Expect(string(formatted)).To(Equal("locals {\r\n  a = 1\r\n}\r\n"))
	})
})
